//! Copying and pasting, by way of a small rig.

use std::path::Path;

use glam::Vec3;
use manylight_assets::rig::{Lamp, ModelEntry, Prop, Rig, Shape};
use manylight_core::Aabb;

use super::{Document, Item, Namer, rounded};

impl Document {
    /// The selected lamps, props and added models, as a rig of their own.
    pub fn copy(&self) -> Rig {
        let mut copy = Rig::default();
        copy.lights = self.selected_lamps().map(|staged| self.detached(staged).into()).collect();
        let (props, models) = (self.rig().props.iter(), self.rig().models.iter().skip(1));
        copy.props =
            props.filter(|prop| self.selection.contains(&Item::Prop(prop.id))).cloned().collect();
        copy.models = models
            .filter(|model| self.selection.contains(&Item::Model(model.id)))
            .cloned()
            .collect();
        copy
    }

    /// Adds a copy's contents and selects them. They centre on `place`, or stay where they were.
    pub fn paste(&mut self, label: &'static str, copy: &Rig, place: Option<Vec3>) {
        let time = self.stage.time();
        let positions =
            (copy.lights.iter().map(|lamp| lamp.transform(time).translation.to_array()))
                .chain(copy.props.iter().map(|prop| prop.position))
                .chain(copy.models.iter().map(|model| model.position));
        let offset = place.map_or(Vec3::ZERO, |place| place - Aabb::around(positions).center());
        let moved = |point: [f32; 3]| rounded(Vec3::from(point) + offset);
        let lamps = copy.lights.iter().map(|lamp| {
            let mut lamp = Lamp { position: moved(lamp.position), ..Lamp::clone(lamp) };
            lamp.orbit.iter_mut().for_each(|orbit| orbit.center = moved(orbit.center));
            lamp
        });
        self.add_lamps(label, lamps);
        let (mut namer, mut added) = (Namer::new(&self.stage), Vec::new());
        self.edit(label, |rig| {
            for prop in &copy.props {
                let (id, name) = (rig.unused_id(), namer.next(&prop.name));
                rig.props.push(Prop { id, name, position: moved(prop.position), ..prop.clone() });
                added.push(Item::Prop(id));
            }
            for model in &copy.models {
                let id = rig.unused_id();
                rig.models.push(ModelEntry {
                    id,
                    position: moved(model.position),
                    ..model.clone()
                });
                added.push(Item::Model(id));
            }
        });
        self.selection.extend(added);
    }

    /// Stands a new prop on a surface.
    pub fn add_prop(&mut self, shape: Shape, point: Vec3, normal: Vec3) {
        let side = self.yardstick() * if shape == Shape::Plane { 4.0 } else { 1.0 };
        let lift = if shape == Shape::Plane { 0.002 } else { 0.5 } * side;
        let (name, position) = (shape.to_string(), rounded(point + normal * lift));
        let mut copy = Rig::default();
        copy.props.push(Prop { name, shape, position, size: [side; 3], ..Prop::default() });
        self.paste("Add prop", &copy, None);
    }

    pub fn add_model(&mut self, path: &Path, point: Vec3) {
        let mut copy = Rig::default();
        copy.models.push(ModelEntry { position: rounded(point), ..ModelEntry::new(path) });
        self.paste("Add model", &copy, None);
    }
}
