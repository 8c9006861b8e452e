//! A rig as a scene, kept in step with it through edits.

mod glow;
mod lamps;
mod library;
mod models;
mod motion;
mod name_paths;
mod props;
#[cfg(test)]
mod tests;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::OnceLock,
};

pub use glow::glowing_triangles;
pub(crate) use glow::opened_to_light;
pub use lamps::{LampKey, StagedLamp};
pub use library::{FileError, Library, Progress, Stamp};
use manylight_core::{Aabb, Settings, Viewpoint};
use manylight_scene::{Entity, Scene};
pub use models::StagedModel;
pub use props::StagedProp;

use crate::rig::{self, Lender, Rig, RigError};

/// Why a file could not be staged, or lacks what was asked of it.
#[derive(Debug, thiserror::Error)]
pub enum StageError {
    /// The rig could not be read.
    #[error(transparent)]
    Rig(#[from] RigError),
    /// A model, profile or picture could not be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// No camera or animation has this name.
    #[error("there is no {what} named \"{name}\"; there {}", list(.known))]
    NoSuchName {
        /// `camera` or `animation`.
        what: &'static str,
        /// What was asked for.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
}

fn list(names: &[String]) -> String {
    match names {
        [] => "are none".into(),
        [only] => format!("is only \"{only}\""),
        _ => format!("are \"{}\"", names.join("\", \"")),
    }
}

/// Something that a rig changes or hangs a lamp on, and that its model no longer has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Orphan {
    /// The model's id.
    pub model: u32,
    /// What was there.
    pub kind: OrphanKind,
    /// Its name path, or a material's name.
    pub target: String,
}

/// What an [`Orphan`] lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum OrphanKind {
    /// One of the model's own lights.
    Light,
    /// An object.
    Object,
    /// A material.
    Material,
    /// An object that lamps follow. They stay dark until it returns.
    Fixture,
}

/// Hiding that only an editor's view has. With it, whatever the rig marks `hidden` is hidden too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ViewFilter {
    /// Unless this is empty, no other lamp shines.
    pub solo: HashSet<LampKey>,
}

/// A glTF file, a rig or the demo, ready to draw.
#[derive(Default)]
pub struct Stage {
    /// Everything in it.
    pub scene: Scene,
    /// How its rig wants it drawn.
    pub settings: Settings,
    /// What was approximated, skipped or not found.
    pub warnings: Vec<String>,
    rig: Rig,
    library: Library,
    filter: Option<ViewFilter>,
    models: Vec<StagedModel>,
    props: Vec<StagedProp>,
    lamps: Vec<StagedLamp>,
    lamp_indices: foldhash::HashMap<LampKey, usize>,
    orphans: Vec<Orphan>,
    shapes: props::Shapes,
    motion: motion::Motion,
    bounds: OnceLock<Aabb>,
}

impl Stage {
    /// Opens a `.gltf`, a `.glb`, a `.rig.toml` or, for `None`, the demo. Every file that a rig
    /// names must be readable.
    pub fn open(file: Option<&Path>) -> Result<Self, StageError> {
        let stage = Self::open_leniently(file, &|_, _| ())?;
        match stage.library.failures(&stage.rig).into_iter().next() {
            Some(failure) => Err(failure.into()),
            None => Ok(stage),
        }
    }

    /// As [`open`](Self::open), but a rig opens without those of its files that cannot be read.
    /// [`Library::failures`] lists them.
    pub fn open_leniently(file: Option<&Path>, progress: Progress) -> Result<Self, StageError> {
        let mut library = Library::default();
        if let Some(path) = file.filter(|path| rig::is_rig(path)) {
            let rig = Rig::load(path)?;
            library.load(&rig, progress);
            return Ok(Self::new(rig, library));
        }
        let mut rig = Rig::of_model(file.unwrap_or(rig::DEMO.as_ref()));
        library.load(&rig, progress);
        if let Some(failure) = library.failures(&rig).pop() {
            return Err(failure.into());
        }
        if let Some((model, _)) = library.model(&rig.models[0].path) {
            rig.settings = (&model.settings).into();
            rig.views.clone_from(&model.views);
        }
        rig.editor.play = file.is_none();
        Ok(Self::new(rig, library))
    }

    /// Stages a rig without whatever the library lacks. This reads no files.
    pub fn new(rig: Rig, library: Library) -> Self {
        let mut stage = Self { rig, ..Self::default() };
        stage.set_library(library);
        stage
    }

