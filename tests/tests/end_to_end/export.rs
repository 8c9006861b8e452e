//! `export`, as a user runs it, and the picture that comes back.

use std::{
    fs,
    path::{Path, PathBuf},
};

use manylight_assets::Stage;
use tempfile::TempDir;

use crate::support::*;

const ADDITIONS: &str = r#"
[[lights]]
name = "Candle"
position = [0.5, 1.2, 1]
kelvin = 1900
intensity = 5
bulb = 0.05
[[lights]]
name = "Spot"
kind = "spot"
position = [-1, 2, 1]
direction = [0.5, -1, -0.5]
color = [0.2, 0.5, 1]
[[props]]
shape = "sphere"
position = [0, 0.5, 0.5]
size = [0.5, 0.5, 0.5]
"#;

/// A rig that `export` made, with `more` typed at its end.
fn rig(more: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let rig = folder.path().join("level.rig.toml");
    assert!(manylight(&[&"export", &fault_scene("alpha-mask"), &"--out", &rig]).status.success());
    fs::write(&rig, fs::read_to_string(&rig).unwrap() + more).unwrap();
    (folder, rig)
}

fn picture(file: &Path) -> Vec<f32> {
    let mut stage = Stage::open(Some(file)).unwrap();
    let viewpoint = stage.viewpoint(None, 16.0 / 9.0).unwrap();
    measure(&mut stage.scene, &viewpoint, &stage.settings)
}

#[test]
fn an_export_for_any_importer_comes_back_as_the_same_picture() {
    let (folder, rig) = rig(ADDITIONS);
    let (before, out) = (picture(&rig), folder.path().join("out.glb"));
    assert!(differing(&before, &picture(&fault_scene("alpha-mask")), 0.01) > 1000);
    for preset in ["gltf", "blender", "godot", "bevy"] {
        let output = manylight(&[&"export", &rig, &"--out", &out, &format!("--for={preset}")]);
        assert!(String::from_utf8_lossy(&output.stdout).contains("bulb: \"Candle\""), "{output:?}");
        assert_eq!(differing(&before, &picture(&out), 0.01), 0, "{preset}");
    }
}

#[test]
fn with_no_destination_it_repeats_the_rigs_last_export() {
    let (folder, rig) =
        rig("[export]\npath = 'lights.gltf'\npreset = 'bevy'\nlights_only = true\n");
    let output = manylight(&[&"export", &rig, &"--exposure=-2"]);
    assert!(String::from_utf8_lossy(&output.stdout).contains("Exposure to EV100 -2"), "{output:?}");
    let lights = Stage::open(Some(&folder.path().join("lights.gltf"))).unwrap();
    assert_eq!((lights.scene.triangle_count(), lights.lamps().len()), (0, 1));
    assert_fails(manylight(&[&"export"]), 1, &["--out"]);
    assert_fails(manylight(&[&"export", &"--out=level.fbx"]), 2, &[".glb"]);
}

#[test]
fn an_input_or_a_rig_is_replaced_only_when_asked() {
    let (folder, rig) = rig(ADDITIONS);
    let model = folder.path().join("model.glb");
    assert!(manylight(&[&"export", &rig, &"--out", &model]).status.success());
    for out in [&model, &rig] {
        let before = fs::read(out).unwrap();
        assert_fails(manylight(&[&"export", &model, &"--out", out]), 1, &["--overwrite"]);
        assert_eq!(fs::read(out).unwrap(), before);
        assert!(manylight(&[&"export", &model, &"--out", out, &"--overwrite"]).status.success());
        assert_eq!(Stage::open(Some(out)).unwrap().lamps().len(), 3);
    }
}
