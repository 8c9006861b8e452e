use glam::Vec3;
use manylight_assets::rig::{Axis, Kind, Lamp, Orbit};
use manylight_core::{Image, luminance};
use manylight_scene::Surfaces;
use serde_json::{Value, json};

use super::{assert_near, level};
use crate::{
    document::{Array, Document, FixtureSearch, Item, Pattern, Pose},
    picking::Picker,
};

fn add_missing(document: &mut Document, name: &str) -> usize {
    let search = FixtureSearch { name: name.into(), glowing_only: false };
    let lamps = document.missing_fixture_lamps(&search, None, &mut Picker::default());
    let count = lamps.len();
    document.add_lamps("", lamps);
    count
}

fn lux_at(document: &Document, point: [f32; 3]) -> f32 {
    let placed =
        document.stage.lamps().iter().map(|staged| document.stage.scene.placed_light(staged.node));
    placed.map(|light| luminance(light.unwrap().illuminance(point, [0.0, 1.0, 0.0]))).sum()
}

#[test]
fn fixtures_get_only_their_missing_lamps_and_only_their_glow_stops_casting() {
    let (_folder, path) = level::plain();
    let mut document = level::document(&path);
    assert_eq!([add_missing(&mut document, ""), add_missing(&mut document, "LANT")], [2, 0]);
    document.select([Item::Lamp(document.stage.lamps()[1].key.clone())]);
    document.delete();
    assert_eq!([add_missing(&mut document, ""), add_missing(&mut document, "crate")], [1, 1]);
    let casts = |path| {
        let node = document.stage.models()[0].node_at(path).unwrap();
        document.stage.scene.get::<Surfaces>(node).unwrap().0[0].casts_shadows
    };
    assert_eq!([casts("Lantern#2"), casts("Crate")], [false, true]);
    assert_near(
        Pose::of(&document.stage, document.stage.lamps()[2].node).position,
        [0.0, 1.1, -2.0],
    );
}

#[test]
fn a_fixture_sunk_in_a_ceiling_gets_its_lamp_below() {
    let folder = tempfile::tempdir().unwrap();
    let solid = |name, size: [f32; 3]| json!({ "name": name, "mesh": 0, "translation": [0, 3, 0], "scale": size });
    let parts = [solid("Ceiling", [10.0, 0.1, 10.0]), solid("Downlight", [0.2; 3])];
    let mut document = level::document(&level::write(folder.path(), 1.0, &parts));
    add_missing(&mut document, "downlight");
    assert_near(
        Pose::of(&document.stage, document.stage.lamps()[0].node).position,
        [0.0, 2.8, 0.0],
    );
}

#[test]
fn a_new_unit_keeps_every_lamp_on_its_surface_and_as_bright() {
    let folder = tempfile::tempdir().unwrap();
    let bulbs = [level::bulb("Own", [0.0, 300.0, 0.0])];
    let mut document = level::document(&level::write(folder.path(), 100.0, &bulbs));
    document.select([Item::Lamp(document.stage.lamps()[0].key.clone())]);
    document.brighten(14.0);
    add_missing(&mut document, "");
    let free = Lamp { position: [100.0, 50.0, 0.0], intensity: Some(1e6), ..Lamp::default() };
    document.add_lamps("", [free]);
    let before = lux_at(&document, [100.0, 0.0, 100.0]);
    document.set_unit_scale(document.rig().models[0].id, 0.01, &mut Picker::default());
    assert_eq!(document.rig().lights[2].position, [1.0, 0.5, 0.0]);
    assert!((lux_at(&document, [1.0, 0.0, 1.0]) / before - 1.0).abs() < 1e-3);
}

#[test]
fn a_lamp_that_becomes_a_sun_lights_its_target_as_before() {
    let (_folder, path) = level::plain();
    let mut document = level::document(&path);
    document.add_lamps("", [Lamp { position: [0.0, 2.0, 0.0], ..Lamp::default() }]);
    document.set_kind(Kind::Sun, |_, _| 2.0);
    assert!((lux_at(&document, [0.0; 3]) - 25.0).abs() < 0.01);
}

#[test]
fn senseless_edits_and_too_many_lamps_are_refused_by_name() {
    let (_folder, path) = level::plain();
    let mut document = level::document(&path);
    document.add_lamps("", [Lamp { radius: -1.0, ..Lamp::default() }]);
    assert!(document.refusal.take().unwrap().starts_with("radius is -1"));
    document.add_lamps("", vec![Lamp::default(); 5000]);
    assert!(document.refusal.take().unwrap().contains("at most 4096"));
    assert!(document.rig().lights.is_empty() && !document.can_undo());
}

#[test]
fn a_lamp_in_mid_orbit_is_pasted_and_ringed_where_it_shows() {
    let mut document = Document::default();
    let orbit = Some(Orbit { center: [0.0; 3], period: 4.0 });
    document.add_lamps("", [Lamp { position: [3.0, 0.0, 0.0], orbit, ..Lamp::default() }]);
    document.stage.pose(None, 1.0).unwrap();
    let middle = Vec3::new(1.0, 2.0, 5.0);
    document.paste("", &document.copy(), Some(middle));
    assert_near(document.selected_positions().next().unwrap(), middle);

    let (pattern, axis) = (Pattern::Ring, Axis::Y);
    let ring = Array { pattern, counts: [4, 1], steps: [0.0; 2], axis, radius: 1.0 };
    document.repeat_active_lamp(ring.lamps(&document.detached(document.active_lamp().unwrap())));
    assert_near(document.selected_positions().sum::<Vec3>() / 4.0, middle);
}

#[test]
fn a_surface_keeps_its_name_when_a_lamp_splits_the_one_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = level::write(folder.path(), 1.0, &[level::tower()]);
    let half_lit = Image::from_fn(2, 1, |x, _| [255 * x as u8; 4]);
    manylight_render::save_png(&half_lit, &folder.path().join("glow.png")).unwrap();
    let mut gltf: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    // Half of the lower cube's triangles glow.
    let uvs = [0.25f32, 0.75].map(|u| [u; 36]).into_iter().flatten().flat_map(f32::to_le_bytes);
    std::fs::write(folder.path().join("uvs.bin"), uvs.collect::<Vec<_>>()).unwrap();
    for (list, item) in [
        ("buffers", json!({ "uri": "uvs.bin", "byteLength": 288 })),
        ("bufferViews", json!({ "buffer": 1, "byteLength": 288 })),
        (
            "accessors",
            json!({ "bufferView": 1, "componentType": 5126, "count": 36, "type": "VEC2" }),
        ),
        ("materials", json!({ "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 } })),
    ] {
        gltf[list].as_array_mut().unwrap().push(item);
    }
    (gltf["textures"], gltf["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": "glow.png" }]));
    gltf["meshes"][2]["primitives"][0] =
        json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 2 }, "material": 2 });
    std::fs::write(&path, gltf.to_string()).unwrap();

    let mut document = level::document(&path);
    add_missing(&mut document, "tower");
    let (model, tower) = (&document.stage.models()[0], document.stage.scene.find("Tower").unwrap());
    let [dark, glowing, stone] = [0, 1, 2].map(|at| model.path_of_surface(tower, at).unwrap());
    assert!(dark == glowing && &*stone == "Tower/#Stone");
    document.select([Item::Object(model.id, glowing)]);
    document.hide();
    let surfaces = document.stage.scene.get::<Surfaces>(tower).unwrap();
    assert_eq!([0, 1, 2].map(|at| surfaces.0[at].visible), [false, false, true]);
}
