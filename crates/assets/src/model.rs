//! A decoded glTF file, and how it enters a scene.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Mat4;
use manylight_core::{Camera, Light, Settings};
use manylight_scene::{
    Animation, Channel, Entity, Hidden, Interpolation, MorphWeights, Property, Scene, Skin,
    Surface, Surfaces, Transform,
};

use crate::{Exported, LoadError, gltf, rig::SavedView};

/// The default scene of a glTF file, as plain data. Clones share meshes and textures.
#[derive(Clone, Debug)]
pub struct Model {
    /// In depth-first order, so each parent comes before its children.
    pub nodes: Vec<Node>,
    /// In the file's order.
    pub animations: Vec<Clip>,
    /// The exposure, ambient light and light model saved in the file, or else the defaults.
    pub settings: Settings,
    /// The saved views of the rig that it was exported from.
    pub views: Vec<SavedView>,
    /// What was approximated or skipped.
    pub warnings: Vec<String>,
    /// The file itself and all that it names, found or not: what to watch for changes.
    pub files: Vec<PathBuf>,
    pub(crate) source: gltf::Source,
    /// Of its JSON, so that an export notices a file that has changed since.
    pub(crate) digest: u64,
}

/// One node of a [`Model`].
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The file's name for it, else its light's, camera's or mesh's, else `node`.
    pub name: String,
    /// An index into [`Model::nodes`].
    pub parent: Option<usize>,
    /// Within its parent.
    pub transform: Transform,
    /// Whether the file hides it and its descendants.
    pub hidden: bool,
    /// Its triangles.
    pub surfaces: Vec<Surface>,
    /// What it emits, with any export preset undone.
    pub light: Option<Light>,
    /// What a rig knew about it, if Manylight exported it.
    pub exported: Exported,
    /// Its lens.
    pub camera: Option<Camera>,
    /// What bends its surfaces.
    pub skin: Option<Arc<NodeSkin>>,
    /// One for each morph target of its surfaces.
    pub morph_weights: Vec<f32>,
    /// Its index in the file. GPU instances become children that have none.
    pub file_index: Option<usize>,
}

/// A [`Skin`] within a model.
#[derive(Clone, Debug)]
pub struct NodeSkin {
    /// Indices into [`Model::nodes`].
    pub joints: Vec<usize>,
    /// The inverse bind matrix of each joint.
    pub joint_from_mesh: Vec<Mat4>,
}

/// An [`Animation`] within a model.
#[derive(Clone, Debug)]
pub struct Clip {
    /// The file's name for it, else its index.
    pub name: String,
    /// What it moves.
    pub channels: Vec<ClipChannel>,
}

/// A [`Channel`] within a model.
#[derive(Clone, Debug)]
pub struct ClipChannel {
    /// An index into [`Model::nodes`].
    pub node: usize,
    /// What it sets.
    pub property: Property,
    /// What happens between keyframes.
    pub interpolation: Interpolation,
    /// Rising, in seconds.
    pub times: Arc<[f32]>,
    /// As in [`Channel::values`].
    pub values: Arc<[f32]>,
}

/// One copy of a model in a scene.
#[derive(Clone, Debug, Default)]
pub struct Spawned {
    /// The entity of each of [`Model::nodes`].
    pub nodes: Vec<Entity>,
    /// The model's animations, aimed at those entities.
    pub animations: Vec<Animation>,
}

impl Model {
    /// Reads a `.gltf` or `.glb` file and those that it names, decoding on all cores.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_with_progress(path, |_| {})
    }

    /// As [`load`](Self::load), telling `progress` the share that is done, up to 1, from any thread.
    pub fn load_with_progress(
        path: impl AsRef<Path>,
        progress: impl Fn(f32) + Sync,
    ) -> Result<Self, LoadError> {
        gltf::import(gltf::Source { path: path.as_ref().into(), bytes: None }, &progress)
    }

    /// Reads a file that is already in memory. `path` names it in errors, and is where any files
    /// that it names are looked for.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, LoadError> {
        gltf::import(
            gltf::Source { path: path.as_ref().into(), bytes: Some(bytes.into()) },
            &|_| {},
        )
    }

    /// The built-in demo.
    pub fn demo() -> Result<Self, LoadError> {
        Self::from_bytes("hall.glb", manylight_demo::HALL)
    }

    /// Adds a copy to the scene, at the root or under `parent`.
    pub fn spawn(&self, scene: &mut Scene, parent: Option<Entity>) -> Spawned {
        let mut nodes: Vec<Entity> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let above = node.parent.map(|above| nodes[above]).or(parent);
            nodes.push(scene.spawn(node.name.clone(), node.transform, above));
        }
        for (node, entity) in self.nodes.iter().zip(&nodes) {
            node.furnish(scene, *entity, &nodes);
        }
        let animations = self.animations.iter().map(|clip| clip.aimed_at(&nodes)).collect();
        Spawned { nodes, animations }
    }
}

impl Node {
    fn furnish(&self, scene: &mut Scene, entity: Entity, entities: &[Entity]) {
        if self.hidden {
            scene.insert(entity, Hidden);
        }
        if !self.surfaces.is_empty() {
            scene.insert(entity, Surfaces(self.surfaces.clone()));
        }
        if let Some(light) = &self.light {
            scene.insert(entity, light.clone());
        }
        if self.exported != Exported::default() {
            scene.insert(entity, self.exported.clone());
        }
        if let Some(camera) = self.camera {
            scene.insert(entity, camera);
        }
        if let Some(skin) = &self.skin {
            let joints = skin.joints.iter().map(|joint| entities[*joint]).collect();
            scene.insert(entity, Skin { joints, joint_from_mesh: skin.joint_from_mesh.clone() });
        }
        if !self.morph_weights.is_empty() {
            scene.insert(entity, MorphWeights(self.morph_weights.clone()));
        }
    }
}

impl Clip {
    fn aimed_at(&self, entities: &[Entity]) -> Animation {
        let channels = self.channels.iter().map(|channel| Channel {
            target: entities[channel.node],
            property: channel.property,
            interpolation: channel.interpolation,
            times: channel.times.clone(),
            values: channel.values.clone(),
        });
        Animation { name: self.name.clone(), channels: channels.collect() }
    }
}
