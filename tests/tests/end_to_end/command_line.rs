//! `render` and `bench`, as a user runs them.

use manylight_assets::{Stage, load_image};

use crate::{rays::Tracer, support::*};

#[test]
fn an_exr_holds_lux() {
    let folder = tempfile::tempdir().unwrap();
    let (file, out) = (fault_scene("contact"), folder.path().join("lux.EXR"));
    let output = manylight(&[
        &"render",
        &file,
        &"--view=lux",
        &"--size=320x180",
        &"--lead-in=2",
        &"--out",
        &out,
    ]);
    assert!(output.status.success(), "{output:?}");
    let image = exr::prelude::read_first_rgba_layer_from_file(
        out,
        |size, _| vec![[0.0; 4]; size.area()],
        |pixels, at, pixel: (f32, f32, f32, f32)| pixels[at.y() * 320 + at.x()] = pixel.into(),
    );
    let lux = luminances(&image.unwrap().layer_data.channel_data.pixels);
    let mut stage = Stage::open(Some(&file)).unwrap();
    let viewpoint = stage.viewpoint(None, 16.0 / 9.0).unwrap();
    Tracer::new(&mut stage.scene).truth(&viewpoint, [320, 180]).assert_matches(&lux, 0.4);
}

#[test]
fn with_no_file_the_demo_comes_out_readable() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("demo.png");
    assert!(manylight(&[&"render", &"--size=96x54", &"--out", &out]).status.success());
    let image = load_image(&out).unwrap();
    let mean = image.pixels().iter().map(|pixel| u32::from(pixel[1])).sum::<u32>() / (96 * 54);
    assert!(image.width() == 96 && (30..200).contains(&mean), "{mean}");
}

#[test]
fn bench_reports_its_figures() {
    let output = manylight(&[
        &"bench",
        &fault_scene("contact"),
        &"--size=64x36",
        &"--frames=3",
        &"--shadow-memory=8",
        &"--json",
    ]);
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    for time in ["frame_ms", "frame_p99_ms", "cpu_ms", "start_up_ms"] {
        assert!(report[time].is_number(), "{time}");
    }
    assert_eq!(report["adapter"], gpu().adapter.get_info().name);
    assert!(report["gpu_ms"]["shadow_drawing"].is_number());
    assert!((7.0..=8.0).contains(&report["shadow_memory_mib"].as_f64().unwrap()));
    assert!(report["shadow_texels_per_frame"] == 0.0 && report["lights_without_shadow"] == 0);
    assert!(report["lights"][0]["pages"].as_f64().unwrap() > 0.0);
}

#[test]
fn failures_exit_with_1_and_wrong_usage_with_2() {
    let folder = tempfile::tempdir().unwrap();
    let (file, out) = (fault_scene("contact"), folder.path().join("out.png"));
    let render = |option: &str| manylight(&[&"render", &file, &"--out", &out, &option]);
    assert_fails(manylight(&[&"render", &"absent.gltf", &"--out", &out]), 1, &["absent.gltf"]);
    assert_fails(render("--camera=nobody"), 1, &["contact.gltf", "nobody"]);
    assert_fails(render("--animation=waltz"), 1, &["contact.gltf", "waltz"]);
    assert_fails(render("--size=9000x10"), 1, &["contact.gltf", "8192"]);
    for usage in ["--size=0x10", "--msaa=2", "--view=x-ray", "--time=nan"] {
        assert_fails(render(usage), 2, &[usage.split('=').next().unwrap()]);
    }
    assert_fails(manylight(&[&"render", &"--out=picture.jpg"]), 2, &[".png or .exr"]);
    let mut no_adapter = std::process::Command::new(env!("CARGO_BIN_EXE_manylight-under-test"));
    assert_fails(
        no_adapter
            .env("WGPU_BACKEND", "noop")
            .args(["render", "--out"])
            .arg(&out)
            .output()
            .unwrap(),
        1,
        &["no usable graphics adapter"],
    );
    assert!(!out.exists());
}
