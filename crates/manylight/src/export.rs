//! `manylight export`.

use std::{
    io::{Write, stdout},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use manylight_assets::{
    ExportError, Overwrite, Stage, export,
    rig::{ExportTarget, Preset, Rig, is_rig},
};

use crate::shot::{finite, named};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .gltf, .glb or .rig.toml file [default: the built-in demo]
    file: Option<PathBuf>,
    /// A .glb, .gltf or .rig.toml file [default: the rig's last export, repeated]
    #[arg(long, value_name = "FILE", value_parser = destination)]
    out: Option<PathBuf>,
    /// Leaves out the models and props
    #[arg(long)]
    lights_only: bool,
    /// Allows for the habits of this importer [default: gltf]
    #[arg(long = "for", value_name = "IMPORTER", value_parser = named::<Preset>())]
    preset: Option<Preset>,
    /// The exposure to export, in place of the rig's. Blender's and Godot's brightness follow it
    #[arg(long, value_name = "EV100", allow_negative_numbers = true, value_parser = finite)]
    exposure: Option<f32>,
    /// Lets it replace one of the files being exported, or a rig
    #[arg(long)]
    overwrite: bool,
}

fn destination(text: &str) -> Result<PathBuf, &'static str> {
    let known = [".glb", ".gltf", ".toml"].iter().any(|end| text.to_lowercase().ends_with(end));
    known.then(|| text.into()).ok_or("expected a file that ends in .glb, .gltf or .rig.toml")
}

pub fn run(arguments: Arguments) -> Result<()> {
    let stage = Stage::open(arguments.file.as_deref())?;
    for warning in &stage.warnings {
        eprintln!("warning: {warning}");
    }
    let mut rig = stage.rig().clone();
    rig.settings.exposure = arguments.exposure.or(rig.settings.exposure);
    rig.validate_since(stage.rig()).context("--exposure")?;
    let target = target(&arguments, &rig)?;
    if is_rig(&target.path) {
        return save_rig(&arguments, &rig, &target.path);
    }
    let overwrite = if arguments.overwrite { Overwrite::Anything } else { Overwrite::NotInputs };
    let report = match export(&rig, stage.library(), &target, overwrite) {
        Err(error @ ExportError::IsInput { .. }) => bail!("{error}; --overwrite replaces it"),
        result => result?,
    };
    writeln!(stdout(), "{}: {} lights", target.path.display(), report.lights)?;
    Ok(report.notes.iter().try_for_each(|note| writeln!(stdout(), "- {note}"))?)
}

fn target(arguments: &Arguments, rig: &Rig) -> Result<ExportTarget> {
    let asked = arguments.out.clone().map(|path| ExportTarget { path, ..ExportTarget::default() });
    let target = asked.or(rig.export.clone()).context("no export is remembered: give --out")?;
    Ok(ExportTarget {
        preset: arguments.preset.unwrap_or(target.preset),
        lights_only: arguments.lights_only || target.lights_only,
        ..target
    })
}

fn save_rig(arguments: &Arguments, rig: &Rig, path: &Path) -> Result<()> {
    let name = path.display();
    ensure!(
        !arguments.lights_only && arguments.preset.is_none(),
        "{name}: --lights-only and --for need a .glb or .gltf file"
    );
    // Unlike an export, a rig is work that cannot be made again.
    ensure!(arguments.overwrite || !path.exists(), "{name}: it exists; --overwrite replaces it");
    rig.save(path)?;
    Ok(writeln!(stdout(), "{name}: a rig")?)
}
