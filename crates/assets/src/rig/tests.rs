use std::{fs, path::Path};

use manylight_core::{Falloff, Shading};

use super::*;

const STUDY: &str = r#"# The study, by night.
version = 1

[settings]
exposure = 4.5 # Darker than the meter says.
ambient = { lux = 2, sky = [0.5, 0.6, 1] }

[[models]]
path = "models/study.glb"
scale = 0.01

[models.lights."Desk/Lamp#2"]
intensity = 12

[models.materials.Oak]
shading = "phong"

# Keep this one warm.
[[lights]]
name = "Candle"
position = [0.1, 0.8, 2]
kelvin = 1900
range = "unlimited"
falloff = { classic = { a0 = 1, a1 = 0, a2 = 0.5 } }
"#;

fn parse(text: &str) -> Result<Rig, RigError> {
    Rig::parse(text, Path::new("/home/study.rig.toml"))
}

fn text_of(rig: &Rig, earlier: &str) -> String {
    rig.to_text(Path::new("/home/study.rig.toml"), earlier).unwrap()
}

#[test]
fn a_typed_rig_reads_and_survives_a_save_with_its_comments() {
    let rig = parse(STUDY).unwrap();
    assert_eq!(rig.models[0].path, std::path::absolute("/home/models/study.glb").unwrap());
    assert_eq!(rig.models[0].materials["Oak"].shading, Some(Shading::Phong));
    assert_eq!(rig.lights[0].falloff, Falloff::Classic { a0: 1.0, a1: 0.0, a2: 0.5 });
    let saved = text_of(&rig, STUDY);
    for kept in [
        "# The study, by night.\nversion = 1\n",
        "exposure = 4.5 # Darker",
        "# Keep this one warm.\n[[lights]]",
        "path = \"models/study.glb\"",
        "position = [0.1, 0.8, 2.0]",
        "[models.lights.\"Desk/Lamp#2\"]\nintensity = 12.0\n\n",
    ] {
        assert!(saved.contains(kept), "{kept} is not in {saved}");
    }
    assert_eq!(parse(&saved).unwrap(), rig);
    assert_eq!(text_of(&rig, &saved), saved);
}

#[test]
fn every_key_of_version_1_reads_and_is_saved_unchanged() {
    let text = include_str!("version-1.rig.toml").replace('\r', "");
    assert_eq!(text_of(&parse(&text).unwrap(), &text), text);
}

#[test]
fn a_rig_saved_on_windows_reads_the_same() {
    let windows =
        STUDY.replace('\n', "\r\n").replace("\"models/study.glb\"", r"'models\study.glb'");
    assert_eq!(parse(&format!("\u{feff}{windows}")).unwrap(), parse(STUDY).unwrap());
}

#[test]
fn faults_give_their_line_and_name() {
    for (from, to, line, named) in [
        ("kelvin", "kelvn", 22, "kelvn"),
        ("1900", "19", 22, "kelvin is 19"),
        ("a1 = 0", "a1 = -1", 24, "a1 is -1"),
        ("\"unlimited\"", "\"far\"", 23, "range must be"),
        ("intensity = 12", "intensity = nan", 13, "intensity is NaN"),
        ("scale = 0.01", "scale = 0", 10, "scale is 0"),
        ("\"phong\"", "\"blinn\"", 16, "blinn"),
        ("kelvin = 1900", "color = [255, 200, 100]", 22, "white is 1, not 255"),
        ("1900", "'1900 K'", 22, "found string \"1900 K\", expected a number"),
        ("[[lights]]", "[lights]", 19, "two brackets"),
        ("{ lux = 2, sky = [0.5, 0.6, 1] }", "0.5", 6, "found `0.5`, expected a table"),
        ("{ classic = { a0 = 1, a1 = 0, a2 = 0.5 } }", "'classic'", 24, "{ classic = {"),
        ("models/study", r"models\study", 9, "write / for"),
        ("\"Desk/Lamp#2\"", "Desk/Lamp", 12, "needs quotes"),
        ("lux = 2", "lumens = 2", 6, "lumens"),
        ("version = 1", "", 1, "version = 1"),
        ("[0.1, 0.8, 2]", "[0.1, 0.8]", 21, "length 2"),
        ("[0.1, 0.8, 2]", "[0,1, 0,8, 2]", 21, "length 5"),
    ] {
        let message = parse(&STUDY.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(&format!("line {line}:")) && message.contains(named), "{message}");
    }
}

