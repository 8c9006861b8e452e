//! What glTF cannot say, kept in `extras.manylight`. Import and export share these definitions.
//! Export leaves out each field that is `None`.

use std::{fmt::Display, str::FromStr};

use manylight_core::{
    Ambient, Exposure, LampProfile, Light, LightKind, Material, RimLight, Settings, srgb_to_linear,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{
    Fault,
    error::{At, Result, ensure},
    rig::SavedView,
};

pub(crate) const KEY: &str = "manylight";

/// Reads our part of an object's extras.
pub(crate) fn read<T: DeserializeOwned + Default>(extras: &Value) -> Result<T> {
    let Some(ours) = extras.get(KEY) else { return Ok(T::default()) };
    serde_path_to_error::deserialize(ours).map_err(Fault::invalid).at("extras.manylight")
}

/// What a rig knew about a node when it was exported. It comes back as a component of that node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exported {
    /// The id of the lamp, prop or model that a rig added, so that the rig knows it when it comes
    /// back inside a model. A model's own lamp has none.
    #[serde(with = "signed")]
    pub id: Option<u32>,
    /// The colour temperature that is part of its light's colour.
    pub kelvin: Option<f32>,
    /// The group that it is listed in, or empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// Its `orbit`, `flicker` and `bulb`, as a rig writes them.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub motion: Map<String, Value>,
}

/// Blender keeps extras only if their whole numbers fit 32 signed bits.
mod signed {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(id: &Option<u32>, serializer: S) -> Result<S::Ok, S::Error> {
        id.map(u32::cast_signed).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
        Ok(Option::<f64>::deserialize(from)?.map(|id| id as i64 as u32))
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct NodeExtras {
    #[serde(flatten)]
    pub exported: Exported,
    pub radius: Option<f32>,
    pub casts_shadows: Option<bool>,
    /// The classic falloff's `a0`, `a1` and `a2`.
    pub falloff: Option<[f32; 3]>,
    /// The classic cone's floor and exponent.
    pub cone: Option<[f32; 2]>,
    /// An index into [`FileExtras::profiles`].
    pub profile: Option<usize>,
    /// An index into [`FileExtras::slides`].
    pub projected: Option<usize>,
    pub compensation: Option<Compensation>,
    /// Each of the node's surfaces that glows in part becomes two: the dark part, then the rest.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub split_glow: bool,
    /// Which of the node's surfaces let light through.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shadowless_surfaces: Vec<usize>,
}

/// How a light was changed to suit an importer. Undoing it, rather than restoring saved values,
/// keeps the brightness, colour and range that were set in the other tool.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Compensation {
    pub intensity_scale: f32,
    pub color_scale: f32,
    pub range_scale: f32,
    /// The scaled colour was encoded as sRGB.
    pub srgb_color: bool,
    /// The light has no range, but the importer needs one.
    pub invented_range: bool,
    /// The range, for an importer that forgets it.
    pub dropped_range: Option<f32>,
    /// The true inner angle over the outer.
    pub inner_share: Option<f32>,
}

impl Default for Compensation {
    fn default() -> Self {
        Self {
            intensity_scale: 1.0,
            color_scale: 1.0,
            range_scale: 1.0,
            srgb_color: false,
            invented_range: false,
            dropped_range: None,
            inner_share: None,
        }
    }
}

impl Compensation {
    pub fn undo(self, light: &mut Light) {
        light.intensity /= self.intensity_scale;
        let linear = |channel| if self.srgb_color { srgb_to_linear(channel) } else { channel };
        light.color = light.color.map(|channel| linear(channel) / self.color_scale);
        let range = light.range.filter(|_| !self.invented_range);
        light.range = range.map(|range| range / self.range_scale).or(self.dropped_range);
        if let (LightKind::Spot(cone), Some(share)) = (&mut light.kind, self.inner_share) {
            cone.inner = cone.outer * share;
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct MaterialExtras {
    pub shading: Option<String>,
}

impl MaterialExtras {
    pub fn of(material: &Material) -> Self {
        Self { shading: material.shading.map(|shading| shading.to_string()) }
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FileExtras {
    #[serde(flatten)]
    pub look: Look,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub profiles: Vec<ProfileTable>,
    /// The pictures that spots project, as data URIs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub slides: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub views: Vec<SavedView>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct ProfileTable {
    pub vertical: Vec<f32>,
    pub horizontal: Vec<f32>,
    pub candela: Vec<f32>,
}

impl ProfileTable {
    pub fn of(profile: &LampProfile) -> Self {
        let (vertical, horizontal) = (profile.vertical_angles(), profile.horizontal_angles());
        let plane = |around: &f32| {
            let around = *around;
            vertical.iter().map(move |down| profile.candela(*down, around))
        };
        let candela = horizontal.iter().flat_map(plane).collect();
        Self { vertical: vertical.into(), horizontal: horizontal.into(), candela }
    }
}

/// The settings that belong to a scene rather than to the machine that draws it.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Look {
    ev100: Option<f32>,
    /// The sky's lux, then the ground's.
    ambient: Option<[[f32; 3]; 2]>,
    /// Red, green, blue, strength and power.
    rim: Option<[f32; 5]>,
    shading: Option<String>,
    tone_map: Option<String>,
}

impl Look {
    pub fn of(settings: &Settings) -> Self {
        fn unless_default<T: Default + PartialEq>(value: T) -> Option<T> {
            Some(value).filter(|value| *value != T::default())
        }
        Self {
            ev100: match settings.exposure {
                Exposure::Ev100(ev100) => Some(ev100),
                Exposure::Automatic => None,
            },
            ambient: unless_default([settings.ambient.sky, settings.ambient.ground]),
            rim: (settings.rim)
                .map(|RimLight { color: [r, g, b], strength, power }| [r, g, b, strength, power]),
            shading: unless_default(settings.shading).map(|shading| shading.to_string()),
            tone_map: unless_default(settings.tone_map).map(|tone_map| tone_map.to_string()),
        }
    }

    pub fn settings(&self) -> Result<Settings> {
        let [sky, ground] = self.ambient.unwrap_or_default();
        let mut amounts = sky.iter().chain(&ground).chain(self.rim.iter().flatten());
        ensure!(
            amounts.all(|amount| amount.is_finite() && *amount >= 0.0),
            "ambient and rim light must be zero or more"
        );
        ensure!(self.ev100.is_none_or(|ev| ev.abs() <= 100.0), "ev100 must be from -100 to 100");
        Ok(Settings {
            exposure: self.ev100.map_or(Exposure::Automatic, Exposure::Ev100),
            ambient: Ambient { sky, ground },
            rim: self.rim.map(|[r, g, b, strength, power]| RimLight {
                color: [r, g, b],
                strength,
                power,
            }),
            shading: named(self.shading.as_deref()).at("shading")?.unwrap_or_default(),
            tone_map: named(self.tone_map.as_deref()).at("tone_map")?.unwrap_or_default(),
            ..Settings::default()
        })
    }
}

/// The variant of a settings enum that has this name.
pub(crate) fn named<T: FromStr + Display + strum::VariantArray>(
    name: Option<&str>,
) -> Result<Option<T>> {
    let parse = |name: &str| {
        name.trim().to_lowercase().parse().map_err(|_| {
            let names: Vec<String> = T::VARIANTS.iter().map(T::to_string).collect();
            Fault::invalid(format_args!("{name:?} is not one of {}", names.join(", ")))
        })
    };
    name.map(parse).transpose()
}
