//! Pages are redrawn when something changed, only then, and no frame depends on those before it.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Quat, Vec3};
use manylight_assets::Stage;
use manylight_core::{
    AlphaMode, Image, Light, Material, Mesh, Settings, ShadowSettings, Texture, Viewpoint,
};
use manylight_render::{RedrawReason, Renderer};
use manylight_scene::{Entity, Hidden, Scene, Surfaces, Transform};

use crate::support::*;

fn place(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32() * 6.0 - 3.0, 0.3 + random.f32() * 2.5, random.f32() * 6.0 - 3.0)
}

fn random_light(random: &mut Rng) -> Light {
    let light =
        [Light::point(5.0), Light::spot(9.0, 0.4, 0.9), Light::sun(0.5)][random.usize(..3)].clone();
    let radius = if random.u8(..5) == 0 { 0.05 } else { 0.0 };
    Light { range: random.bool().then(|| 2.0 + 6.0 * random.f32()), radius, ..light }
}

fn random_mask(random: &mut Rng) -> Material {
    let holes = random.u64(..);
    let image =
        Image::from_fn(8, 8, |x, y| [255, 255, 255, 255 * ((holes >> (8 * y + x)) & 1) as u8]);
    let base_color_texture = Some(Texture::new(Arc::new(image)));
    Material {
        base_color_texture,
        alpha_mode: AlphaMode::Mask(0.5),
        double_sided: true,
        ..Material::default()
    }
}

fn edit(random: &mut Rng, scene: &mut Scene, viewpoint: &mut Viewpoint, nodes: &mut Vec<Entity>) {
    let node = nodes[random.usize(..nodes.len())];
    match random.u8(..12) {
        0 => nodes.push(add_box(scene, place(random), [0.7; 3])),
        1 => nodes.push(add_light(scene, place(random), random_light(random))),
        2 if nodes.len() > 4 => {
            nodes.retain(|other| *other != node);
            scene.despawn(node);
        }
        3 if scene.remove::<Hidden>(node).is_none() => scene.insert(node, Hidden),
        4 => {
            *viewpoint = Viewpoint {
                camera: viewpoint.camera,
                ..Viewpoint::looking_at(2.0 * place(random) + Vec3::Y, Vec3::ZERO)
            }
        }
        5 => {
            scene.get_mut::<Transform>(node).unwrap().rotation =
                Quat::from_rotation_x(-3.0 * random.f32())
        }
        6..=8 => {
            if let Some(light) = scene.get_mut::<Light>(node) {
                *light = random_light(random);
            } else if let Some(Surfaces(surfaces)) = scene.get_mut::<Surfaces>(node) {
                match random.u8(..3) {
                    0 => surfaces[0].mesh = Arc::new(Mesh::sphere(0.2 + 0.5 * random.f32(), 6)),
                    1 => surfaces[0].material = Arc::new(random_mask(random)),
                    _ => surfaces[0].casts_shadows ^= true,
                }
            }
        }
        _ => scene.get_mut::<Transform>(node).unwrap().translation = place(random),
    }
}

