//! What happens when memory, lights or triangles run short or over.

use glam::Vec3;
use manylight_core::{Light, Material, Mesh, Settings, ShadowMethod, ShadowSettings};
use manylight_render::{Gpu, GpuError, RenderError, Renderer};
use manylight_scene::{Scene, Transform};
use manylight_shadows::MAX_LIGHTS;

use crate::{
    rays::{Tracer, assert_right_shadows},
    support::*,
};

fn add_grid_of_lights(scene: &mut Scene, side: u32, range: f32) {
    for index in 0..side * side {
        let [x, z] =
            [index % side, index / side].map(|cell| (cell as f32 + 0.5) / side as f32 * 8.0 - 4.0);
        add_light(scene, [x, 1.6, z], Light { range: Some(range), ..Light::point(1.0) });
    }
}

fn refusal(scene: &mut Scene, settings: &Settings) -> GpuError {
    match renderer().capture_linear(scene, &yard(1.0).1, settings, [16, 9]) {
        Err(RenderError::Refused(error)) => error,
        other => panic!("{other:?}"),
    }
}

#[test]
fn too_little_memory_coarsens_and_no_light_loses_its_shadow() {
    let (mut scene, viewpoint) = yard(1.0);
    add_grid_of_lights(&mut scene, 4, 6.0);
    let (size, settings) =
        ([480, 270], with_shadows(ShadowSettings { memory_mib: 1, ..Default::default() }));
    let mut renderer = renderer();
    let lux =
        luminances(&renderer.capture_linear(&mut scene, &viewpoint, &settings, size).unwrap());
    let frame = renderer.statistics().unwrap();
    assert!(frame.shadows.coarsening > 1.2 && frame.shadows.memory_bytes <= 1 << 20);
    assert!(
        frame.shadows.lights_without_shadow == 0
            && frame.lights.values().all(|light| light.pages > 0)
    );
    Tracer::new(&mut scene).truth(&viewpoint, size).assert_matches(&lux, 3.0);
}

#[test]
fn a_budget_too_small_even_for_that_names_what_would_do() {
    let (mut scene, viewpoint) = yard(1.0);
    add_grid_of_lights(&mut scene, 10, 20.0);
    let budget = |memory_mib| with_shadows(ShadowSettings { memory_mib, ..Default::default() });
    let GpuError::ShadowMemoryTooSmall { lights: 100, given_mib: 1, needed_mib } =
        refusal(&mut scene, &budget(1))
    else {
        panic!("another error");
    };
    let mut renderer = renderer();
    renderer.capture_linear(&mut scene, &viewpoint, &budget(needed_mib), SIZE).unwrap();
    assert_eq!(renderer.statistics().unwrap().shadows.lights_without_shadow, 0);
}

#[test]
fn the_most_lights_work_and_one_more_is_refused() {
    let (mut scene, viewpoint) = yard(1.0);
    add_grid_of_lights(&mut scene, MAX_LIGHTS.isqrt(), 1.75);
    let extra = add_light(&mut scene, Vec3::Y, Light::point(1.0));
    assert!(matches!(
        refusal(&mut scene, &lux_settings()),
        GpuError::TooMany { what: "lights", limit: 4096, .. }
    ));
    scene.despawn(extra);
    assert_right_shadows(&mut scene, &viewpoint, &lux_settings(), [96, 54]);

    let cubes =
        with_shadows(ShadowSettings { method: ShadowMethod::Layered, ..Default::default() });
    assert!(matches!(refusal(&mut scene, &cubes), GpuError::TooMany { needed: 24_576, .. }));
}

#[test]
fn a_million_triangles_in_one_page_all_cast() {
    let (mut scene, viewpoint) = yard(1.0);
    add_light(&mut scene, [0.0, 60.0, 0.1], Light::point(3600.0));
    let ball =
        add_surface(&mut scene, [-1.0, 20.0, 1.0], Mesh::sphere(0.7, 500), Material::default());
    let lux = measure(&mut scene, &viewpoint, &lux_settings());
    scene.despawn(ball);
    add_surface(&mut scene, [-1.0, 20.0, 1.0], Mesh::sphere(0.7, 24), Material::default());
    Tracer::new(&mut scene).truth(&viewpoint, SIZE).assert_matches(&lux, 0.4);
}

#[test]
fn a_senseless_scene_is_refused_and_the_next_frame_is_right() {
    let (mut scene, viewpoint) = yard(1.0);
    let lamp = add_light(&mut scene, [-0.5, 3.0, -1.5], Light::point(f32::NAN));
    assert!(
        matches!(refusal(&mut scene, &lux_settings()), GpuError::InvalidLight(error) if error.field == "intensity")
    );
    scene.insert(lamp, Light::point(9.0));

    let broken = add_surface(
        &mut scene,
        Vec3::ZERO,
        Mesh { indices: vec![0, 1, 99], ..Mesh::plane(1.0, 1.0) },
        Material::default(),
    );
    assert!(matches!(refusal(&mut scene, &lux_settings()), GpuError::InvalidInput(_)));
    scene.despawn(broken);

    let lost = add_box(&mut scene, Vec3::NAN, [1.0; 3]);
    assert!(matches!(refusal(&mut scene, &lux_settings()), GpuError::InvalidInput(_)));
    scene.insert(lost, Transform::at([0.0, 1.0, -1.0]));
    assert!(matches!(
        refusal(&mut scene, &Settings { msaa: 2, ..lux_settings() }),
        GpuError::InvalidInput(_)
    ));
    assert!(renderer().create_target([0, 9], wgpu::TextureFormat::Rgba8Unorm).is_err());
    assert_right_shadows(&mut scene, &viewpoint, &lux_settings(), SIZE);
}

#[test]
fn a_scene_too_large_for_the_device_is_refused_by_name() {
    let required_limits =
        wgpu::Limits { max_storage_buffer_binding_size: 1 << 20, ..Default::default() };
    let gpu = Gpu::open_with(|_| wgpu::DeviceDescriptor { required_limits, ..Default::default() })
        .unwrap();
    let (mut scene, viewpoint) = yard(1.0);
    add_surface(&mut scene, Vec3::ZERO, Mesh::sphere(1.0, 128), Material::default());
    let error = Renderer::new(&gpu.device, &gpu.queue)
        .capture(&mut scene, &viewpoint, &lux_settings(), SIZE)
        .unwrap_err();
    assert!(
        matches!(
            error,
            RenderError::Refused(GpuError::TooMany { what: "bytes of caster triangles", .. })
        ),
        "{error}"
    );
}

#[test]
fn coarsening_changes_little_from_frame_to_frame() {
    let (mut scene, mut viewpoint) = yard(1.0);
    add_grid_of_lights(&mut scene, 3, 6.0);
    let settings = with_shadows(ShadowSettings { memory_mib: 1, ..Default::default() });
    let mut renderer = renderer();
    let coarsening = |_| {
        viewpoint.position *= 0.99;
        renderer.capture_linear(&mut scene, &viewpoint, &settings, [320, 180]).unwrap();
        renderer.statistics().unwrap().shadows.coarsening
    };
    let factors: Vec<f32> = (0..40).map(coarsening).collect();
    let steady = factors.windows(2).all(|pair| (pair[1] / pair[0]).log2().abs() < 0.15);
    assert!(steady && factors.iter().any(|factor| *factor > 1.2), "{factors:?}");
}
