//! `info`, as a user runs it.

use std::fs;

use serde_json::Value;

use crate::support::*;

#[test]
fn info_describes_the_demo() {
    let report: Value = serde_json::from_slice(&manylight(&[&"info", &"--json"]).stdout).unwrap();
    assert!(report["lights"].as_u64().unwrap() >= 48, "{report}");
    assert_eq!(
        (&report["cameras"][0], &report["warnings"]),
        (&"Nave".into(), &Value::Array(vec![]))
    );
    let text = String::from_utf8(manylight(&[&"info"]).stdout).unwrap();
    assert!(text.starts_with(&format!("triangles  {}\n", report["triangles"])), "{text}");
}

#[test]
fn a_missing_texture_is_a_warning_and_a_missing_buffer_a_failure() {
    let (folder, original) = (tempfile::tempdir().unwrap(), fault_scene("alpha-mask"));
    let file = folder.path().join("alpha-mask.gltf");
    fs::copy(&original, &file).unwrap();
    assert_fails(manylight(&[&"info", &file]), 1, &["alpha-mask.gltf", "buffers[0]", "mask.bin"]);

    fs::copy(original.with_extension("bin"), file.with_extension("bin")).unwrap();
    let output = manylight(&[&"info", &file, &"--json"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["warnings"][0].as_str().unwrap().contains("checker.png"), "{report}");
}
