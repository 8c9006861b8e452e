//! The rig: an artist's work as plain data, and its `.rig.toml` file.
//!
//! Lengths are metres, angles are degrees and colours are linear RGB. Paths are absolute in memory
//! and relative to the rig in its file.
//!
//! ```
//! use manylight_assets::rig::Rig;
//!
//! let text = "version = 1\n[[lights]]\nname = 'Desk'\nposition = [0, 1, 0]\nkelvin = 2700";
//! let rig = Rig::parse(text, "study.rig.toml".as_ref())?;
//! assert_eq!(rig.lights[0].position, [0.0, 1.0, 0.0]);
//! # Ok::<(), manylight_assets::rig::RigError>(())
//! ```

mod check;
mod file;
mod kelvin;
mod lamp;
mod layout;
mod look;
mod objects;
mod paths;
mod removable;
#[cfg(test)]
mod tests;
mod wording;

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    sync::Arc,
};

pub use file::{RigError, is_rig};
pub use kelvin::kelvin_color;
pub use lamp::{Fixture, Flicker, Kind, Lamp, LampChanges, Lender, Orbit, Range};
pub use look::{AmbientLight, Axis, EditorState, Look, SavedView, Section, Wipe};
pub use objects::{MaterialChanges, ModelEntry, ObjectChanges, Prop, Shape};
pub use paths::absolute;
use serde::{Deserialize, Serialize};

/// The newest format that this crate reads, and the one that it writes.
pub const VERSION: u32 = 1;

/// The model path that means the built-in demo.
pub const DEMO: &str = "builtin:demo";

/// Models, and everything that an artist has added to them or changed in them.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Rig {
    version: u32,
    /// How the scene is drawn.
    #[serde(default)]
    pub settings: Look,
    /// Other settings, shown beside them in the editor.
    pub wipe: Option<Wipe>,
    /// What only the editor uses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub editor: EditorState,
    /// Where the last export went.
    pub export: Option<ExportTarget>,
    /// The first is the level; any others are props.
    #[serde(default, skip_serializing_if = "is_default")]
    pub models: Vec<ModelEntry>,
    /// Cameras, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub views: Vec<SavedView>,
    /// Simple shapes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub props: Vec<Prop>,
    /// Shared between copies of the rig, so that a copy for undo costs a pointer a lamp.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lights: Vec<Arc<Lamp>>,
}

/// Where an export goes, and for whom.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExportTarget {
    /// A `.glb` or `.gltf` file.
    pub path: PathBuf,
    /// The importer whose habits it allows for.
    pub preset: Preset,
    /// Whether it leaves out the models and props.
    pub lights_only: bool,
}

/// A program that imports glTF.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Deserialize,
    Serialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Preset {
    /// Any that follows the specification.
    #[default]
    Gltf,
    /// Blender.
    Blender,
    /// Godot.
    Godot,
    /// Bevy.
    Bevy,
}

impl Default for Rig {
    fn default() -> Self {
        Self {
            version: VERSION,
            settings: Look::default(),
            wipe: None,
            editor: EditorState::default(),
            export: None,
            models: Vec::new(),
            views: Vec::new(),
            props: Vec::new(),
            lights: Vec::new(),
        }
    }
}

impl Rig {
    /// A rig that holds one model and changes nothing in it.
    pub fn of_model(path: &Path) -> Self {
        let mut rig = Self { models: vec![ModelEntry::new(path)], ..Self::default() };
        rig.assign_ids();
        rig
    }

    /// An id for a new lamp, prop or model. Ids travel in exports, where they meet those of other
    /// rigs, so they are random.
    pub fn unused_id(&self) -> u32 {
        loop {
            let id = RandomState::new().hash_one(0) as u32;
            if id != 0 && self.ids().all(|taken| taken != id) {
                return id;
            }
        }
    }

    /// The id of every model, prop and lamp.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        let (models, props) = (self.models.iter(), self.props.iter());
        let lamps = self.lights.iter().map(|lamp| lamp.id);
        models.map(|model| model.id).chain(props.map(|prop| prop.id)).chain(lamps)
    }

    /// The id of the model that holds a fixture.
    pub fn model_of(&self, fixture: &Fixture) -> Option<u32> {
        fixture.model.or(self.models.first().map(|model| model.id))
    }

    /// The model with this id.
    pub fn model(&self, id: u32) -> Option<&ModelEntry> {
        self.models.iter().find(|model| model.id == id)
    }

    /// The model with this id, to edit.
    pub fn model_mut(&mut self, id: u32) -> Option<&mut ModelEntry> {
        self.models.iter_mut().find(|model| model.id == id)
    }

    /// Gives an id to whatever was typed without one or pasted with another's. It comes from the
    /// name, so that it is the same at each reading.
    fn assign_ids(&mut self) {
        let mut taken = HashSet::from([0]);
        let models = self.models.iter_mut().map(|model| (&mut model.id, &model.name));
        let props = self.props.iter_mut().map(|prop| (&mut prop.id, &prop.name));
        let lamps = self.lights.iter_mut().map(Arc::make_mut);
        let all = models.chain(props).chain(lamps.map(|lamp| (&mut lamp.id, &lamp.name)));
        let lacking: Vec<_> = all.filter(|(id, _)| !taken.insert(**id)).collect();
        let mut next_by_name = std::collections::HashMap::new();
        for (id, name) in lacking {
            let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            let next = next_by_name.entry(name).or_insert(name.bytes().fold(0x811c_9dc5, fnv));
            while !taken.insert(*next) {
                *next = next.wrapping_add(1);
            }
            *id = *next;
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
