//! Each light model, falloff, cone and view, against values worked out here.

use std::{f32::consts::PI, sync::Arc};

use glam::Vec3;
use manylight_core::*;
use manylight_scene::Scene;

use crate::{
    rays::{Hit, Tracer},
    support::*,
};

const SMALL: [u32; 2] = [48, 27];
const ALBEDO: Vec3 = Vec3::new(0.8, 0.5, 0.2);
const LAMP: Vec3 = Vec3::new(0.3, 2.0, -1.5);
const ROUGHNESS: f32 = 0.6;

fn paint(metallic: f32) -> Material {
    Material {
        base_color: ALBEDO.extend(1.0).into(),
        roughness: ROUGHNESS,
        metallic,
        ..Material::default()
    }
}

fn viewpoint() -> Viewpoint {
    Viewpoint::looking_at([0.0, 2.5, 2.0], [0.0; 3])
}

fn floor(material: Material, light: Light) -> Scene {
    let mut scene = Scene::default();
    add_surface(&mut scene, Vec3::ZERO, Mesh::plane(14.0, 14.0), material);
    add_light(&mut scene, LAMP, light);
    scene
}

fn lit(shading: Shading) -> Settings {
    Settings { shading, msaa: 1, ..Settings::default() }
}

/// The unit vectors to the lamp and to the camera, and the metres to the lamp.
fn geometry(point: Vec3) -> (Vec3, Vec3, f32) {
    ((LAMP - point).normalize(), (viewpoint().position - point).normalize(), LAMP.distance(point))
}

/// Every pixel but `excused` of them is within 1%.
#[track_caller]
fn assert_pixels(
    scene: &mut Scene,
    settings: &Settings,
    excused: usize,
    expected: impl Fn(&Hit, Vec3) -> Vec3,
) {
    let pixels = renderer().capture_linear(scene, &viewpoint(), settings, SMALL).unwrap();
    let hits = Tracer::new(scene).hits(&viewpoint(), SMALL);
    let pairs: Vec<_> = (hits.iter().zip(pixels))
        .filter_map(|(hit, pixel)| {
            hit.as_ref()
                .map(|hit| (Vec3::from_slice(&pixel), expected(hit, hit.position.as_vec3())))
        })
        .collect();
    let peak = pairs.iter().map(|(_, expected)| expected.max_element()).fold(0.0, f32::max);
    let wrong: Vec<_> = pairs
        .iter()
        .filter(|(ours, real)| !(ours - real).abs().cmple(0.01 * real.abs() + 1e-3 * peak).all())
        .collect();
    assert!(
        peak > 0.0 && wrong.len() <= excused,
        "{} pixels are wrong, such as {:?}",
        wrong.len(),
        wrong.first()
    );
}

fn phong(point: Vec3) -> Vec3 {
    let (toward, eye, distance) = geometry(point);
    let exponent = 0.5 / ROUGHNESS.powi(4) - 0.5;
    let highlight =
        (exponent + 2.0) / (2.0 * PI) * (-toward).reflect(Vec3::Y).dot(eye).max(0.0).powf(exponent);
    (ALBEDO / PI + 0.04 * highlight) * 9.0 * toward.y / distance.powi(2)
}

#[test]
fn pbr_is_gltfs_model() {
    for metallic in [0.0, 1.0, 0.4] {
        assert_pixels(
            &mut floor(paint(metallic), Light::point(9.0)),
            &lit(Shading::Pbr),
            0,
            |_, point| {
                let (toward, eye, distance) = geometry(point);
                let (half, a2) = ((toward + eye).normalize(), ROUGHNESS.powi(4));
                let smith = |cosine: f32| (a2 + (1.0 - a2) * cosine * cosine).sqrt();
                let distribution = a2 / (PI * (half.y * half.y * (a2 - 1.0) + 1.0).powi(2));
                let specular = Vec3::splat(
                    distribution * 0.5 / (toward.y * smith(eye.y) + eye.y * smith(toward.y)),
                );
                let grazing = (1.0 - eye.dot(half)).powi(5);
                let dielectric = (ALBEDO / PI).lerp(specular, 0.04 + 0.96 * grazing);
                let metal = specular * ALBEDO.lerp(Vec3::ONE, grazing);
                dielectric.lerp(metal, metallic) * 9.0 * toward.y / distance.powi(2)
            },
        );
    }
}