#[test]
fn a_newer_version_is_refused_before_its_keys_are_judged() {
    let error = parse("version = 7\nportals = 3").unwrap_err();
    assert!(matches!(error, RigError::Newer { version: 7, .. }));
}

#[test]
fn a_block_pasted_by_hand_gets_an_id_of_its_own() {
    let rig = parse("version = 1\n[[lights]]\nid = 5\n[[lights]]\nid = 5\n[[lights]]").unwrap();
    let ids: HashSet<u32> = rig.lights.iter().map(|lamp| lamp.id).collect();
    assert!(rig.lights[0].id == 5 && ids.len() == 3 && !ids.contains(&0));
}

#[test]
fn taking_a_flicker_off_a_models_light_is_saved() {
    let flame = Lamp { flicker: Some(Flicker { amount: 0.5, speed: 2.0 }), ..Lamp::default() };
    let mut rig = parse(STUDY).unwrap();
    let steady = LampChanges::between(&flame, &Lamp::default());
    rig.models[0].lights.insert("Flame".into(), steady.into());
    rig.lights.push(Lamp { id: 7, ..flame }.into());
    assert_eq!(parse(&text_of(&rig, "")).unwrap(), rig);
}

#[test]
fn too_many_models_are_refused_before_any_is_read() {
    let text = format!("version = 1\n{}", "[[models]]\npath = 'a.glb'\n".repeat(257));
    assert!(parse(&text).unwrap_err().to_string().contains("at most 256"));
}

#[test]
fn names_stay_text() {
    let mut rig = parse(STUDY).unwrap();
    Arc::make_mut(&mut rig.lights[0]).name = "\"\n[[lights]]\n# '''\\ \u{7} é".into();
    assert_eq!(parse(&text_of(&rig, STUDY)).unwrap(), rig);
}

#[test]
fn a_failed_save_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("study.rig.toml");
    fs::write(&path, STUDY).unwrap();
    let mut rig = Rig::load(&path).unwrap();
    rig.settings.exposure = Some(f32::NAN);
    assert!(matches!(rig.save(&path), Err(RigError::Unwritable { .. })));
    assert_eq!(fs::read_to_string(&path).unwrap(), STUDY);
}

#[test]
fn direction_and_roll_hold_any_rotation() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut angle = || random.i32(-4..=4) as f32 * std::f32::consts::FRAC_PI_4;
        let rotation = glam::Quat::from_euler(glam::EulerRot::XYZ, angle(), angle(), angle());
        let mut lamp = Lamp::default();
        lamp.set_rotation(rotation);
        assert!(lamp.rotation().angle_between(rotation) < 2e-3, "{rotation}");
    }
}

#[test]
fn a_damaged_rig_is_refused_or_else_round_trips() {
    let mut random = fastrand::Rng::with_seed(2);
    let pieces = ["", "-", "9e37", "inf", "\"", "[", "}", "\n", "=", ".", "é", "0", ",", "#"];
    let mut accepted = 0;
    for _ in 0..3000 {
        let start = random.usize(..STUDY.len());
        let end = (start + random.usize(..4)).min(STUDY.len());
        let text = [&STUDY[..start], pieces[random.usize(..pieces.len())], &STUDY[end..]].concat();
        if let Ok(rig) = parse(&text) {
            accepted += 1;
            assert_eq!(parse(&text_of(&rig, &text)).unwrap(), rig, "{text}");
        }
    }
    assert!(accepted > 100);
}
