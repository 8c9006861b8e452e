//! Each part of glTF gives the value that its specification does.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use image::{ExtendedColorType, codecs::webp::WebPEncoder};
use manylight_core::{Camera, Filter, Material, Mesh, Wrap};
use manylight_scene::Scene;
use serde_json::{Value, json};

use crate::fixtures::{Gltf, SQUARE, png};

fn mesh(gltf: &Gltf) -> Mesh {
    Mesh::clone(&gltf.load().unwrap().nodes[0].surfaces[0].mesh)
}

fn material(gltf: &Gltf) -> Material {
    Material::clone(&gltf.load().unwrap().nodes[0].surfaces[0].material)
}

fn with_image(mut gltf: Gltf, bytes: &[u8], extension: Option<&str>) -> Gltf {
    let view = gltf.view(bytes);
    gltf.paint(json!({ "bufferView": view }));
    if let Some(extension) = extension {
        gltf.0["textures"][0] = json!({ "extensions": { extension: { "source": 0 } } });
        gltf.add("extensionsRequired", extension.into());
    }
    gltf
}

fn sparse() -> Gltf {
    let mut gltf = Gltf::square();
    let (indices, values) = (gltf.view(&[3]), gltf.view(bytemuck::cast_slice(&[2f32, 3.0, 4.0])));
    gltf.0["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": indices, "componentType": 5121 },
        "values": { "bufferView": values },
    });
    gltf
}

fn meshopt() -> Gltf {
    let (mut gltf, packed) = (Gltf::square(), meshopt::encode_vertex_buffer(&SQUARE).unwrap());
    gltf.0["buffers"][0] = json!({ "byteLength": 48 });
    gltf.0["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = json!({
        "buffer": gltf.buffer(&packed),
        "byteLength": packed.len(),
        "byteStride": 12,
        "count": 4,
        "mode": "ATTRIBUTES",
    });
    gltf
}

fn draco() -> Gltf {
    let mut gltf = Gltf::square();
    let view = gltf.view(include_bytes!("../../../fixtures/square.drc"));
    let draco = json!({ "bufferView": view, "attributes": { "POSITION": 0 } });
    gltf.0["accessors"][0]["bufferView"] = Value::Null;
    gltf.primitive()["attributes"] = json!({ "POSITION": 0 });
    gltf.primitive()["extensions"]["KHR_draco_mesh_compression"] = draco;
    gltf
}

fn ktx2() -> Gltf {
    let bytes = include_bytes!("../../../fixtures/orange.ktx2");
    with_image(Gltf::square(), bytes, Some("KHR_texture_basisu"))
}

fn webp() -> Gltf {
    let mut bytes = Vec::new();
    let encoder = WebPEncoder::new_lossless(&mut bytes);
    encoder.encode(&[255, 128, 0], 1, 1, ExtendedColorType::Rgb8).unwrap();
    with_image(Gltf::square(), &bytes, Some("EXT_texture_webp"))
}

fn instanced() -> Gltf {
    let mut gltf = Gltf::square();
    let places = gltf.accessor(&SQUARE, "VEC3", 5126);
    let instancing = json!({ "attributes": { "TRANSLATION": places } });
    gltf.0["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"] = instancing;
    gltf
}

/// A morph target lifts the square along Z, and an animated joint takes it along X.
fn deformed() -> Gltf {
    let mut gltf = Gltf::square();
    let joint = gltf.root(json!({ "name": "Joint" }));
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.accessor(&[[0u8; 4]; 4], "VEC4", 5121).into();
    let weights = gltf.accessor(&[[1f32, 0.0, 0.0, 0.0]; 4], "VEC4", 5126);
    gltf.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
    let lift = gltf.accessor(&[[0f32, 0.0, 4.0]; 4], "VEC3", 5126);
    gltf.primitive()["targets"] = json!([{ "POSITION": lift }]);
    gltf.0["meshes"][0]["weights"] = json!([0.5]);
    gltf.0["nodes"][0]["skin"] = gltf.add("skins", json!({ "joints": [joint] })).into();
    let input = gltf.accessor(&[0f32, 2.0], "SCALAR", 5126);
    let output = gltf.accessor(&[[0f32; 3], [6.0, 0.0, 0.0]], "VEC3", 5126);
    let channel = json!({ "sampler": 0, "target": { "node": joint, "path": "translation" } });
    let samplers = json!([{ "input": input, "output": output }]);
    gltf.add("animations", json!({ "channels": [channel], "samplers": samplers }));
    gltf
}