#[test]
fn lambert_for_the_scene_or_for_one_material() {
    let own = Material { shading: Some(Shading::Lambert), ..paint(0.0) };
    for (material, shading) in [(paint(0.0), Shading::Lambert), (own, Shading::Pbr)] {
        assert_pixels(&mut floor(material, Light::point(9.0)), &lit(shading), 0, |_, point| {
            let (toward, _, distance) = geometry(point);
            ALBEDO / PI * 9.0 * toward.y / distance.powi(2)
        });
    }
}

#[test]
fn half_lambert_keeps_its_constant_half_in_shadow() {
    for visibility in [1.0, 0.0] {
        let mut scene = floor(paint(0.0), Light::point(9.0));
        if visibility == 0.0 {
            let shade = add_box(&mut scene, LAMP, [0.1; 3]);
            scene.get_mut::<manylight_scene::Surfaces>(shade).unwrap().0[0].visible = false;
        }
        assert_pixels(&mut scene, &lit(Shading::HalfLambert), 0, |_, point| {
            let (toward, _, distance) = geometry(point);
            ALBEDO / PI * 9.0 * (0.5 + 0.5 * toward.y * visibility) / distance.powi(2)
        });
    }
}

#[test]
fn phong_adds_a_highlight_for_each_pixel() {
    assert_pixels(
        &mut floor(paint(0.0), Light::point(9.0)),
        &lit(Shading::Phong),
        0,
        |_, point| phong(point),
    );
}

#[test]
fn gouraud_interpolates_phong_from_vertices_off_the_screen_and_is_shadowed() {
    let corners =
        [Vec3::new(-30.0, 0.0, -9.0), Vec3::new(0.0, 0.0, 9.0), Vec3::new(30.0, 0.0, -9.0)];
    let mesh = Mesh {
        positions: corners.map(Into::into).into(),
        normals: vec![[0.0, 1.0, 0.0]; 3],
        indices: vec![0, 1, 2],
        ..Mesh::default()
    };
    let mut scene = Scene::default();
    add_surface(&mut scene, Vec3::ZERO, mesh, paint(0.0));
    add_light(&mut scene, LAMP, Light::point(9.0));
    assert_pixels(&mut scene, &lit(Shading::Gouraud), 0, |_, point| {
        let areas = [1, 2, 0].map(|i| (corners[i] - point).cross(corners[(i + 1) % 3] - point).y);
        (0..3).map(|i| phong(corners[i]) * areas[i]).sum::<Vec3>() / areas.iter().sum::<f32>()
    });
    add_box(&mut scene, LAMP, [0.1; 3]);
    assert!(
        measure(&mut scene, &viewpoint(), &lit(Shading::Gouraud)).iter().all(|light| *light == 0.0)
    );
}

#[test]
fn rim_ambient_light_maps_and_emission_add_to_the_lights() {
    let grey = Some(Texture::new(Arc::new(Image::from_fn(1, 1, |_, _| [128; 4]))));
    let material = Material {
        occlusion_texture: grey.clone(),
        light_map: grey,
        light_map_lux: 3.0,
        emissive: [0.0, 0.0, 0.3],
        ..paint(0.0)
    };
    let mut scene = Scene::default();
    add_surface(&mut scene, Vec3::ZERO, Mesh::sphere(1.5, 32), material);
    let ambient = Ambient { sky: [1.0, 2.0, 4.0], ground: [0.5, 0.0, 0.0] };
    let rim = Some(RimLight { color: [0.0, 1.0, 0.5], strength: 2.0, power: 3.0 });
    assert_pixels(
        &mut scene,
        &Settings { ambient, rim, ..lit(Shading::Lambert) },
        6,
        |hit, point| {
            let hemisphere =
                Vec3::from(ambient.ground).lerp(ambient.sky.into(), 0.5 + 0.5 * hit.normal.y);
            let lux = hemisphere * 128.0 / 255.0 + 3.0 * srgb_to_linear(128.0 / 255.0);
            ALBEDO / PI * lux
                + Vec3::Z * 0.3
                + Vec3::new(0.0, 2.0, 1.0) * (1.0 - hit.normal.dot(geometry(point).1).abs()).powi(3)
        },
    );
}

