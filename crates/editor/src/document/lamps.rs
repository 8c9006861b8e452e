//! New lamps, and changes of kind and brightness.

use glam::Vec3;
use manylight_assets::{
    Stage,
    rig::{Flicker, Kind, Lamp},
    stage::LampKey,
};
use manylight_core::Exposure;

use super::{Document, Item, Namer, Pose, rounded};

/// The exposure of a scene with nothing to meter: a living room's.
const DEFAULT_EV100: f32 = 5.0;

/// In a new rig, automatic ranges end where light falls to this share of white.
const FAINTEST: f32 = 1.0 / 128.0;

/// A familiar light source.
pub(crate) struct Bulb {
    pub name: &'static str,
    /// For a sun, lux.
    lumens: f32,
    kelvin: f32,
    /// For a sun, degrees.
    radius: f32,
    is_sun: bool,
    flickers: bool,
}

const fn bulb(name: &'static str, lumens: f32, kelvin: f32, radius: f32) -> Bulb {
    Bulb { name, lumens, kelvin, radius, is_sun: false, flickers: false }
}

pub(crate) const BULBS: [Bulb; 11] = [
    Bulb { flickers: true, ..bulb("Candle", 12.6, 1900.0, 0.01) },
    Bulb { flickers: true, ..bulb("Torch flame", 500.0, 1800.0, 0.06) },
    bulb("40 W bulb", 450.0, 2600.0, 0.03),
    bulb("60 W bulb", 800.0, 2700.0, 0.03),
    bulb("100 W bulb", 1600.0, 2850.0, 0.035),
    bulb("Fluorescent tube", 2800.0, 4100.0, 0.1),
    bulb("Daylight LED", 1100.0, 5600.0, 0.03),
    bulb("Sodium street lamp", 16000.0, 2050.0, 0.1),
    Bulb { is_sun: true, ..bulb("Noon sun", 100_000.0, 5800.0, 0.27) },
    Bulb { is_sun: true, ..bulb("Sunset", 400.0, 2800.0, 0.27) },
    Bulb { is_sun: true, ..bulb("Full moon", 0.25, 7500.0, 0.26) },
];

impl Bulb {
    pub fn apply(&self, lamp: &mut Lamp) {
        if self.is_sun != (lamp.kind == Kind::Sun) {
            lamp.kind = if self.is_sun { Kind::Sun } else { Kind::Point };
        }
        let sphere = if self.is_sun { 1.0 } else { 4.0 * std::f32::consts::PI };
        lamp.intensity = Some(self.lumens / sphere);
        (lamp.color, lamp.kelvin, lamp.radius) = ([1.0; 3], self.kelvin, self.radius);
        lamp.flicker = self.flickers.then_some(Flicker { amount: 0.25, speed: 6.0 });
    }
}

/// Rounded to this many significant figures.
pub(crate) fn significant(value: f32, figures: usize) -> f32 {
    format!("{value:.*e}", figures - 1).parse::<f32>().unwrap_or(value) + 0.0
}

fn tidy(value: f32) -> f32 {
    significant(value, 3)
}

impl Document {
    /// The length that counts as about a metre here: less in a small model, more in a vast one.
    pub fn yardstick(&self) -> f32 {
        let bounds = self.bounds();
        let diagonal = if bounds.is_empty() { 10.0 } else { 2.0 * bounds.half_size().length() };
        tidy((diagonal / 6.0).clamp(1e-4, 1.0).max(diagonal / 300.0))
    }

    /// The lux that makes a white surface white at the rig's exposure.
    pub fn white_lux(&self) -> f32 {
        Exposure::WHITE_AT_EV_ZERO
            * std::f32::consts::PI
            * self.rig().settings.exposure.unwrap_or(DEFAULT_EV100).exp2()
    }

    /// Fixes the exposure of a rig that has none, so that brighter lamps look brighter.
    pub fn hold_exposure(&mut self, metered: Option<f32>) {
        let ev100 = self.rig().settings.exposure.or(metered).unwrap_or(DEFAULT_EV100);
        self.amend(|rig| rig.settings.exposure = Some(ev100));
        if self.path.is_none() && self.rig().lights.is_empty() {
            let faintest = tidy(self.white_lux() * FAINTEST);
            self.amend(|rig| rig.settings.range_lux = faintest);
        }
    }

    /// A lamp that shows clearly at the rig's exposure, `offset` metres off a surface.
    pub fn new_lamp(&self, kind: Kind, point: Vec3, normal: Vec3, offset: f32) -> Lamp {
        let at_a_yardstick = self.white_lux() * self.yardstick().powi(2);
        let (name, intensity, direction) = match kind {
            Kind::Point => ("Point", at_a_yardstick, Vec3::NEG_Y),
            Kind::Spot => ("Spot", 8.0 * at_a_yardstick, normal),
            Kind::Sun => ("Sun", self.white_lux(), Vec3::new(-0.4, -0.85, -0.3)),
        };
        Lamp {
            name: name.into(),
            kind,
            position: rounded(point + normal * offset),
            direction: rounded(direction),
            intensity: Some(tidy(intensity)),
            ..Lamp::default()
        }
    }

    /// Adds lamps under names and ids of their own, and selects them.
    pub fn add_lamps(&mut self, label: &'static str, lamps: impl IntoIterator<Item = Lamp>) {
        let (mut namer, mut added) = (Namer::new(&self.stage), Vec::new());
        self.edit(label, |rig| {
            for lamp in lamps {
                let (id, name) = (rig.unused_id(), namer.next(&lamp.name));
                rig.lights.push(Lamp { id, name, ..lamp }.into());
                added.push(Item::Lamp(LampKey::Rig(id)));
            }
        });
        if self.refusal.is_none() {
            self.select(added);
        }
    }

    /// Changes lamps' kind. Between candela and a sun's lux, the surface that a lamp points at,
    /// `distance` metres away, stays as bright.
    pub fn set_kind(&mut self, kind: Kind, mut distance: impl FnMut(&Stage, Pose) -> f32) {
        let changed = self.selected_lamps().map(|staged| {
            let mut lamp = Lamp { kind, ..Lamp::clone(&staged.lamp) };
            if (kind == Kind::Sun) != (staged.lamp.kind == Kind::Sun) {
                let metres = distance(&self.stage, Pose::of(&self.stage, staged.node));
                let point = manylight_core::Light {
                    falloff: lamp.falloff,
                    ..manylight_core::Light::point(1.0)
                };
                let (lux, degrees) = (point.attenuation(metres), metres.recip().to_degrees());
                let power = if kind == Kind::Sun { 1 } else { -1 };
                lamp.intensity = Some(tidy(staged.light.intensity * lux.powi(power)));
                lamp.radius = tidy(lamp.radius * degrees.powi(power)).min(10.0);
            }
            (staged.key.clone(), lamp)
        });
        let rig = self.stage.rig_with(changed);
        self.replace("Change kind", rig);
    }

    /// Puts the selected lamps in a new group.
    pub fn group(&mut self) {
        let name = Namer::new(&self.stage).next("Group");
        self.edit_selected("Group", |lamp, _| lamp.group.clone_from(&name));
    }

    /// Doubles each selected lamp's brightness for each stop.
    pub fn brighten(&mut self, stops: f32) {
        self.edit_selected("Brightness", |lamp, staged| {
            lamp.intensity = Some(staged.light.intensity * stops.exp2());
        });
    }
}
