//! Values that parse but make no sense.

use std::sync::Arc;

use glam::Vec3;
use manylight_core::LightError;

use super::{Lamp, LampChanges, Look, ModelEntry, Prop, Range, Rig, SavedView};

/// Lengths beyond this many metres, and brightnesses beyond its square, overflow later sums.
const LARGEST: f32 = 1e9;

type Checked = Result<(), LightError>;

/// A senseless value, and the keys and list positions that lead to its table.
pub(super) struct Fault {
    pub table: Vec<String>,
    pub error: LightError,
}

fn check(field: &'static str, value: f32, holds: bool, expected: &'static str) -> Checked {
    let sound = holds && value.abs() <= LARGEST * LARGEST;
    sound.then_some(()).ok_or(LightError { field, value, expected })
}

fn bounded(field: &'static str, values: &[f32]) -> Checked {
    let expected = "a number within a billion of zero";
    values.iter().try_for_each(|value| check(field, *value, value.abs() <= LARGEST, expected))
}

fn not_negative(field: &'static str, values: &[f32]) -> Checked {
    values.iter().try_for_each(|value| check(field, *value, *value >= 0.0, "zero or more"))
}

/// A light's colour may pass 1, but far beyond that it was typed in bytes.
fn tint(field: &'static str, values: &[f32]) -> Checked {
    not_negative(field, values)?;
    let expected = "at most 10: white is 1, not 255";
    values.iter().try_for_each(|value| check(field, *value, *value <= 10.0, expected))
}

fn positive(field: &'static str, values: &[f32]) -> Checked {
    values.iter().try_for_each(|value| check(field, *value, *value > 0.0, "more than zero"))
}

fn share(field: &'static str, value: f32) -> Checked {
    check(field, value, (0.0..=1.0).contains(&value), "from 0 to 1")
}

impl Lamp {
    /// Names the first field that makes no sense.
    pub fn validate(&self) -> Result<(), LightError> {
        bounded("position", &self.position)?;
        bounded("direction", &self.direction)?;
        bounded("roll", &[self.roll])?;
        let length = Vec3::from(self.direction).length();
        check("direction", length, length > 0.0, "longer than zero")?;
        not_negative("intensity", self.intensity.as_slice())?;
        tint("color", &self.color)?;
        not_negative("radius", &[self.radius])?;
        not_negative("bulb", &[self.bulb])?;
        let plausible = self.kelvin == 0.0 || (1000.0..=20000.0).contains(&self.kelvin);
        check("kelvin", self.kelvin, plausible, "from 1000 to 20000")?;
        let opens = self.outer > 0.0 && self.outer <= 90.0;
        check("outer", self.outer, opens, "a half-angle above 0 and up to 90 degrees")?;
        // A narrow cone typed without its inner angle takes the default, cut down to fit.
        let fits = (0.0..=self.outer).contains(&self.inner) || self.inner == Self::default().inner;
        check("inner", self.inner, fits, "from zero to the outer angle")?;
        if let Range::Metres(range) = self.range {
            positive("range", &[range])?;
        }
        if let Some(orbit) = self.orbit {
            bounded("center", &orbit.center)?;
            check("period", orbit.period, orbit.period.abs() >= 0.01, "at least 0.01 seconds")?;
        }
        if let Some(flicker) = self.flicker {
            share("amount", flicker.amount)?;
            not_negative("speed", &[flicker.speed])?;
        }
        Self { kind: super::Kind::Spot, ..self.clone() }.light(None, 1.0).validate()
    }
}

impl Look {
    fn validate(&self) -> Checked {
        if let Some(value) = self.exposure {
            check("exposure", value, value.abs() <= 60.0, "from -60 to 60")?;
        }
        positive("range_lux", &[self.range_lux])?;
        check("msaa", self.msaa as f32, [1, 4].contains(&self.msaa), "1 or 4")?;
        positive("shadow_memory", &[self.shadow_memory as f32])?;
        if let Some(ambient) = self.ambient {
            not_negative("lux", &[ambient.lux])?;
            tint("sky", &ambient.sky)?;
            tint("ground", &ambient.ground.unwrap_or_default())?;
        }
        self.rim.map_or(Ok(()), |rim| {
            not_negative("color", &rim.color)?;
            not_negative("strength", &[rim.strength])?;
            positive("power", &[rim.power])
        })
    }
}

