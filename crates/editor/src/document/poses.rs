//! Where things are in the world, whatever space the rig keeps them in.

use std::{collections::HashMap, ops::Range};

use glam::{Affine3A, EulerRot, Quat, Vec3};
use manylight_assets::{Stage, rig::Lamp, stage::StagedLamp};
use manylight_core::{Aabb, facing};
use manylight_scene::{Entity, Placement};

use super::{Document, Item};
use crate::picking::{Hit, Picker};

/// A place and a heading in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    pub fn of(stage: &Stage, node: Entity) -> Self {
        let placement = placement(stage, Some(node));
        Self { position: placement.position(), rotation: placement.rotation() }
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }
}

/// To a tenth of a millimetre, so that the file stays readable.
pub(crate) fn rounded(point: Vec3) -> [f32; 3] {
    point.to_array().map(|value| ((f64::from(value) * 1e4).round() / 1e4) as f32 + 0.0)
}

fn placement(stage: &Stage, node: Option<Entity>) -> Placement {
    node.and_then(|node| stage.scene.get::<Placement>(node).map(|at| *at)).unwrap_or_default()
}

/// Sets a lamp's position and direction so that under `parent` it now stands at `pose`.
pub(super) fn put_lamp(lamp: &mut Lamp, stage: &Stage, parent: Option<Entity>, pose: Pose) {
    let local = placement(stage, parent).world_from_local.inverse()
        * Affine3A::from_rotation_translation(pose.rotation, pose.position);
    let local = Placement { world_from_local: local, hidden: false };
    let back = lamp.orbit.map_or(Quat::IDENTITY, |orbit| orbit.turn(stage.time()).inverse());
    let center = lamp.orbit.map_or(Vec3::ZERO, |orbit| orbit.center.into());
    let position = center + back * (local.position() - center);
    let magnified = placement(stage, parent).world_from_local.matrix3.determinant().abs() > 1e3;
    lamp.position = if magnified { position.into() } else { rounded(position) };
    let rotation = back * local.rotation();
    if !same_rotation(rotation, lamp.rotation()) {
        lamp.set_rotation(rotation);
    }
}

fn same_rotation(this: Quat, that: Quat) -> bool {
    this.abs_diff_eq(that, 1e-5) || this.abs_diff_eq(-that, 1e-5)
}

fn degrees(rotation: Quat) -> [f32; 3] {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    [x, y, z].map(|angle| (angle.to_degrees() * 100.0).round() / 100.0 + 0.0)
}

impl Document {
    pub fn node_of(&self, item: &Item) -> Option<Entity> {
        let stage = &self.stage;
        match item {
            Item::Lamp(key) => Some(stage.lamp(key)?.node),
            Item::Prop(id) => Some(stage.props().iter().find(|prop| prop.id == *id)?.node),
            Item::Model(id) => Some(stage.model(*id)?.root),
            Item::Object(model, path) => Some(stage.model(*model)?.object_at(path)?.0),
        }
    }

    /// Which of its node's surfaces an item is, unless it is the whole node.
    pub fn surfaces_of(&self, item: &Item) -> Option<Range<usize>> {
        let Item::Object(model, path) = item else { return None };
        self.stage.model(*model)?.object_at(path)?.1
    }

    /// What a click on a surface selects: a prop, an added model as a whole, or a part of the level.
    pub fn item_at(&self, Hit { node, surface, .. }: Hit) -> Option<Item> {
        if let Some(prop) = self.stage.props().iter().find(|prop| prop.node == node) {
            return Some(Item::Prop(prop.id));
        }
        let mut models = self.stage.models().iter();
        let (id, path) =
            models.find_map(|model| Some((model.id, model.path_of_surface(node, surface)?)))?;
        let is_level = self.rig().models.first().is_some_and(|level| level.id == id);
        Some(if is_level { Item::Object(id, path) } else { Item::Model(id) })
    }

    /// The selected things that can move, and where they are.
    pub fn selected_poses(&self) -> Vec<(Item, Pose)> {
        self.movable().map(|(item, node)| (item.clone(), Pose::of(&self.stage, node))).collect()
    }

    pub fn selected_positions(&self) -> impl Iterator<Item = Vec3> {
        self.movable().map(|(_, node)| placement(&self.stage, Some(node)).position())
    }

