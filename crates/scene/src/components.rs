//! What a node can hold.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3};
use hecs::Entity;
use manylight_core::{Material, Mesh};

/// What the artist called a node. It need not be unique.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name(pub String);

/// Where a node is within its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the parent's units.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// It changes neither a light's range nor its intensity.
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl Transform {
    /// A translation alone.
    pub fn at(translation: impl Into<Vec3>) -> Self {
        Self { translation: translation.into(), rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// This transform, turned upright so that −Z points at `target`.
    pub fn looking_at(self, target: impl Into<Vec3>) -> Self {
        Self { rotation: manylight_core::facing(target.into() - self.translation), ..self }
    }

    /// As a matrix.
    pub fn parent_from_local(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// Where a node ends up in the world. [`Scene::update`](crate::Scene::update) works it out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// Its own transform, after those of its ancestors.
    pub world_from_local: Affine3A,
    /// Whether it or an ancestor is [`Hidden`].
    pub hidden: bool,
}

impl Placement {
    /// In metres.
    pub fn position(&self) -> Vec3 {
        self.world_from_local.translation.into()
    }

    /// The rotation that keeps its −Z exactly, whatever scale, mirror or shear it inherits.
    pub fn rotation(&self) -> Quat {
        let axes = self.world_from_local.matrix3;
        let back = axes.z_axis.normalize_or(glam::Vec3A::Z);
        let right = axes.y_axis.cross(back).normalize_or(back.any_orthonormal_vector());
        Quat::from_mat3a(&glam::Mat3A::from_cols(right, back.cross(right), back)).normalize()
    }
}

/// Takes a node and its descendants out of the picture: they do not show, cast or shine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hidden;

/// One mesh with one material. Surfaces that share an `Arc` share its upload; to change either,
/// put a new `Arc` in its place.
#[derive(Clone, Debug)]
pub struct Surface {
    /// Its triangles.
    pub mesh: Arc<Mesh>,
    /// Its look.
    pub material: Arc<Material>,
    /// Whether the camera sees it. An unseen surface can still cast.
    pub visible: bool,
    /// Whether it blocks light.
    pub casts_shadows: bool,
}

impl Surface {
    /// A surface that shows and casts.
    pub fn new(mesh: impl Into<Arc<Mesh>>, material: impl Into<Arc<Material>>) -> Self {
        Self { mesh: mesh.into(), material: material.into(), visible: true, casts_shadows: true }
    }
}

/// A node's geometry: glTF's primitives.
#[derive(Clone, Debug, Default)]
pub struct Surfaces(pub Vec<Surface>);

impl From<Surface> for Surfaces {
    fn from(surface: Surface) -> Self {
        Self(vec![surface])
    }
}

/// Bends a node's surfaces by other nodes. As in glTF, the joints alone place the vertices.
#[derive(Clone, Debug)]
pub struct Skin {
    /// The nodes that a mesh's joint indices mean.
    pub joints: Vec<Entity>,
    /// The inverse bind matrix of each joint.
    pub joint_from_mesh: Vec<Mat4>,
}

/// How much of each morph target a node's surfaces show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphWeights(pub Vec<f32>);
