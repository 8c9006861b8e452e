//! Bad input is refused with its place.

use serde_json::{Value, json};

use crate::{
    Fault, Model,
    fixtures::{Gltf, png},
    gltf::container::Container,
    limits,
};

fn assert_refused(edit: impl FnOnce(&mut Gltf), message: &str) {
    let mut gltf = Gltf::square();
    edit(&mut gltf);
    let error = gltf.load().unwrap_err().to_string();
    assert!(error.starts_with("test.gltf: ") && error.contains(message), "{error}");
}

#[test]
fn a_senseless_value_is_refused_with_its_place() {
    for (place, value, message) in [
        ("/nodes/0/mesh", json!(4), "nodes[0]: meshes[4] does not exist"),
        ("/nodes/0/mesh", json!(-1), "nodes[0].mesh: -1 is not a whole number"),
        ("/nodes/0", json!({ "children": [0] }), "nodes[0] is its own ancestor"),
        ("/nodes/0", json!({ "scale": [1e39, 1, 1] }), "nodes[0].scale[0]: 1e39 is too large"),
        ("/accessors/0/count", json!(4e9), "accessors[0]: its 4000000000 elements end at"),
        ("/bufferViews/0/byteLength", json!(49), "bufferViews[0]: it ends at byte 49"),
        ("/buffers/0/byteLength", json!(49), "buffers[0]: it is cut short"),
        ("/asset/version", json!("1.0"), "asset.version: glTF \"1.0\" is not supported"),
    ] {
        assert_refused(|gltf| *gltf.0.pointer_mut(place).unwrap() = value, message);
    }
    assert_refused(|gltf| _ = gltf.add("extensionsRequired", "ACME_fog".into()), "ACME_fog");
}

#[test]
fn bad_vertex_data_is_refused() {
    for (last, message) in [(4, "4 is past the 4 vertices"), (u16::MAX, "primitive restart")] {
        let edit = |gltf: &mut Gltf| {
            gltf.primitive()["indices"] = gltf.accessor(&[0, 1, last], "SCALAR", 5123).into();
        };
        assert_refused(edit, message);
    }
    let edit = |gltf: &mut Gltf| {
        let positions = gltf.accessor(&[[f32::NAN; 3]; 4], "VEC3", 5126);
        gltf.primitive()["attributes"]["POSITION"] = positions.into();
    };
    assert_refused(edit, "meshes[0].primitives[0]: POSITION: accessors[3]: element 0 holds NaN");
}

#[test]
fn only_relative_paths_to_regular_files_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let absolute = folder.path().join("square.bin");
    std::fs::write(&absolute, [0; 48]).unwrap();
    let absolute = absolute.to_str().unwrap();
    for uri in [absolute, &format!("file://{absolute}"), "C:\\square.bin", "%2Fsquare.bin"] {
        assert_refused(|gltf| gltf.0["buffers"][0]["uri"] = uri.into(), "not a relative path");
    }
    assert_refused(|gltf| gltf.0["buffers"][0]["uri"] = ".".into(), "not a regular file");
}

#[test]
fn every_truncation_of_a_glb_is_refused() {
    let json = Gltf::square().0.to_string();
    let glb = Container { json: json.as_bytes(), binary: Some(&[0; 8]) }.to_glb().unwrap();
    assert!(Model::from_bytes("test.glb", &glb).is_ok());
    assert!((0..glb.len()).all(|length| Model::from_bytes("test.glb", &glb[..length]).is_err()));
}

#[test]
fn an_image_larger_than_its_bytes_or_the_limit_is_refused() {
    for (side, message) in [(16_000u16, "cannot hold an image"), (20_000, "limit of 16384")] {
        let mut jpeg = Vec::new();
        let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
        encoder.encode(&[0; 3], 1, 1, image::ExtendedColorType::Rgb8).unwrap();
        let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
        jpeg[frame + 5..frame + 9].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
        let edit = |gltf: &mut Gltf| {
            let view = gltf.view(&jpeg);
            gltf.paint(json!({ "bufferView": view }));
        };
        assert_refused(edit, message);
    }
    let edit = |gltf: &mut Gltf| {
        let view = gltf.view(&png([0; 4])[..45]);
        gltf.paint(json!({ "bufferView": view }));
    };
    assert_refused(edit, "images[0]");
}

#[test]
fn counts_past_a_limit_are_refused_before_any_data_is_read() {
    let exceeded = |edit: &dyn Fn(&mut Value)| {
        let mut gltf = Gltf::square();
        gltf.bulbs(&[]);
        gltf.0["buffers"][0]["uri"] = "missing.bin".into();
        edit(&mut gltf.0);
        match gltf.load().unwrap_err().fault {
            Fault::TooLarge { what, .. } => what,
            other => panic!("{other}"),
        }
    };
    let triangles = exceeded(&|json| json["accessors"][2]["count"] = json!(3e9));
    let instances = exceeded(&|json| {
        json["accessors"][1]["count"] = limits::NODES.most.into();
        json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"] = 1.into();
    });
    let depth = exceeded(&|json| {
        let chain = (1..=limits::DEPTH.most).map(|child| json!({ "children": [child] }));
        json["nodes"] = chain.chain([json!({})]).collect();
    });
    let lights = exceeded(&|json| {
        let lamp = json!({ "extensions": { "KHR_lights_punctual": { "light": 0 } } });
        json["nodes"] = vec![lamp; limits::LIGHTS.most as usize + 1].into();
        json["scenes"][0]["nodes"] = (0..=limits::LIGHTS.most).collect();
    });
    let expected = [limits::TRIANGLES, limits::NODES, limits::DEPTH, limits::LIGHTS];
    assert_eq!([triangles, instances, depth, lights], expected.map(|limit| limit.what));
}

#[test]
fn a_small_file_cannot_ask_for_gigabytes_by_repeating_itself() {
    let edit = |gltf: &mut Gltf| {
        let zeros = json!({ "count": 65_535, "type": "VEC3", "componentType": 5126 });
        let shape = json!({ "POSITION": gltf.add("accessors", zeros) });
        *gltf.primitive() = json!({ "attributes": shape, "targets": vec![&shape; 5000] });
    };
    assert_refused(edit, "meshes: 1310962140 bytes of decoded data are more than the limit");
}
