//! Times the loading of a model and of one with ten times its geometry and textures, and prints
//! the peak memory of each. `MANYLIGHT_MODEL` names a `.gltf` file to use in place of the demo.

#![allow(missing_docs, reason = "criterion's macros write undocumented items")]

use std::{env, fs, path::PathBuf};

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use manylight_assets::{Model, Overwrite, Stage, export, rig::ExportTarget};
use manylight_benches::is_quick;
use peak_alloc::PeakAlloc;
use serde_json::{Value, json};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// Each key that holds an index, and the list that it points into.
const REFERENCES: [(&str, &str); 7] = [
    ("buffer", "buffers"),
    ("bufferView", "bufferViews"),
    ("indices", "accessors"),
    ("source", "images"),
    ("index", "textures"),
    ("material", "materials"),
    ("mesh", "meshes"),
];

fn list<'a>(gltf: &'a Value, name: &str) -> &'a [Value] {
    gltf[name].as_array().map_or(&[], Vec::as_slice)
}

/// Points every index within `value`, which is under `key`, at the given copy of its list.
fn shift(value: &mut Value, key: &str, gltf: &Value, copy: usize) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| shift(item, key, gltf, copy)),
        Value::Object(fields) => {
            for (name, field) in fields {
                shift(field, if key == "attributes" { "indices" } else { name }, gltf, copy);
            }
        }
        _ => {
            let target = REFERENCES.iter().find(|(name, _)| *name == key);
            if let Some(((_, name), index)) = target.zip(value.as_u64()) {
                *value = json!(index as usize + copy * list(gltf, name).len());
            }
        }
    }
}

/// A file that shows `copies` of each mesh, none of which share a buffer or an image.
fn repeated(gltf: &Value, copies: usize) -> Vec<u8> {
    let mut large = json!({ "asset": gltf["asset"], "samplers": list(gltf, "samplers") });
    for (_, name) in REFERENCES {
        let items = (0..copies).flat_map(|copy| {
            list(gltf, name).iter().cloned().map(move |mut item| {
                shift(&mut item, name, gltf, copy);
                item
            })
        });
        large[name] = items.collect();
    }
    let meshes = 0..list(&large, "meshes").len();
    large["nodes"] = meshes.clone().map(|mesh| json!({ "mesh": mesh })).collect();
    large["scenes"] = json!([{ "nodes": meshes.collect::<Value>() }]);
    large.to_string().into_bytes()
}

fn loading(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let path = env::var_os("MANYLIGHT_MODEL").map(PathBuf::from).unwrap_or_else(|| {
        let demo = Stage::open(None).unwrap();
        let target = ExportTarget { path: folder.path().join("demo.gltf"), ..Default::default() };
        export(demo.rig(), demo.library(), &target, Overwrite::NotInputs).unwrap();
        target.path
    });
    let gltf: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let mut group = criterion.benchmark_group("loading");
    group.sampling_mode(SamplingMode::Flat);
    for copies in if is_quick() { [1, 2] } else { [1, 10] } {
        let (bytes, mut peak) = (repeated(&gltf, copies), 0);
        group.bench_function(BenchmarkId::new("copies", copies), |bencher| {
            let before = HEAP.current_usage();
            HEAP.reset_peak_usage();
            bencher.iter(|| Model::from_bytes(&path, &bytes).unwrap());
            peak = HEAP.peak_usage() - before;
        });
        if peak > 0 {
            println!("loading/copies/{copies}: peak heap {} MiB", peak >> 20);
        }
    }
}

criterion_group! { name = benches; config = manylight_benches::criterion(); targets = loading }
criterion_main!(benches);
