//! Blended, multisampled, deformed and sectioned surfaces.

use std::sync::Arc;

use glam::Vec3;
use manylight_core::{
    AlphaMode, Image, Light, Material, Mesh, MorphTarget, Settings, Texture, View,
};
use manylight_render::read_image;
use manylight_scene::{MorphWeights, Scene, Surface, Surfaces, Transform};

use crate::{
    rays::{Tracer, assert_right_shadows},
    support::*,
};

fn blended(alpha: f32) -> Material {
    Material {
        base_color: [1.0, 1.0, 1.0, alpha],
        alpha_mode: AlphaMode::Blend,
        ..Material::default()
    }
}

#[test]
fn blended_surfaces_receive_shadows() {
    for light in [Light::point(9.0), Light::sun(2.0)] {
        let (mut scene, viewpoint) = yard(1.0);
        add_light(&mut scene, [-0.5, 3.0, -1.5], light);
        add_surface(&mut scene, [0.0, 0.3, 0.0], Mesh::plane(9.0, 9.0), blended(1.0));
        assert_right_shadows(&mut scene, &viewpoint, &lux_settings(), [320, 180]);
    }
}

#[test]
fn a_blended_surface_blocks_light_from_half_alpha() {
    let (mut scene, viewpoint) = yard(1.0);
    add_light(&mut scene, [0.0, 9.0, -0.1], Light::point(90.0));
    let open = measure(&mut scene, &viewpoint, &lux_settings());
    let roof = add_surface(&mut scene, [0.0, 8.0, 0.0], Mesh::plane(9.0, 9.0), blended(0.49));
    assert_eq!(measure(&mut scene, &viewpoint, &lux_settings()), open);
    scene.get_mut::<Surfaces>(roof).unwrap().0[0].material = Arc::new(blended(0.5));
    assert!(measure(&mut scene, &viewpoint, &lux_settings()).iter().all(|lux| *lux == 0.0));
}

#[test]
fn four_samples_smooth_edges_and_keep_shadows_right() {
    let (mut scene, viewpoint) = yard(1.0);
    add_light(&mut scene, [-0.5, 3.0, -1.5], Light::point(9.0));
    let [one, four] =
        [1, 4].map(|msaa| measure(&mut scene, &viewpoint, &Settings { msaa, ..lux_settings() }));
    Tracer::new(&mut scene).truth(&viewpoint, SIZE).assert_matches(&four, 0.4);
    assert!((50..800).contains(&differing(&one, &four, 0.1)));
}

#[test]
fn shadows_follow_morph_targets() {
    let (mut scene, viewpoint) = yard(1.0);
    add_light(&mut scene, [-0.5, 3.0, -1.5], Light::point(9.0));
    let mut mesh = Mesh::sphere(0.3, 8);
    let positions = mesh.positions.iter().map(|[x, ..]| [2.0 * x + 1.0, 0.0, 0.0]).collect();
    mesh.morph_targets.push(MorphTarget { positions, ..Default::default() });
    let node = add_surface(&mut scene, [-0.8, 1.8, -1.0], mesh, Material::default());
    for weight in [0.0, 1.0, 0.4] {
        scene.insert(node, MorphWeights(vec![weight]));
        assert_right_shadows(&mut scene, &viewpoint, &lux_settings(), SIZE);
    }
}

#[test]
fn what_a_section_plane_hides_still_casts() {
    let (mut scene, viewpoint) = yard(1.0);
    add_light(&mut scene, [0.0, 9.0, -0.1], Light::point(90.0));
    let roof = add_box(&mut scene, [-1.0, 3.0, 1.0], [3.0, 0.1, 6.0]);
    let cut = measure(
        &mut scene,
        &viewpoint,
        &Settings { section_plane: Some([0.0, 1.0, 0.0, -2.0]), ..lux_settings() },
    );
    scene.get_mut::<Surfaces>(roof).unwrap().0[0].visible = false;
    Tracer::new(&mut scene).truth(&viewpoint, SIZE).assert_matches(&cut, 0.4);
}

