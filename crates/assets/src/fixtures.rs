//! Small glTF files for tests.

use bytemuck::Pod;
use manylight_core::Image;
use serde_json::{Value, json};

use crate::{LoadError, Model, files, images};

/// The corners of the unit square in XY, in the order of a strip.
pub const SQUARE: [[f32; 3]; 4] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];

/// A generator for each round of a property test. `MANYLIGHT_FUZZ_ROUNDS` asks for more.
pub fn seeds(rounds: u64) -> impl Iterator<Item = fastrand::Rng> {
    let asked = std::env::var("MANYLIGHT_FUZZ_ROUNDS").map(|asked| asked.parse().unwrap());
    (0..asked.unwrap_or(rounds)).map(fastrand::Rng::with_seed)
}

pub fn png(color: [u8; 4]) -> Vec<u8> {
    images::encode_png(&Image::from_fn(2, 2, |_, _| color)).unwrap()
}

/// A file whose every view has a buffer of its own, as a data URI.
#[derive(Clone)]
pub struct Gltf(pub Value);

impl Gltf {
    /// One node, `Square`, that shows two indexed triangles with UV coordinates.
    pub fn square() -> Self {
        let mut gltf = Self(json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "Square", "mesh": 0 }],
            "materials": [{ "name": "Paint" }],
        }));
        let attributes = json!({
            "POSITION": gltf.accessor(&SQUARE, "VEC3", 5126),
            "TEXCOORD_0": gltf.accessor(&SQUARE.map(|[x, y, _]| [x, 1.0 - y]), "VEC2", 5126),
        });
        let indices = gltf.accessor(&[0u16, 1, 2, 2, 1, 3], "SCALAR", 5123);
        let primitive = json!({ "attributes": attributes, "indices": indices, "material": 0 });
        gltf.add("meshes", json!({ "primitives": [primitive] }));
        gltf
    }

    pub fn add(&mut self, list: &str, value: Value) -> usize {
        let mut values = self.0[list].as_array().cloned().unwrap_or_default();
        values.push(value);
        let index = values.len() - 1;
        self.0[list] = values.into();
        index
    }

    pub fn buffer(&mut self, bytes: &[u8]) -> usize {
        let uri = files::data_uri("application/octet-stream", bytes);
        self.add("buffers", json!({ "uri": uri, "byteLength": bytes.len() }))
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let buffer = self.buffer(bytes);
        self.add("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
    }

    pub fn accessor<T: Pod>(&mut self, values: &[T], kind: &str, component: u32) -> usize {
        let (view, count) = (self.view(bytemuck::cast_slice(values)), values.len());
        let accessor =
            json!({ "bufferView": view, "count": count, "type": kind, "componentType": component });
        self.add("accessors", accessor)
    }

    /// Gives the square's material this image as its colour.
    pub fn paint(&mut self, image: Value) {
        let source = self.add("images", image);
        let index = self.add("textures", json!({ "source": source }));
        self.0["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = index.into();
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    /// Adds a node to the scene.
    pub fn root(&mut self, node: Value) -> usize {
        let index = self.add("nodes", node);
        self.0["scenes"][0]["nodes"].as_array_mut().unwrap().push(index.into());
        index
    }

    /// Adds nodes of these names that share one point light of 65 cd.
    pub fn bulbs(&mut self, names: &[&str]) {
        let light = json!({ "type": "point", "intensity": 65, "range": 5, "extras": { "id": 7 } });
        self.0["extensions"]["KHR_lights_punctual"]["lights"] = json!([light]);
        self.add("extensionsUsed", "KHR_lights_punctual".into());
        for name in names {
            let light = json!({ "KHR_lights_punctual": { "light": 0 } });
            self.root(json!({ "name": name, "translation": [0, 0, 1], "extensions": light }));
        }
    }

    pub fn load(&self) -> Result<Model, LoadError> {
        Model::from_bytes("test.gltf", self.0.to_string().as_bytes())
    }
}