#[test]
fn falloffs() {
    let classic = Falloff::Classic { a0: 1.0, a1: 0.5, a2: 0.25 };
    for falloff in [Falloff::Physical, classic] {
        let light = Light { range: Some(3.5), falloff, ..Light::point(9.0) };
        assert_pixels(&mut floor(paint(0.0), light), &lux_settings(), 1, |_, point| {
            let (toward, _, d) = geometry(point);
            let share = if falloff == classic {
                1.0 / (1.0 + 0.5 * d + 0.25 * d * d)
            } else {
                (1.0 - (d / 3.5).powi(4)) / (d * d)
            };
            Vec3::splat(if d < 3.5 { 9.0 * share * toward.y } else { 0.0 })
        });
    }
}

#[test]
fn cones() {
    for classic in [None, Some((0.0, 1.0)), Some((0.5, 3.0))] {
        let shape = classic
            .map_or(ConeShape::Gltf, |(floor, falloff)| ConeShape::Classic { floor, falloff });
        let light = Light {
            kind: LightKind::Spot(Cone { inner: 0.2, outer: 0.6, shape }),
            ..Light::point(9.0)
        };
        assert_pixels(&mut floor(paint(0.0), light), &lux_settings(), 1, |_, point| {
            let (toward, _, distance) = geometry(point);
            let ramp = ((toward.dot(LAMP.normalize()) - 0.6f32.cos())
                / (0.2f32.cos() - 0.6f32.cos()))
            .min(1.0);
            let share = classic
                .map_or(ramp * ramp, |(floor, falloff)| floor + (1.0 - floor) * ramp.powf(falloff));
            Vec3::splat(if ramp > 0.0 { 9.0 * share * toward.y / distance.powi(2) } else { 0.0 })
        });
    }
}

#[test]
fn an_ies_lamp_gives_its_own_table() {
    let table = [900.0, 1000.0, 600.0, 200.0, 0.0];
    let ies = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 5 1 1 2 0 0 0\n1 1 10\n0 15 40 60 90\n0\n900 1000 600 200 0\n";
    let profile = Arc::new(manylight_assets::parse_profile(ies).unwrap());
    let light =
        Light { intensity: profile.peak_candela(), profile: Some(profile), ..Light::point(0.0) };
    assert_pixels(&mut floor(paint(0.0), light), &lux_settings(), 0, |_, point| {
        let (toward, _, distance) = geometry(point);
        let (angles, angle) =
            ([0.0, 15.0, 40.0, 60.0, 90.0], toward.angle_between(LAMP).to_degrees().min(89.999));
        let row = angles.partition_point(|listed| *listed <= angle) - 1;
        let candela = table[row]
            + (table[row + 1] - table[row]) * (angle - angles[row])
                / (angles[row + 1] - angles[row]);
        Vec3::splat(candela * toward.y / distance.powi(2))
    });
}

