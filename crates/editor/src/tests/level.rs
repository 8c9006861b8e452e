//! A small level: a floor, a crate, two glowing lanterns and a camera, in any unit.

use std::path::{Path, PathBuf};

use manylight_assets::Stage;
use manylight_core::{Mesh, facing};
use serde_json::{Value, json};

use crate::document::Document;

/// A downlight of 300 cd.
pub const IES: &str =
    "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 1 1 2 0 0 0\n1 1 10\n0 45 90\n0\n300 200 0\n";

/// Writes `level.gltf` with `units` to the metre, and with these nodes besides its own.
pub fn write(folder: &Path, units: f32, more: &[Value]) -> PathBuf {
    let cube = Mesh::cuboid([1.0; 3]);
    let corners = [0.0, 1.0].into_iter().flat_map(|lift| {
        let corners = cube.indices.iter().map(|corner| cube.positions[*corner as usize]);
        corners.flat_map(move |[x, y, z]| [x, y + lift, z])
    });
    let bytes: Vec<u8> = corners.flat_map(f32::to_le_bytes).collect();
    std::fs::write(folder.join("cube.bin"), &bytes).unwrap();
    let scaled = |metres: [f32; 3]| metres.map(|length| length * units);
    let solid = |name, mesh, place, size| json!({ "name": name, "mesh": mesh, "translation": scaled(place), "scale": scaled(size) });
    let eye = [0.0, 7.0, 9.0];
    let rotation = facing(-glam::Vec3::from(eye)).to_array();
    let mut nodes = vec![
        solid("Floor", 0, [0.0, -0.1, 0.0], [10.0, 0.2, 10.0]),
        solid("Crate", 0, [0.0, 0.5, -2.0], [1.0; 3]),
        solid("Lantern", 1, [-3.0, 2.0, -4.0], [0.3; 3]),
        solid("Lantern", 1, [3.0, 2.0, -4.0], [0.3; 3]),
        json!({ "name": "Eye", "camera": 0, "translation": scaled(eye), "rotation": rotation }),
    ];
    nodes.extend_from_slice(more);
    let mesh = |material| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": material }] });
    let storeys = [0, 1].map(|at| json!({ "attributes": { "POSITION": at }, "material": 0 }));
    let cube_at = |offset| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 36, "type": "VEC3" });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "point", "intensity": 40 }] } },
        "scenes": [{ "nodes": (0..nodes.len()).collect::<Vec<_>>() }],
        "nodes": nodes,
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 1.0, "znear": 0.1 } }],
        "meshes": [mesh(0), mesh(1), { "primitives": storeys }],
        "materials": [
            { "name": "Stone", "pbrMetallicRoughness": { "metallicFactor": 0 } },
            { "name": "Glass", "emissiveFactor": [1, 0.5, 0.2] },
        ],
        "accessors": [cube_at(0), cube_at(bytes.len() / 2)],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "cube.bin", "byteLength": bytes.len() }],
    });
    let path = folder.join("level.gltf");
    std::fs::write(&path, gltf.to_string()).unwrap();
    path
}

/// A node with a light of the model's own.
pub fn bulb(name: &str, place: [f32; 3]) -> Value {
    json!({ "name": name, "translation": place, "extensions": { "KHR_lights_punctual": { "light": 0 } } })
}

/// One node with two surfaces of stone: a cube on the floor, and another on top of it.
pub fn tower() -> Value {
    json!({ "name": "Tower", "mesh": 2, "translation": [2, 0.5, 1] })
}

/// The level in metres, in a folder of its own.
pub fn plain() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), 1.0, &[]);
    (folder, path)
}

pub fn document(path: &Path) -> Document {
    Document::new(Stage::open(Some(path)).unwrap(), None)
}
