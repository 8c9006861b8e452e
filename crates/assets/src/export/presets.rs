//! Changes a light so that an importer's habits bring it back to how it looked.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec3;
use manylight_core::{Aabb, Cone, Exposure, Falloff, Light, LightKind, linear_to_srgb};

use super::exposure::estimate_ev100;
use crate::{extras::Compensation, rig::Preset, stage::Stage};

/// Blender's standard import divides candela and lux by this many lumens a watt.
const BLENDER_LUMENS: f32 = 683.0;

/// Bevy and Godot square the fade towards the range. A range longer by the eighth root of 2 makes
/// the largest error smallest: 9% of the unfaded light, against 25%.
const SQUARED_FADE_RANGE: f32 = 1.090_507_7;

/// A lamp with no range gets one this many times the scene's size, where the fade is under 1%.
const UNLIMITED_RANGE: f32 = 4.0;

/// The widest half-angle that is no more than a right angle as an `f64` too.
const WIDEST_CONE: f32 = FRAC_PI_2.next_down();

pub struct Importer {
    pub preset: Preset,
    ev100: f32,
    exposure_is_estimated: bool,
    /// The distance across the geometry and the lamps, in the file's units.
    scene_size: f32,
    /// The file's units in a metre.
    units: f32,
}

impl Importer {
    pub fn new(preset: Preset, stage: &Stage, units: f32) -> Self {
        let held = match stage.settings.exposure {
            Exposure::Ev100(ev100) => Some(ev100),
            Exposure::Automatic => None,
        };
        let lamps = stage.lamps().iter().filter_map(|lamp| stage.scene.placed_light(lamp.node));
        let lamps = Aabb::around(lamps.map(|lamp| lamp.position));
        // With no geometry to go by, the lamps may be meant for a level of any size.
        let metres = match stage.bounds() {
            bounds if bounds.is_empty() => 250.0,
            bounds => 2.0 * bounds.union(lamps).half_size().length().max(1e-3),
        };
        Self {
            preset,
            ev100: held.unwrap_or_else(|| estimate_ev100(stage)),
            exposure_is_estimated: held.is_none(),
            scene_size: metres * units,
            units,
        }
    }

    /// What the user has to know or do on the other side.
    pub fn advice(&self) -> Vec<String> {
        let source = if self.exposure_is_estimated { "an estimate" } else { "the rig's" };
        let exposure = format!("EV100 {:.2} ({source})", self.ev100);
        let baked = format!("brightness is scaled so that the default exposure shows {exposure}");
        match self.preset {
            Preset::Gltf => Vec::new(),
            Preset::Blender => vec![baked],
            Preset::Godot => vec![
                baked,
                "Godot needs the script in docs/gltf.md for shadows and inverse-square falloff"
                    .into(),
            ],
            Preset::Bevy => vec![
                format!("set the camera's Exposure to {exposure}"),
                "Bevy needs the script in docs/gltf.md for shadows and spots' highlights".into(),
            ],
        }
    }

    /// The light to write, and how to undo the difference if there is any.
    pub fn adapt(&self, light: &Light) -> (Light, Option<Compensation>) {
        // glTF's colours end at 1, but that of a colour temperature goes beyond.
        let color_scale = Vec3::from(light.color).max_element().max(1.0);
        let mut change = Compensation {
            intensity_scale: color_scale * self.brightness() * self.falloff_match(light),
            color_scale: color_scale.recip(),
            srgb_color: self.preset == Preset::Bevy,
            ..Compensation::default()
        };
        let mut written = Light {
            intensity: light.intensity * change.intensity_scale,
            color: light.color.map(|channel| channel / color_scale),
            ..light.clone()
        };
        if change.srgb_color {
            written.color = written.color.map(|channel| linear_to_srgb(channel).min(1.0));
        }
        match (self.preset, light.range) {
            _ if light.kind == LightKind::Directional => written.range = None,
            (Preset::Gltf, _) => {}
            (Preset::Blender, range) => change.dropped_range = range,
            (Preset::Godot | Preset::Bevy, Some(range)) => {
                change.range_scale = SQUARED_FADE_RANGE;
                written.range = Some(range * SQUARED_FADE_RANGE);
            }
            (Preset::Godot | Preset::Bevy, None) => {
                change.invented_range = true;
                written.range = Some(UNLIMITED_RANGE * self.scene_size);
            }
        }
        if let LightKind::Spot(cone) = &mut written.kind {
            let inner = if self.preset == Preset::Blender { blended(cone) } else { cone.inner };
            // glTF wants the inner angle below the outer.
            let inner = inner.min(cone.outer * 0.9999);
            change.inner_share = (inner != cone.inner).then_some(cone.inner / cone.outer);
            (cone.inner, cone.outer) = (inner, cone.outer.min(WIDEST_CONE));
        }
        (written, Some(change).filter(|change| *change != Compensation::default()))
    }

    /// Blender and Godot show 1 as white, so the exposure goes into their lights.
    fn brightness(&self) -> f32 {
        let white = Exposure::WHITE_AT_EV_ZERO * self.ev100.exp2();
        match self.preset {
            Preset::Gltf | Preset::Bevy => 1.0,
            Preset::Blender => BLENDER_LUMENS / white,
            // An energy of 1 turns a white surface white, as π lux would.
            Preset::Godot => (PI * white).recip(),
        }
    }

    /// Makes the inverse square agree with a classic falloff at half the range, or at two metres.
    fn falloff_match(&self, light: &Light) -> f32 {
        let distance = light.range.map_or(2.0 * self.units, |range| range / 2.0);
        let physical = Light { falloff: Falloff::Physical, ..light.clone() };
        match self.preset {
            Preset::Gltf => 1.0,
            _ => light.attenuation(distance) / physical.attenuation(distance),
        }
    }
}

/// The inner angle that gives Blender's spot as many lumens as this one.
///
/// Blender takes `1 - inner / outer` as the share of the cone's solid angle over which it fades, by
/// a curve that lets half the light through. glTF's squared ramp lets a third through.
fn blended(cone: &Cone) -> f32 {
    let faded_share = cone.ramp_width() / Cone::new(0.0, cone.outer).ramp_width();
    cone.outer * (1.0 - faded_share * 4.0 / 3.0).max(0.0)
}
