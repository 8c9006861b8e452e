//! A damaged file is refused, or else gives a sound model that can be exported and read again.

use std::{fs, panic};

use fastrand::Rng;
use serde_json::{Value, json};

use super::features::samples;
use crate::{
    Model, Overwrite, Stage, export,
    files::{self, Uri},
    fixtures::seeds,
    rig::{ExportTarget, Preset},
};

fn damage(value: &mut Value, random: &mut Rng) {
    let whole = random.u8(..12) == 0;
    match value {
        Value::Object(fields) if !fields.is_empty() && !whole => {
            let place = random.usize(..fields.len());
            damage(fields.values_mut().nth(place).unwrap(), random);
        }
        Value::Array(list) if !list.is_empty() && !whole => {
            let place = random.usize(..list.len());
            damage(&mut list[place], random);
        }
        Value::String(uri) if uri.starts_with("data:") => {
            let Ok(mut bytes) = Uri::parse(uri, "".as_ref()).and_then(|uri| uri.read()) else {
                return;
            };
            for _ in 0..random.usize(1..4) {
                let place = random.usize(..bytes.len());
                bytes[place] = [0, 0x7f, 0xff, random.u8(..)][random.usize(..4)];
            }
            *uri = files::data_uri("application/octet-stream", &bytes);
        }
        Value::Number(_) if !whole => {
            let numbers = [random.u8(..7).into(), 5120.0 + f64::from(random.u8(..7))];
            let extremes = [-1.0, 0.5, 65_535.0, 4_294_967_295.0, 3e38, 1e-44];
            let choices = if random.bool() { &numbers[..] } else { &extremes };
            *value = json!(choices[random.usize(..choices.len())]);
        }
        _ => {
            let others = json!([null, [], {}, [0], true, "", "SCALAR", "VEC4", "MAT4", "weights"]);
            *value = others[random.usize(..10)].clone();
        }
    }
}

fn assert_sound(model: &Model) {
    for mesh in model.nodes.iter().flat_map(|node| &node.surfaces).map(|surface| &surface.mesh) {
        let count = mesh.positions.len();
        assert!(mesh.triangle_count() > 0 && mesh.indices.iter().all(|i| (*i as usize) < count));
        assert!(mesh.positions.as_flattened().iter().all(|number| number.is_finite()));
        let lengths =
            [mesh.normals.len(), mesh.tangents.len(), mesh.uvs[0].len(), mesh.joints.len()];
        assert!(lengths.iter().all(|length| [0, count].contains(length)));
    }
}

#[test]
fn damage_never_gives_a_panic_or_an_unsound_model() {
    let (mut samples, folder) = (samples(), tempfile::tempdir().unwrap());
    samples.iter_mut().step_by(2).for_each(|gltf| gltf.bulbs(&["Bulb"]));
    samples.push(crate::export::tests::with_every_extra());
    let (input, output) = (folder.path().join("in.gltf"), folder.path().join("out.glb"));
    let target = ExportTarget { path: output, preset: Preset::Bevy, lights_only: false };
    for (round, mut random) in seeds(1500).enumerate() {
        let mut gltf = samples[random.usize(..samples.len())].clone();
        for _ in 0..random.usize(1..4) {
            damage(&mut gltf.0, &mut random);
        }
        let outcome = panic::catch_unwind(|| {
            let Ok(model) = gltf.load() else { return };
            assert_sound(&model);
            fs::write(&input, gltf.0.to_string()).unwrap();
            let mut stage = Stage::open(Some(&input)).unwrap();
            for clip in &model.animations {
                stage.pose(Some(&clip.name), 0.5).unwrap();
            }
            // Each export waits for the disk.
            if round % 8 == 0
                && export(stage.rig(), stage.library(), &target, Overwrite::NotInputs).is_ok()
            {
                let again = Stage::open(Some(&target.path)).unwrap();
                assert_eq!(again.scene.triangle_count(), stage.scene.triangle_count());
                assert_eq!(again.lamps().len(), stage.lamps().len());
            }
        });
        assert!(outcome.is_ok(), "round {round}: {}", gltf.0);
    }
}