impl Prop {
    fn validate(&self) -> Checked {
        bounded("position", &self.position)?;
        bounded("rotation", &self.rotation)?;
        bounded("size", &self.size)?;
        positive("size", &self.size)?;
        self.color.iter().try_for_each(|channel| share("color", *channel))?;
        share("roughness", self.roughness)?;
        share("metallic", self.metallic)?;
        positive("repeat", self.repeat.as_slice())
    }
}

impl ModelEntry {
    fn validate(&self) -> Checked {
        bounded("scale", &[self.scale])?;
        positive("scale", &[self.scale])?;
        bounded("position", &self.position)?;
        bounded("rotation", &self.rotation)
    }
}

impl SavedView {
    pub(crate) fn validate(&self) -> Checked {
        bounded("position", &self.position)?;
        bounded("target", &self.target)?;
        check("fov", self.fov, self.fov > 0.0 && self.fov < 180.0, "between 0 and 180 degrees")
    }
}

impl Rig {
    /// Names the first field that makes no sense, sparing the lamps shared with a `sound` rig.
    pub fn validate_since(&self, sound: &Self) -> Result<(), LightError> {
        self.first_fault(sound).map_err(|fault| fault.error)
    }

    pub(super) fn validate(&self) -> Result<(), Fault> {
        self.first_fault(&Self::default())
    }

    fn first_fault(&self, sound: &Self) -> Result<(), Fault> {
        let at = |table: &[&dyn ToString], checked: Checked| {
            let table = || table.iter().map(|key| key.to_string()).collect();
            checked.map_err(|error| Fault { table: table(), error })
        };
        for (list, count, most, expected) in [
            ("models", self.models.len(), 256, "a list of at most 256"),
            ("props", self.props.len(), 4096, "a list of at most 4096"),
            ("lights", self.lights.len(), 4096, "a list of at most 4096"),
        ] {
            at(&[], check(list, count as f32, count <= most, expected))?;
        }
        at(&[&"settings"], self.settings.validate())?;
        at(&[&"wipe"], self.wipe.map_or(Ok(()), |wipe| share("position", wipe.position)))?;
        at(&[&"editor"], self.editor.camera.as_ref().map_or(Ok(()), SavedView::validate))?;
        at(&[&"editor"], bounded("at", self.editor.section.map(|section| section.at).as_slice()))?;
        for (index, model) in self.models.iter().enumerate() {
            at(&[&"models", &index], model.validate())?;
            // The widest cone, because the model's own light may have any.
            let widest = Lamp { outer: 90.0, ..Lamp::default() };
            let known = sound.model(model.id).map(|model| &model.lights);
            let is_new = |(path, changes): &(&String, &Arc<LampChanges>)| {
                !known
                    .and_then(|known| known.get(*path))
                    .is_some_and(|old| Arc::ptr_eq(old, changes))
            };
            for (path, changes) in model.lights.iter().filter(is_new) {
                at(&[&"models", &index, &"lights", path], changes.applied_to(&widest).validate())?;
            }
            for (name, changes) in &model.materials {
                let checked = not_negative("light_map_lux", changes.light_map_lux.as_slice());
                at(&[&"models", &index, &"materials", name], checked)?;
            }
        }
        let mut views = self.views.iter().enumerate();
        views.try_for_each(|(index, view)| at(&[&"views", &index], view.validate()))?;
        let mut props = self.props.iter().enumerate();
        props.try_for_each(|(index, prop)| at(&[&"props", &index], prop.validate()))?;
        let mut lamps = self.lights.iter().enumerate().filter(|(index, lamp)| {
            !sound.lights.get(*index).is_some_and(|old| Arc::ptr_eq(old, lamp))
        });
        lamps.try_for_each(|(index, lamp)| at(&[&"lights", &index], lamp.validate()))
    }
}
