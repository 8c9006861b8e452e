use std::{fs, sync::Arc};

use manylight_core::{Cursor, Light};
use serde_json::{Value, json};

use super::*;
use crate::rig::{Fixture, Lamp, Orbit};

/// Writes a model whose scene holds its first node, and whose one light gives 65 cd.
fn write_model(path: &Path, nodes: Value) {
    let lights = json!({ "lights": [{ "type": "point", "intensity": 65, "range": 500 }] });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "extensions": { "KHR_lights_punctual": lights },
        "scenes": [{ "nodes": [0] }],
        "nodes": nodes,
    });
    fs::write(path, gltf.to_string()).unwrap();
}

fn bulb(x: f32) -> Value {
    let light = json!({ "KHR_lights_punctual": { "light": 0 } });
    json!({ "name": "Bulb", "translation": [x, 0, 0], "extensions": light })
}

fn hall() -> (tempfile::TempDir, PathBuf, Stage) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hall.gltf");
    write_model(&path, json!([{ "name": "Hall", "children": [1, 2] }, bulb(100.0), bulb(200.0)]));
    let stage = Stage::open(Some(&path)).unwrap();
    (folder, path, stage)
}

fn reload(stage: &mut Stage) -> usize {
    let mut library = stage.library().clone();
    let failures = library.reload(&|_, _| ()).len();
    stage.set_library(library);
    failures
}

fn add(stage: &mut Stage, lamp: Lamp) {
    let mut rig = stage.rig().clone();
    rig.lights.push(Arc::new(lamp));
    stage.set_rig(rig);
}

fn position(stage: &Stage, index: usize) -> [f32; 3] {
    stage.scene.placed_light(stage.lamps()[index].node).unwrap().position.map(f32::round)
}

#[test]
fn an_edit_to_a_models_light_follows_its_name_and_outlives_it() {
    let (_folder, path, mut stage) = hall();
    let second = &stage.lamps()[1];
    let dimmed = Lamp { intensity: Some(5.0), ..Lamp::clone(&second.lamp) };
    stage.set_rig(stage.rig_with([(second.key.clone(), dimmed)]));
    let text = stage.rig().to_text(&path, "").unwrap();
    assert!(text.ends_with("[models.lights.\"Hall/Bulb#2\"]\nintensity = 5.0\n"), "{text}");

    write_model(&path, json!([{ "name": "Hall", "children": [2, 1] }, bulb(7.0), bulb(3.0)]));
    reload(&mut stage);
    assert_eq!((stage.lamps()[1].light.intensity, position(&stage, 1)), (5.0, [7.0, 0.0, 0.0]));

    write_model(&path, json!([{ "name": "Hall", "children": [1] }, bulb(7.0)]));
    reload(&mut stage);
    assert_eq!(stage.orphans()[0].target, "Hall/Bulb#2");
    assert_eq!(stage.rig().models[0].lights.len(), 1);
}

#[test]
fn a_half_written_model_leaves_the_last_good_one() {
    let (_folder, path, mut stage) = hall();
    fs::write(&path, "{ \"asset\"").unwrap();
    assert_eq!((reload(&mut stage), stage.lamps().len()), (1, 2));
}

#[test]
fn a_rig_opens_leniently_without_its_model() {
    let (folder, path, stage) = hall();
    let rig = folder.path().join("hall.RIG.TOML");
    stage.rig().save(&rig).unwrap();
    fs::remove_file(&path).unwrap();
    assert!(matches!(Stage::open(Some(&rig)), Err(StageError::File(_))));
    let stage = Stage::open_leniently(Some(&rig), &|_, _| ()).unwrap();
    assert_eq!(stage.library().failures(stage.rig())[0].path, path);
}

#[test]
fn an_exported_lamp_does_not_double_its_original() {
    let (_folder, path, mut stage) = hall();
    add(&mut stage, Lamp { id: 9, ..Lamp::default() });
    let mut copy = bulb(1.0);
    copy["extras"] = json!({ "manylight": { "id": 9 } });
    write_model(&path, json!([{ "name": "Hall", "children": [1] }, copy]));
    reload(&mut stage);
    assert_eq!(stage.scene.nodes_with::<Light>(), [stage.lamp(&LampKey::Rig(9)).unwrap().node]);
}

#[test]
fn the_unit_scale_reaches_places_ranges_and_fixtures() {
    let (_folder, _, mut stage) = hall();
    let fixture = Some(Fixture { object: "Hall/Bulb#2".into(), model: None });
    add(&mut stage, Lamp { id: 9, fixture, position: [0.0, 100.0, 0.0], ..Lamp::default() });
    let mut rig = stage.rig().clone();
    rig.models[0].scale = 0.01;
    stage.set_rig(rig);
    assert_eq!((position(&stage, 0), stage.lamps()[0].light.range), ([1.0, 0.0, 0.0], Some(5.0)));
    assert_eq!(position(&stage, 2), [2.0, 1.0, 0.0]);
}

#[test]
fn only_what_moves_counts_as_changed() {
    let (_folder, _, mut stage) = hall();
    let mut cursor = Cursor::default();
    stage.scene.changes(&mut cursor);
    let orbit = Some(Orbit { center: [0.0; 3], period: 4.0 });
    add(&mut stage, Lamp { id: 9, orbit, position: [3.0, 0.0, 0.0], ..Lamp::default() });
    stage.pose(None, 1.0).unwrap();
    assert_eq!(position(&stage, 2), [0.0, 0.0, -3.0]);
    let orbiting = stage.lamps()[2].node;
    assert_eq!(stage.scene.changes(&mut cursor).unwrap(), [orbiting, orbiting]);
}
