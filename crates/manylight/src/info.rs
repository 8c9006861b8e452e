//! `manylight info`.

use std::{
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::Result;
use manylight_assets::Stage;
use serde_json::json;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .gltf, .glb or .rig.toml file [default: the built-in demo]
    file: Option<PathBuf>,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { file, json }: Arguments) -> Result<()> {
    let stage = Stage::open(file.as_deref())?;
    let (triangles, lights) = (stage.scene.triangle_count(), stage.lamps().len());
    let bounds = stage.bounds();
    let size = if bounds.is_empty() { [0.0; 3] } else { (2.0 * bounds.half_size()).into() };
    let cameras: Vec<&str> = stage.camera_names().collect();
    let animations = stage.animations().map(|clip| (&clip.name, clip.duration()));
    let mut out = stdout().lock();
    if json {
        let animations =
            animations.map(|(name, seconds)| json!({ "name": name, "seconds": seconds }));
        let report = json!({
            "triangles": triangles,
            "lights": lights,
            "size_metres": size,
            "cameras": cameras,
            "animations": animations.collect::<Vec<_>>(),
            "warnings": stage.warnings,
        });
        return Ok(writeln!(out, "{report}")?);
    }
    let [x, y, z] = size;
    writeln!(out, "triangles  {triangles}\nlights     {lights}")?;
    writeln!(out, "size       {x:.2} x {y:.2} x {z:.2} m")?;
    for name in cameras {
        writeln!(out, "camera     {name:?}")?;
    }
    for (name, seconds) in animations {
        writeln!(out, "animation  {name:?}, {seconds:.2} s")?;
    }
    for warning in &stage.warnings {
        writeln!(out, "warning    {warning}")?;
    }
    Ok(())
}