    fn movable(&self) -> impl Iterator<Item = (&Item, Entity)> {
        let movable = self.selection.iter().filter(|item| !matches!(item, Item::Object(..)));
        movable.filter_map(|item| Some((item, self.node_of(item)?)))
    }

    /// The box around some items, in metres.
    pub fn bounds_of<'a>(
        &self,
        items: impl IntoIterator<Item = &'a Item>,
        picker: &mut Picker,
    ) -> Aabb {
        let around = |item| {
            let (scene, node) = (&self.stage.scene, self.node_of(item)?);
            let solid = match self.surfaces_of(item) {
                Some(surfaces) => picker.bounds_of_surfaces(scene, node, surfaces),
                None => picker.bounds_of(scene, node),
            };
            let place = Aabb::around([Pose::of(&self.stage, node).position]);
            Some(if solid.is_empty() { place } else { solid })
        };
        items.into_iter().filter_map(around).collect()
    }

    pub fn set_poses(
        &mut self,
        label: &'static str,
        poses: impl IntoIterator<Item = (Item, Pose)>,
    ) {
        let (stage, mut lamps, mut solids) = (&self.stage, Vec::new(), HashMap::new());
        for (item, pose) in poses {
            match item {
                Item::Lamp(key) => lamps.extend(stage.lamp(&key).map(|staged| {
                    let mut lamp = Lamp::clone(&staged.lamp);
                    put_lamp(&mut lamp, stage, stage.scene.parent(staged.node), pose);
                    (key, lamp)
                })),
                Item::Prop(id) | Item::Model(id) => _ = solids.insert(id, pose),
                Item::Object(..) => {}
            }
        }
        let mut rig = stage.rig_with(lamps);
        for prop in &mut rig.props {
            let Some(pose) = solids.get(&prop.id) else { continue };
            if !same_rotation(pose.rotation, prop.transform().rotation) {
                prop.rotation = degrees(pose.rotation);
            }
            prop.position = rounded(pose.position);
        }
        for model in &mut rig.models {
            let Some(pose) = solids.get(&model.id) else { continue };
            (model.position, model.rotation) = (rounded(pose.position), degrees(pose.rotation));
        }
        self.replace(label, rig);
    }

    /// Changes the pose of everything selected that can move.
    pub fn change_poses(&mut self, label: &'static str, change: impl Fn(&mut Pose)) {
        let mut poses = self.selected_poses();
        poses.iter_mut().for_each(|(_, pose)| change(pose));
        self.set_poses(label, poses);
    }

    /// Turns every selected lamp to a point.
    pub fn aim_at(&mut self, target: Vec3) {
        let lamps =
            self.selected_poses().into_iter().filter(|(item, _)| matches!(item, Item::Lamp(_)));
        let aim = |pose: Pose| Pose { rotation: facing(target - pose.position), ..pose };
        self.set_poses("Aim", lamps.map(|(item, pose)| (item, aim(pose))));
    }

    /// Makes every selected lamp circle a point.
    pub fn orbit_around(&mut self, center: Vec3) {
        self.edit_lamps("Orbit", &self.selected_keys(), |lamp, staged, stage| {
            let parent = stage.scene.parent(staged.node);
            let center =
                placement(stage, parent).world_from_local.inverse().transform_point3(center);
            let period = lamp.orbit.map_or(8.0, |orbit| orbit.period);
            lamp.orbit = Some(manylight_assets::rig::Orbit { center: rounded(center), period });
            put_lamp(lamp, stage, parent, Pose::of(stage, staged.node));
        });
    }

    /// The point in the world that a lamp circles.
    pub fn orbit_center(&self, staged: &StagedLamp) -> Option<Vec3> {
        let parent = placement(&self.stage, self.stage.scene.parent(staged.node));
        Some(parent.world_from_local.transform_point3(staged.lamp.orbit?.center.into()))
    }

    /// A free-standing copy of a lamp, in the same place.
    pub fn detached(&self, staged: &StagedLamp) -> Lamp {
        let borrows = self.stage.lender_for_copy(staged);
        let mut lamp = Lamp { fixture: None, borrows, ..Lamp::clone(&staged.lamp) };
        if self.stage.scene.parent(staged.node).is_some() {
            if let (Some(orbit), Some(center)) = (&mut lamp.orbit, self.orbit_center(staged)) {
                orbit.center = rounded(center);
            }
            put_lamp(&mut lamp, &self.stage, None, Pose::of(&self.stage, staged.node));
        }
        lamp
    }
}
