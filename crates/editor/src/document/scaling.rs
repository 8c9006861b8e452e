//! Changing a model's unit without disturbing how it is lit.

use std::sync::Arc;

use glam::Vec3;
use manylight_assets::{
    rig::{Lamp, LampChanges, Rig},
    stage::LampKey,
};

use super::{Document, Item, Pose};
use crate::picking::Picker;

/// A change of size about a point.
#[derive(Clone, Copy)]
pub(crate) struct Resize {
    pub origin: Vec3,
    pub factor: f32,
}

impl Resize {
    pub fn moved(&self, point: [f32; 3]) -> [f32; 3] {
        (self.origin + (Vec3::from(point) - self.origin) * self.factor).into()
    }

    fn apply_to_all_but_lamps(&self, rig: &mut Rig) {
        for prop in &mut rig.props {
            prop.position = self.moved(prop.position);
            prop.size = prop.size.map(|side| side * self.factor);
        }
        for view in &mut rig.views {
            (view.position, view.target) = (self.moved(view.position), self.moved(view.target));
        }
        rig.models.iter_mut().for_each(|model| model.position = self.moved(model.position));
        if let Some(section) = &mut rig.editor.section {
            section.at = self.moved([section.at; 3])[section.axis as usize];
        }
    }
}

impl Document {
    /// Sets a model's metres per unit. What stood on it moves with its surfaces, and lights them as
    /// before: for the level that is everything, and for an added model the lamps around it.
    /// Returns how the world changed, if the model is the level.
    pub fn set_unit_scale(&mut self, id: u32, scale: f32, picker: &mut Picker) -> Option<Resize> {
        let entry = self.rig().model(id)?;
        let resize = Resize { origin: entry.position.into(), factor: scale / entry.scale };
        let is_level = self.rig().models[0].id == id;
        let bounds = self.bounds_of([&Item::Model(id)], picker);
        let mut rig = self.rig().clone();
        for lamp in &mut rig.lights {
            let position =
                Pose::of(&self.stage, self.stage.lamp(&LampKey::Rig(lamp.id))?.node).position;
            let belongs = match &lamp.fixture {
                Some(fixture) => self.rig().model_of(fixture) == Some(id),
                None => {
                    is_level || bounds.distance_to(position) <= bounds.half_size().length() / 2.0
                }
            };
            if belongs {
                *lamp = Arc::new(resized(lamp, resize));
            }
        }
        if is_level {
            resize.apply_to_all_but_lamps(&mut rig);
        }
        let model = rig.model_mut(id)?;
        model.scale = scale;
        for (path, changes) in &mut model.lights {
            if let Some(staged) = self.stage.lamp(&LampKey::Model(id, path.as_str().into())) {
                Arc::make_mut(changes).scale(resize.factor, staged.lamp.kind);
            }
        }
        self.replace("Unit scale", rig);
        self.bounds = None;
        (is_level && self.refusal.is_none()).then_some(resize)
    }
}

fn resized(lamp: &Lamp, resize: Resize) -> Lamp {
    let mut changes = LampChanges::from(lamp.clone());
    changes.scale(resize.factor, lamp.kind);
    let mut lamp = Lamp::from(changes);
    // A fixture's lamp is placed in the model's own units.
    if lamp.fixture.is_none() {
        lamp.position = resize.moved(lamp.position);
        lamp.orbit.iter_mut().for_each(|orbit| orbit.center = resize.moved(orbit.center));
    }
    lamp
}
