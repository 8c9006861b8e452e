//! Every kind of light casts a right shadow, by every method.

use glam::Vec3;
use manylight_core::{Camera, Light, Settings, ShadowMethod, ShadowSettings, Viewpoint};
use manylight_render::{Gpu, Renderer};
use manylight_scene::{Scene, Surfaces};

use crate::{
    rays::{Tracer, assert_right_shadows},
    support::*,
};

fn lit_yard() -> (Scene, Viewpoint) {
    let (mut scene, viewpoint) = yard(1.0);
    add_light(&mut scene, [0.0, 2.5, -1.0], Light::point(9.0));
    add_light(&mut scene, [-4.0, 3.0, 1.0], Light::spot(40.0, 0.3, 0.6));
    add_light(&mut scene, [3.0, 3.0, -2.0], Light::sun(1.5));
    (scene, viewpoint)
}

#[test]
fn spots_from_half_a_degree_to_a_right_angle() {
    for (degrees, distance) in [(0.5f32, 300.0), (20.0, 8.0), (90.0, 2.5)] {
        let (mut scene, viewpoint) = yard(1.0);
        let light =
            Light::spot(distance * distance, 0.8 * degrees.to_radians(), degrees.to_radians());
        add_light(&mut scene, Vec3::new(-0.6, 0.7, -0.4) * distance, light);
        assert_right_shadows(&mut scene, &viewpoint, &lux_settings(), [320, 180]);
    }
}

#[test]
fn an_orthographic_camera() {
    let (mut scene, mut viewpoint) = lit_yard();
    viewpoint.camera = Camera::Orthographic { half_height: 2.5, near: 0.0, far: 50.0 };
    assert_right_shadows(&mut scene, &viewpoint, &lux_settings(), SIZE);
}

#[test]
fn a_bulb_shines_out_of_its_fixture_if_either_opts_out() {
    let (mut scene, viewpoint) = yard(1.0);
    let bulb = add_light(&mut scene, [0.0, 2.5, -1.0], Light::point(9.0));
    let fixture = add_box(&mut scene, [0.0, 2.5, -1.0], [0.2; 3]);
    assert!(measure(&mut scene, &viewpoint, &lux_settings()).iter().all(|lux| *lux == 0.0));

    scene.get_mut::<Surfaces>(fixture).unwrap().0[0].casts_shadows = false;
    assert_right_shadows(&mut scene, &viewpoint, &lux_settings(), SIZE);

    scene.get_mut::<Surfaces>(fixture).unwrap().0[0].casts_shadows = true;
    scene.get_mut::<Light>(bulb).unwrap().casts_shadows = false;
    let open = Tracer::new(&mut scene).truth(&viewpoint, SIZE).open;
    assert!(differing(&measure(&mut scene, &viewpoint, &lux_settings()), &open, 0.01) < 20);
}

#[test]
fn penumbras_agree_with_rays_to_a_sphere() {
    for light in
        [Light { radius: 0.3, ..Light::point(9.0) }, Light { radius: 0.1, ..Light::sun(2.0) }]
    {
        let (mut scene, viewpoint) = yard(1.0);
        add_light(&mut scene, [-0.5, 3.0, -1.5], light);
        let lux = measure(&mut scene, &viewpoint, &lux_settings());
        let truth = Tracer::new(&mut scene).truth(&viewpoint, SIZE);
        let shares =
            (0..lux.len()).map(|at| [lux[at], truth.shadowed[at]].map(|lux| lux / truth.open[at]));
        let errors: Vec<f32> = shares
            .filter(|[_, real]| (0.05..0.95).contains(real))
            .map(|[ours, real]| (ours - real).abs())
            .collect();
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        // A hard shadow would be off by 0.25.
        assert!(errors.len() > 300 && mean < 0.08, "{mean} over {} pixels", errors.len());
        truth.assert_matches(&lux, 1.0);
    }
}

#[test]
fn layered_and_six_pass_cubes_give_one_right_image() {
    let (mut scene, viewpoint) = lit_yard();
    let [layered, six_pass] = [ShadowMethod::Layered, ShadowMethod::SixPass].map(|method| {
        measure(
            &mut scene,
            &viewpoint,
            &with_shadows(ShadowSettings { method, ..Default::default() }),
        )
    });
    assert_eq!(differing(&layered, &six_pass, 0.0), 0);
    Tracer::new(&mut scene).truth(&viewpoint, SIZE).assert_matches(&layered, 0.4);
}

#[test]
fn default_limits_and_no_features_suffice() {
    let gpu = Gpu::open_with(|_| wgpu::DeviceDescriptor::default()).unwrap();
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let (mut scene, viewpoint) = lit_yard();
    let truth = Tracer::new(&mut scene).truth(&viewpoint, SIZE);
    for (asked, used) in
        [(ShadowMethod::Paged, ShadowMethod::Paged), (ShadowMethod::Layered, ShadowMethod::SixPass)]
    {
        let settings = with_shadows(ShadowSettings { method: asked, ..Default::default() });
        let pixels = renderer.capture_linear(&mut scene, &viewpoint, &settings, SIZE).unwrap();
        truth.assert_matches(&luminances(&pixels), 0.4);
        assert_eq!(renderer.statistics().unwrap().shadow_method, Some(used));
    }
    let picture = renderer.capture(&mut scene, &viewpoint, &Settings::default(), SIZE).unwrap();
    assert!(picture.pixel(80, 70)[0] > 100);
}

#[test]
fn culled_lights_add_up_to_a_loop_over_every_light() {
    let (mut scene, viewpoint) = yard(1.0);
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let place = Vec3::new(
            random.f32() * 10.0 - 5.0,
            random.f32() * 2.0 + 0.2,
            random.f32() * 10.0 - 5.0,
        );
        let light = if random.bool() {
            Light::point(1.0)
        } else {
            Light::spot(3.0, 0.0, 0.05 + 1.5 * random.f32())
        };
        add_light(&mut scene, place, Light { range: Some(0.3 + 4.0 * random.f32()), ..light });
    }
    // The sizes end in part of a tile.
    for size in [[97, 55], [1, 1], [17, 33]] {
        let settings = Settings { shadows: None, ..lux_settings() };
        let lux = luminances(
            &renderer().capture_linear(&mut scene, &viewpoint, &settings, size).unwrap(),
        );
        let every_light = Tracer::new(&mut scene).truth(&viewpoint, size).open;
        // A pixel's centre can lie on an edge.
        assert!(differing(&lux, &every_light, 0.01) <= lux.len() / 500, "{size:?}");
    }
}

#[test]
fn edges_do_not_crawl_as_the_camera_moves() {
    let (mut scene, mut viewpoint) = lit_yard();
    viewpoint.camera = Camera::Orthographic { half_height: 2.25, near: 0.0, far: 50.0 };
    let before = measure(&mut scene, &viewpoint, &lux_settings());
    // Seven pixels of 5 cm to the right.
    viewpoint.position += viewpoint.rotation * Vec3::X * 0.35;
    let after = measure(&mut scene, &viewpoint, &lux_settings());
    let columns = |image: &[f32], first: usize| -> Vec<f32> {
        image.chunks(SIZE[0] as usize).flat_map(|row| &row[first..first + 150]).copied().collect()
    };
    // A pixel's centre can lie on an object's outline.
    assert!(differing(&columns(&before, 7), &columns(&after, 0), 0.03) < 8);
}