#[test]
fn after_any_edits_a_frame_equals_a_fresh_render() {
    let (mut kept, mut fresh) = (fresh_renderer(), fresh_renderer());
    let draw =
        |renderer: &mut Renderer, scene: &mut Scene, viewpoint: &Viewpoint, settings: &Settings| {
            luminances(&renderer.capture_linear(scene, viewpoint, settings, [96, 54]).unwrap())
        };
    for (seed, memory_mib) in [(1, 16), (2, 1)] {
        let random = &mut Rng::with_seed(seed);
        let settings = with_shadows(ShadowSettings { memory_mib, ..Default::default() });
        let (mut scene, mut viewpoint) = yard(1.0);
        // Every kind shines throughout, so that no edit compiles new pipelines.
        for light in [Light { radius: 0.05, ..Light::spot(5.0, 0.5, 1.2) }, Light::sun(0.3)] {
            add_light(&mut scene, place(random), light);
        }
        let mut nodes = Vec::new();
        for _ in 0..3 {
            nodes.push(add_box(&mut scene, place(random), [0.7; 3]));
            nodes.push(add_light(&mut scene, place(random), random_light(random)));
        }
        for step in 0..40 {
            (0..random.u8(1..4)).for_each(|_| edit(random, &mut scene, &mut viewpoint, &mut nodes));
            let cached = draw(&mut kept, &mut scene, &viewpoint, &settings);
            // An empty scene frees every upload and every light, and so every page.
            draw(&mut fresh, &mut Scene::default(), &viewpoint, &settings);
            let redrawn = draw(&mut fresh, &mut scene, &viewpoint, &settings);
            let atlas = fresh.statistics().unwrap().shadows;
            assert_eq!(atlas.texels_drawn, u64::from(atlas.pages_used) * 1024);
            // Lights in other slots are summed in another order.
            assert_eq!(differing(&cached, &redrawn, 0.005), 0, "seed {seed}, step {step}");
        }
    }
}

#[test]
fn only_what_changed_is_redrawn() {
    let (mut scene, mut viewpoint) = yard(1.0);
    let [left, right] = [-3.0, 3.0].map(|x| {
        add_light(&mut scene, [x, 1.5, 0.0], Light { range: Some(2.8), ..Light::point(9.0) })
    });
    let prop = add_box(&mut scene, [3.0, 0.5, 0.0], [0.2; 3]);
    let mut renderer = renderer();
    let mut draw = |scene: &mut Scene, viewpoint: &Viewpoint| {
        renderer.capture_linear(scene, viewpoint, &lux_settings(), [320, 180]).unwrap();
        [left, right].map(|light| renderer.statistics().unwrap().lights[&light])
    };
    let first = draw(&mut scene, &viewpoint);
    assert!(
        first
            .iter()
            .all(|light| light.pages > 0 && light.texels_drawn == u64::from(light.pages) * 1024)
    );

    let light = scene.get_mut::<Light>(left).unwrap();
    (light.color, light.intensity) = ([1.0, 0.2, 0.1], 2.0);
    assert_eq!(draw(&mut scene, &viewpoint).map(|light| light.texels_drawn), [0, 0]);

    scene.insert(prop, Transform::at([3.1, 0.5, 0.0]));
    let moved = draw(&mut scene, &viewpoint);
    assert_eq!(moved.map(|light| light.reason), [None, Some(RedrawReason::CasterChanged)]);
    assert!(moved[1].texels_drawn < first[1].texels_drawn / 2);

    scene.get_mut::<Transform>(left).unwrap().translation.y += 0.1;
    assert_eq!(
        draw(&mut scene, &viewpoint).map(|light| light.reason),
        [Some(RedrawReason::LightMoved), None]
    );

    viewpoint.position *= 0.6;
    assert_eq!(draw(&mut scene, &viewpoint)[1].reason, Some(RedrawReason::NewlyNeeded));
}

#[test]
fn the_demo_redrawn_is_identical_also_when_the_atlas_is_too_small() {
    let mut stage = Stage::open(None).unwrap();
    let viewpoint = stage.viewpoint(None, 16.0 / 9.0).unwrap();
    let mut renderer = fresh_renderer();
    for (memory_mib, coarsened) in [(256, false), (2, true)] {
        let shadows = Some(ShadowSettings { memory_mib, ..Default::default() });
        let settings = Settings { shadows, ..stage.settings.clone() };
        let [first, second] = [(); 2]
            .map(|()| renderer.capture(&mut stage.scene, &viewpoint, &settings, SIZE).unwrap());
        assert!(first == second);
        let atlas = renderer.statistics().unwrap().shadows;
        assert_eq!(
            (atlas.texels_drawn, atlas.lights_without_shadow, atlas.coarsening > 1.0),
            (0, 0, coarsened)
        );
    }
}