fn with_cameras() -> Gltf {
    let mut gltf = Gltf::square();
    gltf.0["cameras"] = json!([
        { "type": "perspective", "perspective": { "yfov": 0.5, "znear": 0.25 } },
        { "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 2, "znear": 0, "zfar": 9 } },
    ]);
    gltf.root(json!({ "camera": 0 }));
    gltf.root(json!({ "camera": 1 }));
    gltf
}

fn textured() -> Gltf {
    let mut gltf = with_image(Gltf::square(), &png([255, 128, 0, 255]), None);
    gltf.0["textures"][0]["sampler"] =
        gltf.add("samplers", json!({ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 })).into();
    let moved = json!({ "offset": [0.5, 0], "rotation": FRAC_PI_2, "scale": [2, 3] });
    gltf.0["materials"][0]["normalTexture"] =
        json!({ "index": 0, "extensions": { "KHR_texture_transform": moved } });
    gltf
}

fn spec_gloss() -> Gltf {
    let mut gltf = Gltf::square();
    gltf.add("extensionsRequired", "KHR_materials_pbrSpecularGlossiness".into());
    gltf.0["materials"][0]["extensions"]["KHR_materials_pbrSpecularGlossiness"] = json!({
        "diffuseFactor": [0, 0, 0, 1],
        "specularFactor": [1, 0.75, 0.25],
        "glossinessFactor": 0.75,
    });
    gltf
}

/// Between them, these reach every part of the reader.
pub fn samples() -> Vec<Gltf> {
    let makers = [
        sparse,
        meshopt,
        draco,
        ktx2,
        webp,
        instanced,
        deformed,
        with_cameras,
        textured,
        spec_gloss,
    ];
    makers.iter().map(|make| make()).collect()
}

#[test]
fn strips_and_fans_become_triangles_that_face_the_same_way() {
    let indices = |mode: u32| {
        let mut gltf = Gltf::square();
        gltf.primitive()["mode"] = mode.into();
        gltf.primitive()["indices"] = Value::Null;
        mesh(&gltf).indices
    };
    assert_eq!([indices(5), indices(6)], [[0, 1, 2, 1, 3, 2], [1, 2, 0, 2, 3, 0]]);
}

#[test]
fn interleaved_quantised_and_normalised_attributes_are_read() {
    let mut gltf = Gltf::square();
    let vertices = [[0i16, 0, 0, 0], [-300, 0, 0, 0], [0, 2, 0, 0], [1, 1, 0, 0]];
    let colors = vertices.map(|position| [position, [i16::MAX, i16::MIN, 0, 0]]);
    let view = gltf.view(bytemuck::cast_slice(&colors));
    gltf.0["bufferViews"][view]["byteStride"] = 16.into();
    let accessor = |offset, normalized| {
        json!({ "bufferView": view, "byteOffset": offset, "normalized": normalized,
            "componentType": 5122, "count": 4, "type": "VEC3" })
    };
    gltf.0["accessors"][0] = accessor(0, false);
    gltf.primitive()["attributes"]["COLOR_0"] = gltf.add("accessors", accessor(8, true)).into();
    let mesh = mesh(&gltf);
    assert_eq!((mesh.positions[1], mesh.colors[3]), ([-300.0, 0.0, 0.0], [1.0, -1.0, 0.0, 1.0]));
}

#[test]
fn sparse_and_compressed_positions_are_read() {
    assert_eq!(mesh(&sparse()).positions[2..], [SQUARE[2], [2.0, 3.0, 4.0]]);
    assert_eq!(mesh(&meshopt()).positions, SQUARE);
    let draco = mesh(&draco());
    assert_eq!(draco.triangle_count(), 2);
    assert!(SQUARE.iter().all(|corner| draco.positions.contains(corner)), "{draco:?}");
}

#[test]
fn png_webp_and_ktx2_images_are_decoded() {
    for gltf in [textured(), webp(), ktx2()] {
        let pixel = material(&gltf).base_color_texture.unwrap().image.pixel(0, 0);
        let expected = [255, 128, 0, 255];
        assert!((0..4).all(|i| pixel[i].abs_diff(expected[i]) < 8), "{pixel:?}");
    }
}

#[test]
fn samplers_and_texture_transforms_are_read() {
    let texture = material(&textured()).normal_texture.unwrap();
    assert_eq!(texture.sampler.wrap, [Wrap::Clamp, Wrap::Mirror]);
    assert_eq!(
        [texture.sampler.magnify, texture.sampler.minify],
        [Filter::Nearest, Filter::Linear]
    );
    let transform = texture.transform.map(|row| row.map(|part| (part * 1e3).round() / 1e3));
    assert_eq!(transform, [[0.0, 3.0, 0.5], [-2.0, 0.0, 0.0]]);
}

#[test]
fn a_normal_map_gets_the_normals_and_tangents_that_its_mesh_lacks() {
    let mesh = mesh(&textured());
    assert_eq!(mesh.normals, [[0.0, 0.0, 1.0]; 4]);
    assert_eq!(mesh.tangents, [[1.0, 0.0, 0.0, 1.0]; 4]);
}

#[test]
fn a_higher_uv_set_takes_the_place_of_an_unused_one() {
    let mut gltf = textured();
    let third = gltf.accessor(&[[0.25f32; 2]; 4], "VEC2", 5126);
    gltf.primitive()["attributes"]["TEXCOORD_2"] = third.into();
    gltf.0["materials"][0]["occlusionTexture"] = json!({ "index": 0, "texCoord": 2 });
    assert_eq!(material(&gltf).occlusion_texture.unwrap().uv_set, 1);
    assert_eq!(mesh(&gltf).uvs[1][0], [0.25; 2]);
}

#[test]
fn material_extensions_are_read_or_converted() {
    let gold = material(&spec_gloss());
    assert!(gold.metallic > 0.99 && gold.roughness == 0.25, "{gold:?}");
    assert!(Vec3::from_slice(&gold.base_color).abs_diff_eq([1.0, 0.75, 0.25].into(), 0.01));
    let mut gltf = Gltf::square();
    gltf.0["materials"][0] = json!({ "emissiveFactor": [1, 0.5, 0], "extensions": {
        "KHR_materials_emissive_strength": { "emissiveStrength": 8 },
        "KHR_materials_unlit": {},
    }});
    let sign = material(&gltf);
    assert_eq!((sign.emissive, sign.unlit), ([8.0, 4.0, 0.0], true));
}

#[test]
fn instances_morphs_skins_and_animations_place_the_vertices() {
    let far_corner = |gltf: Gltf| {
        let mut scene = Scene::default();
        let animations = gltf.load().unwrap().spawn(&mut scene, None).animations;
        animations.iter().for_each(|clip| clip.pose(&mut scene, 1.0));
        scene.update();
        let bounds = scene.bounds();
        (scene.triangle_count(), (bounds.center() + bounds.half_size()).to_array())
    };
    assert_eq!(far_corner(instanced()), (8, [2.0, 2.0, 0.0]));
    assert_eq!(far_corner(deformed()), (2, [4.0, 1.0, 2.0]));
}

#[test]
fn both_kinds_of_camera_are_read() {
    let nodes = with_cameras().load().unwrap().nodes;
    assert_eq!(nodes[1].camera, Some(Camera::Perspective { y_fov: 0.5, near: 0.25, far: None }));
    assert_eq!(
        nodes[2].camera,
        Some(Camera::Orthographic { half_height: 2.0, near: 0.0, far: 9.0 })
    );
}

#[test]
fn what_is_skipped_or_approximated_is_named() {
    let mut gltf = Gltf::square();
    gltf.paint(json!({ "uri": "lost.png" }));
    gltf.add("scenes", json!({}));
    gltf.add("extensionsRequired", "KHR_materials_sheen".into());
    gltf.add("extensionsUsed", "ACME_fog".into());
    gltf.0["nodes"][0]["extras"] = json!({ "manylight": "{'id': 1}" });
    gltf.0["extras"]["manylight"]["views"] = json!([{ "name": "Door", "fov": 0 }]);
    let warnings = gltf.load().unwrap().warnings.join("\n");
    for name in ["lost.png", "scenes[0]", "KHR_materials_sheen", "ACME_fog", "nodes[0]", "Door"] {
        assert!(warnings.contains(name), "{name} is not in {warnings}");
    }
    assert!(material(&gltf).base_color_texture.is_some(), "there is no placeholder");
}
