//! Manylight's light editor: an egui application for placing and adjusting lamps in a glTF level.
//!
//! [`run`] opens it in a window. [`Editor`] is the same application for a host with its own egui
//! loop.
//!
//! ```no_run
//! manylight_editor::run(Some("level.glb".into()))?;
//! # Ok::<(), manylight_editor::EditorError>(())
//! ```
//!
//! The work is a [`Rig`](manylight_assets::rig::Rig), which is plain data: an edit makes a new one,
//! and undo returns to an old one. Panels and tools only edit the rig, and its stage keeps the scene
//! in step. The picture is drawn after a frame's edits, and only if something in it changed.

mod actions;
mod commands;
mod document;
mod editor;
mod files;
mod panels;
mod picking;
mod picture;
mod playback;
mod probe;
#[cfg(test)]
mod tests;
mod theme;
mod viewport;
mod window;

pub use editor::Editor;
pub use picking::{Hit, Picker, Ray};
pub use window::{EditorError, run, wgpu_setup};
