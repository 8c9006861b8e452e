//! What glTF cannot say, kept in `extras.manylight`. Import and export share these definitions.

use std::{fmt::Display, str::FromStr};

use manylight_core::{Ambient, Exposure, RimLight, Settings};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{
    Fault,
    error::{At, Result, ensure},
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
    /// The colour temperature that is part of its light's colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kelvin: Option<f32>,
    /// The group that it is listed in, or empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// Its `orbit` and `flicker`, as a rig writes them.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub motion: Map<String, Value>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct NodeExtras {
    #[serde(flatten)]
    pub exported: Exported,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub casts_shadows: Option<bool>,
    /// The classic falloff's `a0`, `a1` and `a2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub falloff: Option<[f32; 3]>,
    /// The classic cone's floor and exponent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cone: Option<[f32; 2]>,
    /// An index into [`FileExtras::profiles`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<usize>,
    /// An index into [`FileExtras::slides`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub projected: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compensation: Option<Compensation>,
    /// Which of the node's surfaces let light through.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shadowless_surfaces: Vec<usize>,
}

/// How a light was changed to suit an importer. Undoing it, rather than restoring saved values,
/// keeps the brightness and colour that were set in the other tool.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Compensation {
    pub intensity_scale: f32,
    /// The colour was encoded as sRGB.
    pub srgb_color: bool,
    /// The true range; left out if it has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct MaterialExtras {
    pub shading: Option<String>,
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
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct ProfileTable {
    pub vertical: Vec<f32>,
    pub horizontal: Vec<f32>,
    pub candela: Vec<f32>,
}

/// The settings that belong to a scene rather than to the machine that draws it.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Look {
    #[serde(skip_serializing_if = "Option::is_none")]
    ev100: Option<f32>,
    /// The sky's lux, then the ground's.
    #[serde(skip_serializing_if = "Option::is_none")]
    ambient: Option<[[f32; 3]; 2]>,
    /// Red, green, blue, strength and power.
    #[serde(skip_serializing_if = "Option::is_none")]
    rim: Option<[f32; 5]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shading: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tone_map: Option<String>,
}

impl Look {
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
