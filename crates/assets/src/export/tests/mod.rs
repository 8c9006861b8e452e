mod files;
mod round_trip;

use std::{fs, path::PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::{
    fixtures::{Gltf, png},
    gltf::container::Container,
    rig::Preset,
};

const LAMPS: &str = r#"
[settings]
exposure = 3
ambient = { lux = 2, sky = [0.5, 0.5, 1] }
[[views]]
name = "Door"
position = [0, 1, 4]
[[lights]]
name = 'Candle "1"'
group = "Table"
position = [1, 2, 3]
kelvin = 1900
radius = 0.05
bulb = 0.1
flicker = { amount = 0.5, speed = 3 }
orbit = { center = [1, 0, 0], period = 4 }
[[lights]]
name = "Spot"
kind = "spot"
direction = [1, -1, 0]
roll = 30
inner = 90
outer = 90
color = [1, 0.25, 0.5]
range = "unlimited"
shadows = false
falloff = { classic = { a0 = 1, a1 = 0.5, a2 = 0.25 } }
cone = { classic = { floor = 0.5, falloff = 2 } }
profile = "lamp.ies"
projects = "maps/wall 1.png"
[[lights]]
name = "Sconce"
fixture = { object = "Square" }
position = [0.5, 0.5, 0.25]
hidden = true
[[lights]]
name = "Sun"
kind = "sun"
intensity = 1000
radius = 0.5
[[props]]
name = "Crate"
position = [2, 0, 0]
rotation = [0, 30, 0]
texture = "maps/wall 1.png"
repeat = 2
shadows = false
"#;

/// A folder with `level.gltf`, whose buffer and image are files beside it, and rigs for it.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let (project, mut gltf) = (Self(tempfile::tempdir().unwrap()), Gltf::square());
        fs::create_dir(project.path("maps")).unwrap();
        fs::write(project.path("maps/wall 1.png"), png([9, 99, 199, 255])).unwrap();
        fs::write(project.path("level.bin"), bytemuck::bytes_of(&crate::fixtures::SQUARE)).unwrap();
        let ies = "TILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n1 1 0\n0 90\n0\n300 100";
        fs::write(project.path("lamp.ies"), ies).unwrap();
        gltf.0["buffers"][0]["uri"] = "level.bin".into();
        gltf.paint(json!({ "uri": "maps\\wall 1.png" }));
        gltf.bulbs(&["Left", "Right"]);
        gltf.0["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
        gltf.0["nodes"][0]["extras"] = json!({ "author": "Ana" });
        gltf.0["asset"]["extensions"]["ACME_licence"] = json!({ "nodes": [2], "empty": {} });
        fs::write(project.path("level.gltf"), gltf.0.to_string()).unwrap();
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A rig of the level, whose table goes on with `rest`.
    fn stage(&self, rest: &str) -> Stage {
        let text = format!("version = 1\n[[models]]\npath = 'level.gltf'\n{rest}");
        fs::write(self.path("level.rig.toml"), text).unwrap();
        self.open("level.rig.toml")
    }

    fn open(&self, name: &str) -> Stage {
        Stage::open(Some(&self.path(name))).unwrap()
    }

    fn target(&self, name: &str) -> ExportTarget {
        ExportTarget { path: self.path(name), ..ExportTarget::default() }
    }

    fn json(&self, name: &str) -> Value {
        Container::split(&fs::read(self.path(name)).unwrap()).unwrap().parse().unwrap()
    }

    /// The glTF light of the node with this name.
    fn light(&self, file: &str, name: &str) -> Value {
        let json = self.json(file);
        let node = document::items(&json["nodes"]).iter().find(|node| node["name"] == name);
        let index = document::whole(&node.unwrap()["extensions"]["KHR_lights_punctual"]["light"]);
        json["extensions"]["KHR_lights_punctual"]["lights"][index.unwrap()].clone()
    }
}

fn write(stage: &Stage, target: &ExportTarget) -> Result<ExportReport, ExportError> {
    export(stage.rig(), stage.library(), target, Overwrite::NotInputs)
}

/// An export that uses all that Manylight keeps in extras.
pub fn with_every_extra() -> Gltf {
    let (project, elsewhere) = (Project::new(), Project(tempfile::tempdir().unwrap()));
    let target = ExportTarget { preset: Preset::Blender, ..elsewhere.target("out.gltf") };
    write(&project.stage(LAMPS), &target).unwrap();
    Gltf(elsewhere.json("out.gltf"))
}

fn assert_near(found: &Value, expected: f32) {
    let found = found.as_f64().unwrap() as f32;
    assert!((found - expected).abs() <= 1e-4 * expected.abs(), "{found} is not {expected}");
}

#[test]
fn each_preset_allows_for_its_importer() {
    let project = Project::new();
    let stage = project.stage(
        "[settings]\nexposure = 3\n[[lights]]\nname = 'Spot'\nkind = 'spot'\nintensity = 96\n\
         color = [1, 0.5, 0]\nrange = 10\ninner = 0\n[[lights]]\nname = 'Far'\nrange = 'unlimited'",
    );
    let lights = |preset| {
        write(&stage, &ExportTarget { preset, ..project.target("out.glb") }).unwrap();
        ["Spot", "Far"].map(|name| project.light("out.glb", name))
    };
    let [spot, far] = lights(Preset::Gltf);
    assert_eq!((&spot["intensity"], &spot["color"]), (&json!(96.0), &json!([1.0, 0.5, 0.0])));
    assert_eq!((&spot["spot"]["innerConeAngle"], &far["range"]), (&json!(0.0), &Value::Null));
    // White is 9.6 cd/m² at this exposure.
    assert_near(&lights(Preset::Blender)[0]["intensity"], 10.0 * 683.0);
    assert_near(&lights(Preset::Godot)[0]["intensity"], 10.0 / std::f32::consts::PI);
    let [spot, far] = lights(Preset::Bevy);
    assert_near(&spot["intensity"], 96.0);
    assert_near(&spot["color"][1], 0.735_357);
    assert_near(&spot["range"], 10.905);
    assert!(far["range"].as_f64().unwrap() > 4.0);
}

#[test]
fn a_rig_with_no_exposure_gets_one_from_the_light_on_its_surfaces() {
    let project = Project::new();
    let stage = project.stage(
        "lights.Left.enabled = false\nlights.Right.enabled = false\n\
         [[lights]]\nname = 'Sun'\nkind = 'sun'\ndirection = [0, 0, -1]\nintensity = 50000",
    );
    write(&stage, &ExportTarget { preset: Preset::Godot, ..project.target("out.glb") }).unwrap();
    assert_near(&project.light("out.glb", "Sun")["intensity"], 0.8);
}

#[test]
fn colours_and_cones_stay_within_what_gltf_allows() {
    let project = Project::new();
    write(&project.stage(LAMPS), &project.target("out.glb")).unwrap();
    assert_eq!(project.light("out.glb", "Candle \"1\"")["color"][0], 1.0);
    let cone = &project.light("out.glb", "Spot")["spot"];
    let [inner, outer] =
        ["innerConeAngle", "outerConeAngle"].map(|key| cone[key].as_f64().unwrap());
    assert!(inner < outer && outer <= std::f64::consts::FRAC_PI_2, "{cone}");
}

#[test]
fn each_lamp_that_loses_something_is_named() {
    let project = Project::new();
    let stage = project.stage(&format!("lights.Left.enabled = false\n{LAMPS}"));
    let report = write(&stage, &project.target("out.glb")).unwrap();
    assert_eq!((report.lights, project.open("out.glb").lamps().len()), (5, 5));
    for (loss, lamp) in
        [("profile", "Spot"), ("falloff", "Spot"), ("orbit", "Candle"), ("switched off", "Left")]
    {
        let named = report.notes.iter().any(|note| note.contains(loss) && note.contains(lamp));
        assert!(named, "{loss} of {lamp} is not in {:?}", report.notes);
    }
}
