//! Why a point is as bright as it is.

use manylight_assets::{Stage, stage::LampKey};
use manylight_core::{PlacedLight, luminance};
use manylight_scene::Name;

use crate::picking::{Hit, Picker, Ray};

/// What becomes of one lamp's light on its way to a point.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fate {
    Arrives,
    /// By the object of this name.
    Blocked(String),
    Behind,
    OutsideBeam,
    OutOfRange,
}

pub(crate) struct Contribution {
    pub key: LampKey,
    /// What it would give with nothing in the way.
    pub lux: f32,
    pub fate: Fate,
}

/// The light of every shining lamp at a point: first what arrives, then what is blocked, each
/// brightest first.
pub(crate) fn contributions(stage: &Stage, picker: &mut Picker, at: &Hit) -> Vec<Contribution> {
    let shining = stage.lamps().iter().filter(|staged| staged.shines);
    let placed =
        shining.filter_map(|staged| Some((staged, stage.scene.placed_light(staged.node)?)));
    let mut all: Vec<_> = placed
        .map(|(staged, placed)| {
            let lux = luminance(placed.illuminance(at.point.into(), at.smooth_normal.into()));
            Contribution {
                key: staged.key.clone(),
                lux,
                fate: fate(stage, picker, at, &placed, lux),
            }
        })
        .collect();
    let rank = |one: &Contribution| one.fate != Fate::Arrives;
    all.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.lux.total_cmp(&a.lux)));
    all
}

fn fate(stage: &Stage, picker: &mut Picker, at: &Hit, placed: &PlacedLight, lux: f32) -> Fate {
    let (toward, distance) = placed.seen_from(at.point.into());
    if lux <= 0.0 {
        return match placed.light.attenuation(distance) {
            0.0 => Fate::OutOfRange,
            _ if at.smooth_normal.dot(toward.into()) <= 0.0 => Fate::Behind,
            _ => Fate::OutsideBeam,
        };
    }
    if !placed.light.casts_shadows || stage.settings.shadows.is_none() {
        return Fate::Arrives;
    }
    // Enough to clear the rounding of the point that was clicked.
    let margin = 1e-4 * at.distance + 1e-6 * at.point.length();
    let ray = Ray::new(at.point + at.normal * margin, toward.into());
    match picker.blocker(&stage.scene, ray, (distance - 2.0 * margin).min(f32::MAX)) {
        Some(blocker) => Fate::Blocked(describe(stage, &blocker)),
        None => Fate::Arrives,
    }
}

/// An object's name, and its material's where one object has many.
pub(crate) fn describe(stage: &Stage, hit: &Hit) -> String {
    let name = stage.scene.get::<Name>(hit.node).map(|name| name.0.clone()).unwrap_or_default();
    let surfaces = stage.scene.get::<manylight_scene::Surfaces>(hit.node);
    let several = surfaces.as_ref().filter(|surfaces| surfaces.0.len() > 1 || name.is_empty());
    match several
        .and_then(|surfaces| surfaces.0.get(hit.surface))
        .map(|part| part.material.name.as_str())
    {
        None | Some("") if name.is_empty() => "an unnamed object".into(),
        None | Some("") => name,
        Some(material) if name.is_empty() => material.into(),
        Some(material) => format!("{name} ({material})"),
    }
}
