//! The `manylight` command: the editor, `render`, `bench`, `info` and `export`. To draw from a program
//! of your own, use `manylight-render` or `manylight-shadows`.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     manylight::run()
//! }
//! ```

mod bench;
mod export;
mod info;
mod render;
mod shot;

use std::{path::PathBuf, process::ExitCode, time::Instant};

use clap::{Parser, Subcommand};

/// Hundreds of lights, all casting shadows. With no command, this opens the editor.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A .gltf, .glb or .rig.toml file to edit [default: the built-in demo]
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Draws one frame to a PNG or EXR file, with no window
    Render(render::Arguments),
    /// Times frames spread evenly over an animation
    Bench(bench::Arguments),
    /// Says what a file holds, and what is approximated or skipped
    Info(info::Arguments),
    /// Writes the lights as glTF, alone or merged into the model, or makes a rig
    Export(export::Arguments),
}

/// Runs the command that the process's arguments give. A failure is 1, and wrong usage is 2.
pub fn run() -> ExitCode {
    let started = Instant::now();
    let Arguments { file, command } = Arguments::parse();
    let result = match command {
        None => manylight_editor::run(file).map_err(Into::into),
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments, started),
        Some(Command::Info(arguments)) => info::run(arguments),
        Some(Command::Export(arguments)) => export::run(arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("manylight: {error:#}");
            ExitCode::FAILURE
        }
    }
}
