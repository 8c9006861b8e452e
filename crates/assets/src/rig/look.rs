//! How a rig is drawn, and from where.

use glam::Vec3;
use manylight_core::{
    Ambient, Camera, Exposure, RimLight, Settings, Shading, ShadowMethod, ShadowSettings, ToneMap,
    View, Viewpoint,
};
use serde::{Deserialize, Serialize};

use super::is_default;

/// The settings that a rig keeps.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// The exposure value at ISO 100; `None` meters each frame.
    pub exposure: Option<f32>,
    /// The light model of materials that name none.
    pub shading: Shading,
    /// How light becomes display colours.
    pub tone_map: ToneMap,
    /// Light from all around.
    pub ambient: Option<AmbientLight>,
    /// A glow at silhouettes.
    pub rim: Option<RimLight>,
    /// The lux at which an automatic range ends. The default is that of a full moon.
    pub range_lux: f32,
    /// Samples for each pixel: 1 or 4.
    pub msaa: u32,
    /// Whether any lamp casts shadows.
    pub shadows: bool,
    /// The technique for shadows.
    #[serde(skip_serializing_if = "is_default")]
    pub shadow_method: ShadowMethod,
    /// The most that paged shadows take, in MiB.
    pub shadow_memory: u32,
}

/// Unshadowed light from all around.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct AmbientLight {
    /// Multiplies both colours.
    pub lux: f32,
    /// Linear RGB from above.
    pub sky: [f32; 3],
    /// Linear RGB from below; `None` is the sky's, which makes the light constant.
    pub ground: Option<[f32; 3]>,
}

/// Settings for the right of the editor's picture. Each `None` is as on the left.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wipe {
    /// Where the divider stands, from 0 at the left to 1.
    pub position: f32,
    /// The light model.
    pub shading: Option<Shading>,
    /// The tone map.
    pub tone_map: Option<ToneMap>,
    /// What it shows.
    pub view: Option<View>,
    /// Whether it has shadows.
    pub shadows: Option<bool>,
}

/// What only the editor uses.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct EditorState {
    /// Where the camera stood at the last save.
    pub camera: Option<SavedView>,
    /// Cuts part of the scene away.
    pub section: Option<Section>,
    /// Whether animation plays on opening.
    #[serde(skip_serializing_if = "is_default")]
    pub play: bool,
}

/// A plane that hides one side of the scene from the camera, but not from the lamps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Section {
    /// The axis that it cuts across.
    pub axis: Axis,
    /// Where, in metres.
    pub at: f32,
    /// Hides the lower side in place of the higher.
    pub flip: bool,
}

/// One of the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    /// Across.
    X,
    /// Up.
    #[default]
    Y,
    /// Towards the default viewer.
    Z,
}

/// An upright camera.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedView {
    /// What `--camera` calls it.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// In metres.
    pub position: [f32; 3],
    /// The point that it looks at, in metres.
    pub target: [f32; 3],
    /// The vertical field of view, in degrees.
    pub fov: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self::from(&Settings::default())
    }
}

impl From<&Settings> for Look {
    fn from(settings: &Settings) -> Self {
        let Ambient { sky, ground } = settings.ambient;
        let lux = Vec3::from(sky).max(ground.into()).max_element();
        let color = |light: [f32; 3]| light.map(|channel| channel / lux);
        let shadows = settings.shadows.unwrap_or_default();
        Self {
            exposure: match settings.exposure {
                Exposure::Automatic => None,
                Exposure::Ev100(value) => Some(value),
            },
            shading: settings.shading,
            tone_map: settings.tone_map,
            ambient: (lux > 0.0).then(|| AmbientLight {
                lux,
                sky: color(sky),
                ground: (ground != sky).then(|| color(ground)),
            }),
            rim: settings.rim,
            range_lux: 0.25,
            msaa: settings.msaa,
            shadows: settings.shadows.is_some(),
            shadow_method: shadows.method,
            shadow_memory: shadows.memory_mib,
        }
    }
}

impl From<&Look> for Settings {
    fn from(look: &Look) -> Self {
        let ambient = look.ambient.map(|AmbientLight { lux, sky, ground }| Ambient {
            sky: sky.map(|channel| channel * lux),
            ground: ground.unwrap_or(sky).map(|channel| channel * lux),
        });
        Self {
            shading: look.shading,
            ambient: ambient.unwrap_or_default(),
            rim: look.rim,
            exposure: look.exposure.map_or(Exposure::Automatic, Exposure::Ev100),
            tone_map: look.tone_map,
            msaa: look.msaa,
            shadows: look.shadows.then(|| ShadowSettings {
                method: look.shadow_method,
                memory_mib: look.shadow_memory,
                ..ShadowSettings::default()
            }),
            ..Self::default()
        }
    }
}

impl Default for AmbientLight {
    fn default() -> Self {
        Self { lux: 1.0, sky: [1.0; 3], ground: None }
    }
}

impl Default for Wipe {
    fn default() -> Self {
        Self { position: 0.5, shading: None, tone_map: None, view: None, shadows: None }
    }
}

impl Wipe {
    /// The settings of the right side, given those of the left.
    pub fn applied_to(&self, left: &Settings) -> Settings {
        let shadows = self.shadows.unwrap_or(left.shadows.is_some());
        Settings {
            shading: self.shading.unwrap_or(left.shading),
            tone_map: self.tone_map.unwrap_or(left.tone_map),
            view: self.view.unwrap_or(left.view),
            shadows: shadows.then(|| left.shadows.unwrap_or_default()),
            ..left.clone()
        }
    }
}

impl Section {
    /// As [`Settings::section_plane`] takes it.
    pub fn plane(&self) -> [f32; 4] {
        let side = if self.flip { -1.0 } else { 1.0 };
        (Vec3::AXES[self.axis as usize].extend(-self.at) * side).into()
    }
}

impl Default for SavedView {
    fn default() -> Self {
        Self { name: String::new(), position: [0.0, 2.0, 5.0], target: [0.0; 3], fov: 55.0 }
    }
}

impl SavedView {
    /// The camera in the world.
    pub fn viewpoint(&self) -> Viewpoint {
        let near = (Vec3::from(self.position).distance(self.target.into()) / 200.0).max(1e-4);
        Viewpoint {
            camera: Camera::Perspective { y_fov: self.fov.to_radians(), near, far: None },
            ..Viewpoint::looking_at(self.position, self.target)
        }
    }
}
