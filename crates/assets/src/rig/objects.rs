//! A rig's geometry: models, the changes made to them, and props.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{EulerRot, Quat, Vec3};
use manylight_core::Shading;
use manylight_scene::Transform;
use serde::{Deserialize, Serialize};

use super::{DEMO, LampChanges, is_default};

/// A glTF file in a rig.
///
/// Changes are keyed by name path, such as `Hall/Lantern#2/Bulb`: the names from the top of the
/// file down, with a number for each later sibling of the same name.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ModelEntry {
    /// Identifies it through renaming and export.
    #[serde(default)]
    pub id: u32,
    /// What the artist calls it.
    #[serde(default)]
    pub name: String,
    /// The file, or [`DEMO`].
    pub path: PathBuf,
    /// Metres for each of the file's units: 0.01 for centimetres.
    #[serde(default = "one")]
    pub scale: f32,
    /// In metres.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: [f32; 3],
    /// Degrees about X, Y and Z, applied in the order Z, X, Y.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: [f32; 3],
    /// The ids of deleted lamps, props and models whose exported copies it holds. They stay out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleted: BTreeSet<u32>,
    /// Changes to its own lights, by name path.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lights: BTreeMap<String, Arc<LampChanges>>,
    /// Changes to its objects, or to single surfaces such as `Hall/#Slate`, by name path.
    #[serde(default, skip_serializing_if = "is_default")]
    pub objects: BTreeMap<String, ObjectChanges>,
    /// Changes to its materials, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub materials: BTreeMap<String, MaterialChanges>,
}

/// What a rig changes in one of a model's objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct ObjectChanges {
    /// Takes it out of the editor's view. It still casts shadows.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Whether it blocks light.
    pub shadows: Option<bool>,
}

/// What a rig changes in one of a model's materials.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct MaterialChanges {
    /// A light model for this material alone.
    pub shading: Option<Shading>,
    /// A picture of baked light, on the second UV set.
    pub light_map: Option<PathBuf>,
    /// The lux of a white texel in the light map.
    pub light_map_lux: Option<f32>,
}

/// A simple shape in a rig.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Prop {
    /// Identifies it through renaming and export.
    pub id: u32,
    /// What the artist calls it.
    pub name: String,
    /// Box, sphere or plane.
    pub shape: Shape,
    /// Of its middle, in metres.
    pub position: [f32; 3],
    /// Degrees about X, Y and Z, applied in the order Z, X, Y.
    #[serde(skip_serializing_if = "is_default")]
    pub rotation: [f32; 3],
    /// In metres, along its own axes.
    pub size: [f32; 3],
    /// Linear RGB.
    pub color: [f32; 3],
    /// From 0 to 1.
    pub roughness: f32,
    /// From 0 to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub metallic: f32,
    /// A picture that multiplies the colour.
    pub texture: Option<PathBuf>,
    /// How many times the picture fits across each side; `None` for once.
    pub repeat: Option<f32>,
    /// A light model for this prop alone.
    pub shading: Option<Shading>,
    /// Whether it blocks light.
    pub shadows: bool,
    /// Takes it out of the editor's view. It still casts shadows.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
}

/// A prop's form.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Deserialize,
    Serialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// Six sides.
    #[serde(alias = "cube")]
    Box,
    /// A ball.
    Sphere,
    /// A rectangle that faces up.
    Plane,
}

fn one() -> f32 {
    1.0
}

fn transform(position: [f32; 3], degrees: [f32; 3], scale: Vec3) -> Transform {
    let [x, y, z] = degrees.map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::YXZ, y, x, z);
    Transform { translation: position.into(), rotation, scale }
}

impl ModelEntry {
    /// The file as it is, named after itself, with no id yet.
    pub fn new(path: &Path) -> Self {
        let is_demo = path == Path::new(DEMO);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Self {
            id: 0,
            name: if is_demo { "demo".into() } else { stem.into_owned() },
            path: if is_demo { path.into() } else { super::paths::absolute(path) },
            scale: 1.0,
            position: [0.0; 3],
            rotation: [0.0; 3],
            deleted: BTreeSet::new(),
            lights: BTreeMap::new(),
            objects: BTreeMap::new(),
            materials: BTreeMap::new(),
        }
    }

    /// Takes the file's coordinates to the world's.
    pub fn transform(&self) -> Transform {
        transform(self.position, self.rotation, Vec3::splat(self.scale))
    }
}

impl Default for Prop {
    fn default() -> Self {
        Self {
            id: 0,
            name: String::new(),
            shape: Shape::Box,
            position: [0.0; 3],
            rotation: [0.0; 3],
            size: [1.0; 3],
            color: [0.6; 3],
            roughness: 0.6,
            metallic: 0.0,
            texture: None,
            repeat: None,
            shading: None,
            shadows: true,
            hidden: false,
        }
    }
}

impl Prop {
    /// Takes a shape one metre across to the world.
    pub fn transform(&self) -> Transform {
        transform(self.position, self.rotation, self.size.into())
    }
}