#[test]
fn a_texture_too_large_for_the_device_is_scaled_down() {
    let (mut scene, viewpoint) = yard(1.0);
    let width = gpu().device.limits().max_texture_dimension_2d + 1;
    let texture = Texture::new(Arc::new(Image::from_fn(width, 1, |_, _| [255, 0, 0, 255])));
    let red = Material { base_color_texture: Some(texture), ..Material::default() };
    add_surface(&mut scene, Vec3::Y * 2.0, Mesh::plane(20.0, 20.0), red);
    let settings = Settings { view: View::Albedo, ..lux_settings() };
    let pixels = renderer().capture_linear(&mut scene, &viewpoint, &settings, [2, 2]).unwrap();
    assert_eq!(pixels, [[1.0, 0.0, 0.0, 1.0]; 4]);
}

#[test]
fn a_target_that_is_not_srgb_gets_the_same_colours() {
    let (mut scene, viewpoint) = yard(1.0);
    let lamp = add_light(&mut scene, [-0.5, 3.0, -1.5], Light::point(9.0));
    let (mut renderer, settings) = (renderer(), Settings::default());
    let direct = renderer.capture(&mut scene, &viewpoint, &settings, SIZE).unwrap();
    let target = renderer.create_target(SIZE, wgpu::TextureFormat::Rgba8Unorm).unwrap();
    let read = || read_image(&gpu().device, &gpu().queue, &target).unwrap();
    renderer.render(&mut scene, &viewpoint, &settings, &target).unwrap();
    let copied = read();
    assert!(
        direct
            .pixels()
            .as_flattened()
            .iter()
            .zip(copied.pixels().as_flattened())
            .all(|(a, b)| a.abs_diff(*b) <= 1)
    );

    // The pictures of the atlas draw over the same kind of target.
    renderer.draw_depth_cube(lamp, &target).unwrap();
    let cube = read();
    assert!(
        cube.pixel(60, 75)[1] > 60 && cube.pixel(60, 15)[1] < 40,
        "only the floor below has pages"
    );
    renderer.draw_atlas(&target).unwrap();
    assert!(read() != cube);
}

#[test]
fn leaving_out_hidden_instances_loses_none_that_show() {
    let (mut scene, viewpoint) = yard(1.0);
    add_light(&mut scene, viewpoint.position, Light { casts_shadows: false, ..Light::point(30.0) });
    add_box(&mut scene, [0.0, 1.5, -1.5], [5.0, 3.0, 0.1]);
    let (ball, mut random) =
        (Surface::new(Mesh::sphere(0.25, 12), Material::default()), fastrand::Rng::with_seed(5));
    for _ in 0..200 {
        let place =
            Vec3::new(random.f32() * 8.0 - 4.0, random.f32() * 3.0 - 1.0, random.f32() * 8.0 - 4.0);
        let node = scene.spawn("ball", Transform::at(place), None);
        scene.insert(node, Surfaces::from(ball.clone()));
    }
    let truth = Tracer::new(&mut scene).truth(&viewpoint, SIZE).open;
    assert!(differing(&measure(&mut scene, &viewpoint, &lux_settings()), &truth, 0.05) < 15);
}

#[test]
fn a_blended_surface_uses_no_page_that_stops_short_of_it() {
    let (mut scene, viewpoint) = (Scene::default(), yard(1.0).1);
    add_light(&mut scene, [0.0, 30.0, 0.1], Light::sun(2.0));
    add_surface(&mut scene, Vec3::ZERO, Mesh::plane(12.0, 12.0), blended(1.0));
    let roof = add_box(&mut scene, [0.0, 0.2, 0.0], [14.0, 0.1, 14.0]);
    scene.get_mut::<Surfaces>(roof).unwrap().0[0].visible = false;
    // These ask for pages in the same places, which end above the roof.
    for index in 0..900 {
        let [x, z] = [index % 30, index / 30].map(|cell| cell as f32 * 0.3 - 4.5);
        add_box(&mut scene, [x, 0.6, z], [0.04; 3]);
    }
    let size = [320, 180];
    let lux = renderer().capture_linear(&mut scene, &viewpoint, &lux_settings(), size).unwrap();
    Tracer::new(&mut scene).truth(&viewpoint, size).assert_matches(&luminances(&lux), 0.1);
}
