//! Writes a rig as glTF: its lights alone, or merged with its props into its first model.
//!
//! The model's JSON is patched rather than rebuilt, and nothing in it is renumbered, so extensions
//! and extras that we do not know stay right. Everything is written in that model's own
//! coordinates, so it lines up with the original file whatever the rig's unit scale.

mod document;
mod exposure;
mod geometry;
mod lamps;
mod losses;
mod objects;
mod packing;
mod presets;
#[cfg(test)]
pub(crate) mod tests;
mod tree;

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

use glam::{Affine3A, Quat};
use manylight_scene::{Entity, Transform};

use crate::{
    LoadError,
    extras::{self, FileExtras, Look},
    files,
    rig::{ExportTarget, Rig, SavedView},
    stage::{FileError, Library, Stage, StagedModel},
};
use document::Document;
use losses::Losses;
use packing::Format;
use presets::Importer;
use tree::Tree;

/// What an export may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    /// Any file that the rig does not read.
    NotInputs,
    /// Even one of the rig's own models.
    Anything,
}

/// What an export wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExportReport {
    /// How many lights shine in the file.
    pub lights: usize,
    /// What the importer needs done, and a line for each kind of loss that names its lamps.
    pub notes: Vec<String>,
}

/// Why nothing was exported. The destination is as it was.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The destination's name does not say which format to write.
    #[error("{}: the name must end in .glb or .gltf", path.display())]
    UnknownFormat {
        /// The destination.
        path: PathBuf,
    },
    /// The destination is a file that the rig reads. See [`Overwrite`].
    #[error("{}: it is one of the files being exported", path.display())]
    IsInput {
        /// The destination.
        path: PathBuf,
    },
    /// The library lacks one of the rig's files.
    #[error(transparent)]
    Missing(#[from] FileError),
    /// The model could not be read again as it was loaded.
    #[error(transparent)]
    Model(#[from] LoadError),
    /// The system refused, or the format cannot hold the result.
    #[error("{}: {cause}", path.display())]
    Unwritable {
        /// The destination.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
}

/// Writes a `.glb` or `.gltf` file in one step. `library` holds the rig's files. The rig is staged
/// afresh, so no pose, solo or hiding in an editor affects the result.
///
/// ```
/// use manylight_assets::{Overwrite, Stage, export, rig::{ExportTarget, Preset}};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("lights.glb");
/// let stage = Stage::open(None)?;
/// let target = ExportTarget { path, preset: Preset::Godot, lights_only: true };
/// let report = export(stage.rig(), stage.library(), &target, Overwrite::NotInputs)?;
/// assert_eq!(report.lights, stage.lamps().len());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn export(
    rig: &Rig,
    library: &Library,
    target: &ExportTarget,
    overwrite: Overwrite,
) -> Result<ExportReport, ExportError> {
    let path = || target.path.clone();
    let format =
        Format::of(&target.path).ok_or_else(|| ExportError::UnknownFormat { path: path() })?;
    if let Some(failure) = library.failures(rig).into_iter().next() {
        return Err(failure.into());
    }
    let stage = Stage::new(rig.clone(), library.clone());
    if overwrite == Overwrite::NotInputs && is_among(&target.path, &stage.inputs()) {
        return Err(ExportError::IsInput { path: path() });
    }
    let level = stage.models().first().filter(|_| !target.lights_only);
    let document = match level.map(|level| &level.model) {
        Some(model) => packing::unpack(model, format, &target.path)
            .map_err(|fault| fault.in_file(&model.source.path))?,
        None => Document::default(),
    };
    let write = || {
        let (document, report) = Exporter::new(&stage, level, document, target).run(target)?;
        files::replace(&target.path, &packing::pack(document, format)?)?;
        Ok(report)
    };
    write().map_err(|cause| ExportError::Unwritable { path: path(), cause })
}

fn is_among(path: &Path, files: &[PathBuf]) -> bool {
    let real = path.canonicalize().ok();
    real.is_some() && files.iter().any(|file| file.canonicalize().ok() == real)
}

/// Takes the world to the first model's coordinates.
struct FileSpace {
    from_world: Affine3A,
    turn: Quat,
    /// The file's units in a metre.
    units: f32,
}

impl FileSpace {
    fn of(rig: &Rig) -> Self {
        let model = rig.models.first().map(|model| model.transform()).unwrap_or_default();
        let (turn, units) = (model.rotation.inverse(), model.scale.x.recip());
        let translation = turn * -model.translation * units;
        let scale = model.scale.recip();
        let from_world = Affine3A::from_scale_rotation_translation(scale, turn, translation);
        Self { from_world, turn, units }
    }

    fn point(&self, world: [f32; 3]) -> [f32; 3] {
        self.from_world.transform_point3(world.into()).into()
    }

    fn transform(&self, world: Transform) -> Transform {
        Transform {
            translation: self.from_world.transform_point3(world.translation),
            rotation: self.turn * world.rotation,
            scale: world.scale * self.units,
        }
    }
}

struct Exporter<'a> {
    stage: &'a Stage,
    /// The model whose file is being patched.
    level: Option<&'a StagedModel>,
    space: FileSpace,
    importer: Importer,
    document: Document,
    tree: Tree,
    /// The file's node for each of the scene's that has one so far.
    nodes: HashMap<Entity, usize>,
    file_extras: FileExtras,
    losses: Losses,
}

impl<'a> Exporter<'a> {
    fn new(
        stage: &'a Stage,
        level: Option<&'a StagedModel>,
        mut document: Document,
        target: &ExportTarget,
    ) -> Self {
        let space = FileSpace::of(stage.rig());
        let mut tree = Tree::new(&mut document);
        Self {
            stage,
            level,
            importer: Importer::new(target.preset, stage, space.units),
            space,
            nodes: level.map(|level| tree.adopt(&mut document, level)).unwrap_or_default(),
            tree,
            file_extras: extras::read(&document.root["extras"]).unwrap_or_default(),
            document,
            losses: Losses::default(),
        }
    }

    fn run(mut self, target: &ExportTarget) -> io::Result<(Document, ExportReport)> {
        if !target.lights_only {
            self.write_objects()?;
        }
        let lights = self.write_lamps()?;
        self.file_extras.look = Look::of(&self.stage.settings);
        self.file_extras.views = self.views();
        document::set_extras(&mut self.document.root, &self.file_extras);
        let notes = self.importer.advice().into_iter().chain(self.losses.lines()).collect();
        Ok((self.document, ExportReport { lights, notes }))
    }

    /// They go in extras, because an engine would look through a camera that we added.
    fn views(&self) -> Vec<SavedView> {
        let rig = self.stage.rig();
        let last = rig.editor.camera.iter().filter(|_| self.stage.camera_names().next().is_none());
        let in_file = |view: &SavedView| SavedView {
            position: self.space.point(view.position),
            target: self.space.point(view.target),
            ..view.clone()
        };
        rig.views.iter().chain(last).map(in_file).collect()
    }
}
