//! Reads glTF models, IES lamp profiles and [rigs](rig) into a [`Scene`](manylight_scene::Scene),
//! and [exports](export) the lights as glTF. It needs no GPU.
//!
//! A broken file gives a [`LoadError`] that names the file and the place in it. Whatever is
//! approximated or skipped gives a warning. [`limits`] lists what is too large.
//!
//! ```
//! use manylight_assets::Model;
//! use manylight_scene::Scene;
//!
//! let gltf = br#"{
//!     "asset": { "version": "2.0" },
//!     "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "point", "intensity": 65 }] } },
//!     "scenes": [{ "nodes": [0] }],
//!     "nodes": [{ "name": "bulb", "extensions": { "KHR_lights_punctual": { "light": 0 } } }]
//! }"#;
//! let model = Model::from_bytes("bulb.gltf", gltf)?; // or Model::load(path)
//! let mut scene = Scene::default();
//! let spawned = model.spawn(&mut scene, None);
//! scene.update();
//! assert_eq!(scene.placed_light(spawned.nodes[0]).unwrap().light.intensity, 65.0);
//! # Ok::<(), manylight_assets::LoadError>(())
//! ```

mod error;
mod export;
mod extras;
mod files;
#[cfg(test)]
mod fixtures;
mod gltf;
mod ies;
mod images;
pub mod limits;
mod model;
pub mod rig;
pub mod stage;

pub use error::{Fault, LoadError};
pub use export::{ExportError, ExportReport, Overwrite, export};
pub use extras::Exported;
pub use ies::{load_profile, parse_profile};
pub use images::load_image;
pub use model::{Clip, ClipChannel, Model, Node, NodeSkin, Spawned};
pub use stage::{Stage, StageError};
