//! Export then import gives the same lights and objects.

use glam::Vec3;
use manylight_core::{Image, Mesh};
use manylight_scene::{Name, Placement, Surfaces};
use strum::VariantArray;

use super::*;
use crate::stage::ViewFilter;

const CHANGES: &str = "lights.Right = { intensity = 5, position = [0, 1, 1] }\n\
    materials.Paint = { shading = 'phong', light_map = 'maps/wall 1.png', light_map_lux = 9 }\n\
    [[models]]\nname = 'Annex'\npath = 'level.gltf'\nposition = [0, 0, -2]\nscale = 2\n";

/// What each lamp gives to points all round, whose coordinates `place` takes to the stage's.
fn lux(stage: &Stage, place: Affine3A) -> Vec<(String, Vec<f32>)> {
    let mut lamps = Vec::new();
    for lamp in stage.lamps() {
        let (light, mut random) =
            (stage.scene.placed_light(lamp.node).unwrap(), fastrand::Rng::with_seed(1));
        let mut point = || Vec3::from([0; 3].map(|_| 6.0 * random.f32() - 3.0));
        let readings = (0..40).flat_map(|_| {
            let normal = place.transform_vector3(point()).normalize();
            light.illuminance(place.transform_point3(point()).into(), normal.into())
        });
        lamps.push((lamp.lamp.name.clone(), readings.collect::<Vec<_>>()));
    }
    let total = |readings: &[f32]| readings.iter().sum::<f32>();
    lamps.sort_by(|a, b| a.0.cmp(&b.0).then(total(&a.1).total_cmp(&total(&b.1))));
    lamps
}

fn assert_same_light(before: &Stage, place: Affine3A, after: &Stage) {
    let (before, after) = (lux(before, place), lux(after, Affine3A::IDENTITY));
    assert_eq!(before.len(), after.len());
    for ((name, before), (name_after, after)) in before.iter().zip(&after) {
        let near = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-3 * (a + 1.0);
        assert!(name == name_after && before.iter().zip(after).all(near), "{name} differs");
    }
}

/// Each surface, in words.
fn objects(stage: &Stage) -> Vec<String> {
    let mut query = stage.scene.world().query::<(&Name, &Placement, &Surfaces)>();
    let mut objects = Vec::new();
    for (name, placement, surfaces) in &mut query {
        let corner = (placement.world_from_local.transform_point3(Vec3::ONE) * 1e3).round() + 0.0;
        for part in surfaces.0.iter().filter(|_| name.0 != "bulb") {
            // Import drops the tangents that no normal map needs.
            let mesh = Mesh { tangents: Vec::new(), ..Mesh::clone(&part.mesh) };
            let part = (mesh, &part.material, part.casts_shadows);
            objects.push(format!("{name:?} at {corner}: {part:?}").replace("-0.0,", "0.0,"));
        }
    }
    objects.sort();
    objects
}

#[test]
fn every_preset_and_format_is_undone_on_import() {
    let project = Project::new();
    let mut before = project.stage(&format!("{CHANGES}{LAMPS}"));
    before.pose(None, 0.7).unwrap();
    for (preset, name) in Preset::VARIANTS.iter().zip(["a.glb", "b.gltf", "c.GLB", "maps/d.gltf"]) {
        for lights_only in [false, true] {
            write(
                &before,
                &ExportTarget { path: project.path(name), preset: *preset, lights_only },
            )
            .unwrap();
            let mut after = project.open(name);
            after.pose(None, 0.7).unwrap();
            assert_same_light(&before, Affine3A::IDENTITY, &after);
            assert_eq!((&after.settings, &after.warnings), (&before.settings, &vec![]));
            assert_eq!(after.rig().views, before.rig().views);
            assert_eq!(objects(&after), if lights_only { vec![] } else { objects(&before) });
        }
    }
}

#[test]
fn what_gltf_cannot_say_comes_back() {
    let project = Project::new();
    write(&project.stage(LAMPS), &project.target("out.glb")).unwrap();
    let after = project.open("out.glb");
    let lamp = |name| &after.lamps().iter().find(|lamp| lamp.lamp.name == name).unwrap().lamp;
    let candle = lamp("Candle \"1\"");
    assert_eq!((candle.kelvin, candle.color, candle.group.as_str()), (1900.0, [1.0; 3], "Table"));
    assert_eq!((candle.radius, candle.bulb, candle.shadows), (0.05, 0.1, true));
    assert!(!lamp("Spot").shadows && (lamp("Sun").radius - 0.5).abs() < 1e-6);
}

#[test]
fn an_export_lines_up_with_the_file_whatever_its_scale_and_place() {
    let project = Project::new();
    let placed = "scale = 0.5\nposition = [1, 0, 2]\nrotation = [0, 90, 0]\n";
    let mut before = project.stage(&format!("{placed}{CHANGES}{LAMPS}"));
    before.pose(None, 0.7).unwrap();
    for lights_only in [false, true] {
        write(&before, &ExportTarget { lights_only, ..project.target("out.glb") }).unwrap();
        let mut after = project.open("out.glb");
        after.pose(None, 0.7).unwrap();
        assert_same_light(&before, before.rig().models[0].transform().parent_from_local(), &after);
    }
}

#[test]
fn a_fixture_that_glows_in_part_still_lets_that_part_through() {
    let (project, mut gltf) = (Project::new(), Gltf::square());
    let left = Image::from_fn(8, 8, |x, y| [255 * u8::from(x < y); 4]);
    let view = gltf.view(&crate::images::encode_png(&left).unwrap());
    gltf.paint(json!({ "bufferView": view }));
    gltf.0["materials"][0] =
        json!({ "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 } });
    fs::write(project.path("level.gltf"), gltf.0.to_string()).unwrap();
    let before = project.stage("[[lights]]\nfixture = { object = 'Square' }");
    write(&before, &project.target("out.glb")).unwrap();
    assert_eq!(objects(&before).len(), 2);
    assert_eq!(objects(&project.open("out.glb")), objects(&before));
}

#[test]
fn solo_hiding_and_the_pose_do_not_affect_an_export() {
    let project = Project::new();
    let mut stage = project.stage(LAMPS);
    write(&stage, &project.target("plain.glb")).unwrap();
    stage.set_filter(Some(ViewFilter { solo: [stage.lamps()[0].key.clone()].into() }));
    stage.pose(None, 1.0).unwrap();
    write(&stage, &project.target("solo.glb")).unwrap();
    assert_eq!(project.json("solo.glb"), project.json("plain.glb"));
}

#[test]
fn exporting_onto_the_model_again_and_again_doubles_nothing() {
    let project = Project::new();
    fs::copy(project.path("level.gltf"), project.path("annex.gltf")).unwrap();
    let text = format!("{}{LAMPS}", CHANGES.replace("level.gltf", "annex.gltf"));
    let (first, mut files) = (project.stage(&text), Vec::new());
    for _ in 0..3 {
        let stage = project.stage(&text);
        assert_same_light(&first, Affine3A::IDENTITY, &stage);
        let target = ExportTarget { preset: Preset::Godot, ..project.target("level.gltf") };
        export(stage.rig(), stage.library(), &target, Overwrite::Anything).unwrap();
        assert_same_light(&first, Affine3A::IDENTITY, &project.open("level.gltf"));
        let json = project.json("level.gltf");
        let lights = &json["extensions"]["KHR_lights_punctual"]["lights"];
        let lists =
            [lights, &json["nodes"], &json["meshes"], &json["images"], &json["bufferViews"]];
        files.push(lists.map(|list| document::items(list).len()));
    }
    assert_eq!(files, [files[0]; 3]);
}