#[test]
fn lopsided_profiles_and_projected_pictures_face_the_way_that_the_cpu_says() {
    let profile = LampProfile::new(
        vec![0.0, 90.0],
        vec![0.0, 90.0, 180.0, 270.0, 360.0],
        vec![5.0, 9.0, 5.0, 1.0, 5.0, 4.0, 5.0, 0.0, 5.0, 9.0],
    );
    let picture = Image::from_fn(256, 256, |x, y| {
        [255 * u8::from(x > 127), 255 * u8::from(y > 127), 255, 255]
    });
    let spot = Light::spot(9.0, 0.6, 0.7);
    for light in [
        Light { profile: Some(Arc::new(profile.unwrap())), ..spot.clone() },
        Light { projected: Some(Arc::new(picture)), ..spot },
    ] {
        let mut scene = floor(paint(0.0), light);
        let placed = Tracer::new(&mut scene).lights.remove(0);
        assert_pixels(&mut scene, &lux_settings(), 12, |hit, point| {
            placed.illuminance(point.into(), hit.normal.into()).into()
        });
    }
}

#[test]
fn views_measure_what_they_name() {
    let mut scene = floor(paint(0.0), Light::point(9.0));
    add_light(&mut scene, [1.0, 9.0, 0.0], Light::point(1.0));
    add_light(&mut scene, [50.0, 1.0, 0.0], Light { range: Some(2.0), ..Light::point(1.0) });
    for (view, expected) in [
        (View::LightCount, Vec3::splat(2.0)),
        (View::Normals, Vec3::Y),
        (View::Albedo, ALBEDO),
        (View::Shadow, Vec3::ONE),
    ] {
        assert_pixels(&mut scene, &Settings { view, ..lux_settings() }, 0, |_, _| expected);
    }
    let redraws = Settings { view: View::ShadowRedraws, ..lux_settings() };
    let [drawn, kept] = {
        let (mut renderer, mut scene) = (renderer(), floor(paint(0.0), Light::point(9.0)));
        let mut draw = |scene: &mut Scene| {
            renderer.capture_linear(scene, &viewpoint(), &redraws, SMALL).unwrap()[600]
        };
        draw(&mut scene);
        let lamp = scene.find("light").unwrap();
        scene.get_mut::<manylight_scene::Transform>(lamp).unwrap().translation.x += 0.01;
        [draw(&mut scene), draw(&mut scene)]
    };
    assert!(
        drawn[0] > 4.0 * drawn[1] && kept[0] == kept[1],
        "a moved light's pages are red, and then grey"
    );
    let mut hues: Vec<_> = (renderer()
        .capture_linear(
            &mut scene,
            &viewpoint(),
            &Settings { view: View::ShadowPages, ..redraws },
            SIZE,
        )
        .unwrap()
        .iter())
    .filter(|pixel| pixel[1] > 0.0)
    .map(|pixel| (100.0 * pixel[0] / pixel[1]) as u32)
    .collect();
    hues.sort_unstable();
    hues.dedup();
    assert!(hues.len() > 4);
}

#[test]
fn exposure_and_tone_mapping() {
    let grey = |lux: f32, exposure, tone_map| {
        let mut scene = floor(Material::default(), Light::sun(lux * LAMP.length() / LAMP.y));
        let settings = Settings { exposure, tone_map, ..lit(Shading::Lambert) };
        srgb_to_linear(
            f32::from(
                renderer()
                    .capture(&mut scene, &viewpoint(), &settings, SMALL)
                    .unwrap()
                    .pixel(24, 13)[1],
            ) / 255.0,
        )
    };
    let middle = 0.18 * PI * 1.2 * 32.0;
    // PBR Neutral takes 0.04 off whatever is below its knee; AgX takes middle grey to about 0.5 in sRGB.
    assert!((grey(middle, Exposure::Ev100(5.0), ToneMap::PbrNeutral) - 0.14).abs() < 0.003);
    assert!((grey(middle, Exposure::Ev100(5.0), ToneMap::Agx) - 0.214).abs() < 0.01);
    for lux in [0.01, 100_000.0] {
        assert!((grey(lux, Exposure::Automatic, ToneMap::PbrNeutral) - 0.76).abs() < 0.01, "{lux}");
    }
}