    /// Follows an edit. Only the nodes that it affects count as changed.
    pub fn set_rig(&mut self, rig: Rig) {
        let earlier = std::mem::replace(&mut self.rig, rig);
        self.follow_rig(earlier.settings.range_lux != self.rig.settings.range_lux);
    }

    /// Takes new or reloaded files.
    pub fn set_library(&mut self, library: Library) {
        self.library = library;
        self.follow_rig(true);
    }

    /// Turns an editor's hiding on or off.
    pub fn set_filter(&mut self, filter: Option<ViewFilter>) {
        self.filter = filter;
        self.follow_rig(true);
    }

    fn follow_rig(&mut self, recheck_all: bool) {
        self.settings = Settings::from(&self.rig.settings);
        self.orphans.clear();
        self.stage_models(recheck_all);
        self.stage_props(recheck_all);
        self.stage_lamps(recheck_all);
        self.apply_pose();
        let imported = self.models.iter().flat_map(|staged| &staged.model.warnings);
        self.warnings = imported.map(ToString::to_string).collect();
        self.warnings.extend(self.orphans.iter().map(|Orphan { kind, target, .. }| {
            format!("the rig's {kind} \"{target}\" is not in its model")
        }));
        self.warnings.extend(self.lamps.iter().filter_map(|StagedLamp { lamp, .. }| {
            let Lender { file, light } =
                lamp.borrows.as_ref().filter(|_| self.library.lender(lamp).is_none())?;
            let (name, file) = (&lamp.name, file.display());
            Some(format!("\"{name}\" finds no profile or picture at \"{light}\" in {file}"))
        }));
    }

    /// What it shows.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The files that it was built from.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The hiding in force.
    pub fn filter(&self) -> Option<&ViewFilter> {
        self.filter.as_ref()
    }

    /// The rig's models that could be read, in its order.
    pub fn models(&self) -> &[StagedModel] {
        &self.models
    }

    /// The model with this id, if it could be read.
    pub fn model(&self, id: u32) -> Option<&StagedModel> {
        self.models.iter().find(|staged| staged.id == id)
    }

    /// The rig's props, in its order.
    pub fn props(&self) -> &[StagedProp] {
        &self.props
    }

    /// Every light: the models' own, then the rig's.
    pub fn lamps(&self) -> &[StagedLamp] {
        &self.lamps
    }

    /// One light.
    pub fn lamp(&self, key: &LampKey) -> Option<&StagedLamp> {
        self.lamps.get(*self.lamp_indices.get(key)?)
    }

    /// The rig's edits whose targets have vanished. The rig keeps them.
    pub fn orphans(&self) -> &[Orphan] {
        &self.orphans
    }

    /// Every file that it read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.library.stamps().into_iter().map(|(path, _)| path).collect()
    }

    /// The box around all geometry, in metres, as it was when first asked for after an edit.
    pub fn bounds(&self) -> Aabb {
        *self.bounds.get_or_init(|| self.scene.bounds())
    }

    /// The names of the rig's saved views, then of the models' cameras.
    pub fn camera_names(&self) -> impl Iterator<Item = &str> {
        let saved = self.rig.views.iter().map(|view| view.name.as_str());
        saved.chain(self.cameras().map(|(name, _)| name.as_str()))
    }

    fn cameras(&self) -> impl Iterator<Item = &(String, Entity)> {
        self.models.iter().flat_map(|staged| &staged.cameras)
    }

    /// A saved view or a camera, as now posed. `None` is the first of them, else the editor's last
    /// view, else one that frames the scene in an image `aspect` times as wide as it is high.
    pub fn viewpoint(&self, name: Option<&str>, aspect: f32) -> Result<Viewpoint, StageError> {
        let wanted = |candidate: &str| name.is_none_or(|name| name == candidate);
        let saved = self.rig.views.iter().find(|view| wanted(&view.name));
        let camera = || {
            let (_, node) = self.cameras().find(|(name, _)| wanted(name))?;
            let staged = self.models.iter().find(|staged| staged.index_of(*node).is_some())?;
            Some(staged.in_metres(self.scene.viewpoint(*node)?))
        };
        match (saved.map(rig::SavedView::viewpoint).or_else(camera), name) {
            (Some(found), _) => Ok(found),
            (None, None) => Ok(match &self.rig.editor.camera {
                Some(last) => last.viewpoint(),
                None => Viewpoint::framing(self.bounds(), aspect),
            }),
            (None, Some(name)) => {
                let known = self.camera_names().map(Into::into).collect();
                Err(StageError::NoSuchName { what: "camera", name: name.into(), known })
            }
        }
    }
}
