//! An opened file, ready to be posed and drawn.

use std::{cell::OnceCell, path::Path};

use manylight_core::{Aabb, Camera, Settings, Viewpoint};
use manylight_scene::{Animation, Entity, Scene};

use crate::{LoadError, Model};

/// Why a stage could not be opened or posed.
#[derive(Debug, thiserror::Error)]
pub enum StageError {
    /// A file could not be read.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// No camera or animation has the name that was asked for.
    #[error("there is no {kind} named {name:?}; there are {known:?}")]
    Unknown {
        /// `camera` or `animation`.
        kind: &'static str,
        /// What was asked for.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
}

/// A scene with its cameras, animations and settings.
pub struct Stage {
    /// What to draw.
    pub scene: Scene,
    /// How to draw it.
    pub settings: Settings,
    /// What was approximated or skipped.
    pub warnings: Vec<String>,
    cameras: Vec<(String, Entity)>,
    animations: Vec<Animation>,
    bounds: OnceCell<Aabb>,
}

impl Stage {
    /// Opens a glTF file, or with `None` the built-in demo.
    pub fn open(file: Option<&Path>) -> Result<Self, StageError> {
        let model = file.map_or_else(Model::demo, Model::load)?;
        let mut scene = Scene::default();
        let animations = model.spawn(&mut scene, None).animations;
        scene.update();
        let name = |node| scene.get::<manylight_scene::Name>(node).map(|name| name.0.clone());
        let cameras = scene.nodes_with::<Camera>().into_iter();
        Ok(Self {
            cameras: cameras.map(|node| (name(node).unwrap_or_default(), node)).collect(),
            scene,
            settings: model.settings,
            warnings: model.warnings,
            animations,
            bounds: OnceCell::new(),
        })
    }

    /// The camera with this name. By default it is the first, or else one that frames the scene in
    /// an image `aspect` times as wide as it is high.
    pub fn viewpoint(&self, name: Option<&str>, aspect: f32) -> Result<Viewpoint, StageError> {
        let camera = match name {
            Some(name) => Some(find("camera", name, &self.cameras, |camera| &camera.0)?),
            None => self.cameras.first(),
        };
        let framing =
            || Viewpoint::framing(*self.bounds.get_or_init(|| self.scene.bounds()), aspect);
        Ok(camera.and_then(|camera| self.scene.viewpoint(camera.1)).unwrap_or_else(framing))
    }

    /// The length of an animation in seconds; zero for none.
    pub fn duration(&self, animation: Option<&str>) -> Result<f32, StageError> {
        let Some(name) = animation else { return Ok(0.0) };
        Ok(find("animation", name, &self.animations, |clip| &clip.name)?.duration())
    }

    /// Poses the scene at `time` seconds into an animation, and updates it.
    pub fn pose(&mut self, animation: Option<&str>, time: f32) -> Result<(), StageError> {
        if let Some(name) = animation {
            let clip = find("animation", name, &self.animations, |clip| &clip.name)?;
            clip.pose(&mut self.scene, time);
        }
        self.scene.update();
        Ok(())
    }
}

fn find<'a, T>(
    kind: &'static str,
    name: &str,
    items: &'a [T],
    name_of: impl Fn(&T) -> &String,
) -> Result<&'a T, StageError> {
    items.iter().find(|item| name_of(item) == name).ok_or_else(|| StageError::Unknown {
        kind,
        name: name.into(),
        known: items.iter().map(|item| name_of(item).clone()).collect(),
    })
}
