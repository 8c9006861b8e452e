//! A lamp at every object whose name matches or whose material glows.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{IVec3, Vec3};
use manylight_assets::{
    rig::{Fixture, Kind, Lamp},
    stage::{LampKey, StagedModel, glowing_triangles},
};
use manylight_core::Aabb;
use manylight_scene::{Entity, Name, Placement, Scene, Surface};

use super::{Document, Pose, poses::put_lamp};
use crate::picking::{Picker, Ray};

/// Which objects get a lamp.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FixtureSearch {
    /// Part of the object's, an ancestor's or a glowing material's name, in any case.
    pub name: String,
    pub glowing_only: bool,
}

/// A place in a fixture that wants a lamp.
struct Socket {
    node: Entity,
    position: Vec3,
    /// Its material's, if it glows.
    color: Option<Vec3>,
}

impl Document {
    /// The lamps that the matching objects still lack, each like `template` or else a new one.
    pub fn missing_fixture_lamps(
        &self,
        search: &FixtureSearch,
        template: Option<&Lamp>,
        picker: &mut Picker,
    ) -> Vec<Lamp> {
        let (stage, mut lamps) = (&self.stage, Vec::new());
        let plain = self.new_lamp(Kind::Point, Vec3::ZERO, Vec3::ZERO, 0.0);
        let mut held = HashMap::<Entity, Vec<Vec3>>::new();
        for staged in stage.lamps().iter().filter(|staged| matches!(staged.key, LampKey::Rig(_))) {
            if let Some(parent) = stage.scene.parent(staged.node) {
                held.entry(parent).or_default().push(Pose::of(stage, staged.node).position);
            }
        }
        for model in stage.models() {
            for mut sockets in self.sockets(model, search, picker) {
                // Each lamp that the object already has takes its nearest socket.
                for lamp in
                    sockets.first().and_then(|first| held.get(&first.node)).into_iter().flatten()
                {
                    let distance = |at: &usize| sockets[*at].position.distance(*lamp);
                    let nearest =
                        (0..sockets.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
                    nearest.into_iter().for_each(|at| _ = sockets.remove(at));
                }
                lamps.extend(sockets.iter().map(|socket| {
                    let color =
                        socket.color.map_or([1.0; 3], |glow| (glow / glow.max_element()).into());
                    let lamp = template.cloned().unwrap_or_else(|| Lamp { color, ..plain.clone() });
                    self.fitted(lamp, model, socket)
                }));
            }
        }
        lamps
    }

    /// Where in the world a lamp that follows a fixture stands.
    pub fn fixture_place(&self, lamp: &Lamp) -> Option<Vec3> {
        let fixture = lamp.fixture.as_ref()?;
        let node = self.stage.model(self.rig().model_of(fixture)?)?.node_at(&fixture.object)?;
        let placement = self.stage.scene.get::<Placement>(node)?;
        Some(placement.world_from_local.transform_point3(lamp.position.into()))
    }

    fn fitted(&self, mut lamp: Lamp, model: &StagedModel, socket: &Socket) -> Lamp {
        let object = model.path_of(socket.node).map(|path| path.to_string()).unwrap_or_default();
        let is_level = self.rig().models[0].id == model.id;
        lamp.fixture = Some(Fixture { object, model: (!is_level).then_some(model.id) });
        lamp.orbit = None;
        let name = self.stage.scene.get::<Name>(socket.node).filter(|name| !name.0.is_empty());
        lamp.name = name.map_or("Fixture".into(), |name| name.0.clone());
        let pose = Pose { position: socket.position, rotation: lamp.rotation() };
        put_lamp(&mut lamp, &self.stage, Some(socket.node), pose);
        lamp
    }

    /// The sockets of each matching object.
    fn sockets(
        &self,
        model: &StagedModel,
        search: &FixtureSearch,
        picker: &mut Picker,
    ) -> Vec<Vec<Socket>> {
        let (scene, wanted) = (&self.stage.scene, search.name.trim().to_lowercase());
        let matches = |name: &str| name.to_lowercase().contains(&wanted);
        let lineage = |node| {
            std::iter::successors(Some(node), |node| scene.parent(*node))
                .take_while(|node| *node != model.root)
        };
        let named = |node: &Entity| scene.get::<Name>(*node).is_some_and(|name| matches(&name.0));
        let (mut found, mut glows_below) = (Vec::new(), HashSet::new());
        for (node, surfaces) in model.objects() {
            let whole = lineage(*node).any(|node| named(&node));
            let parts = surfaces.iter().filter(|part| whole || matches(&part.material.name));
            let sockets = glowing_sockets(scene, *node, parts, 0.1 * self.yardstick());
            if !sockets.is_empty() {
                glows_below.extend(lineage(*node));
                found.push(sockets);
            }
        }
        if search.glowing_only || wanted.is_empty() {
            return found;
        }
        // Of the rest, the innermost matches: `Torches` is a group and its `Torch` nodes the fixtures.
        let candidates: Vec<_> =
            scene.descendants(model.root).into_iter().skip(1).filter(named).collect();
        let outer: HashSet<_> = candidates.iter().flat_map(|node| lineage(*node).skip(1)).collect();
        for node in candidates {
            let beside_a_glow = scene.parent(node).is_some_and(|parent| {
                parent != model.root && named(&parent) && glows_below.contains(&parent)
            });
            let is_light = scene.get::<manylight_core::Light>(node).is_some();
            if !(outer.contains(&node) || glows_below.contains(&node) || beside_a_glow || is_light)
            {
                found.push(vec![Socket {
                    node,
                    position: self.open_spot(node, picker),
                    color: None,
                }]);
            }
        }
        found
    }

    /// Of an object's middle and the places just outside it, the one that can light the most.
    fn open_spot(&self, node: Entity, picker: &mut Picker) -> Vec3 {
        let (scene, yardstick) = (&self.stage.scene, self.yardstick());
        let bounds = picker.bounds_of(scene, node);
        if bounds.is_empty() {
            return Pose::of(&self.stage, node).position;
        }
        let sides = [Vec3::NEG_Y, Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        let outside =
            sides.map(|side| bounds.center() + side * (bounds.half_size() + 0.1 * yardstick));
        // The middle is the natural place, then below or above, so a side must be clearly better.
        let mut best = (1.6 * outlook(scene, picker, bounds.center(), yardstick), bounds.center());
        for (side, spot) in sides.into_iter().zip(outside) {
            let score = (1.0 + 0.4 * side.y.abs()) * outlook(scene, picker, spot, yardstick);
            if score > best.0 {
                best = (score, spot);
            }
        }
        best.1
    }
}

/// How much room a place looks out on. The backs of surfaces count for nothing and the void for
/// little, so that a downlight's lamp goes under its ceiling, not into it or on top of it.
fn outlook(scene: &Scene, picker: &mut Picker, from: Vec3, yardstick: f32) -> f32 {
    let neighbours = (0..27).map(|cell| IVec3::new(cell % 3, cell / 3 % 3, cell / 9) - 1);
    let room = |direction| match picker.blocker(scene, Ray::new(from, direction), f32::MAX) {
        Some(hit) if hit.from_behind => 0.0,
        Some(hit) => (hit.distance / yardstick).min(3.0),
        None => 0.5,
    };
    neighbours.filter_map(|cell| cell.as_vec3().try_normalize()).map(room).sum()
}

/// One socket for each separate glowing piece: exporters often merge many bulbs into one object.
fn glowing_sockets<'a>(
    scene: &Scene,
    node: Entity,
    parts: impl Iterator<Item = &'a Surface>,
    gap: f32,
) -> Vec<Socket> {
    let world_from_local =
        scene.get::<Placement>(node).map(|at| at.world_from_local).unwrap_or_default();
    let mut triangles = Vec::new();
    for part in parts {
        let place =
            |at: u32| world_from_local.transform_point3(part.mesh.positions[at as usize].into());
        let color = Vec3::from(part.material.emissive);
        triangles
            .extend(glowing_triangles(part).into_iter().map(|corners| (corners.map(place), color)));
    }
    // Triangles with corners in the same cell, `gap` wide, are one piece.
    let mut leaders: Vec<usize> = (0..triangles.len()).collect();
    let mut cells = HashMap::new();
    for (index, (corners, _)) in triangles.iter().enumerate() {
        for corner in corners {
            let other = *cells.entry((*corner / gap).round().as_i64vec3()).or_insert(index);
            let (this, that) = (leader(&mut leaders, index), leader(&mut leaders, other));
            leaders[this.max(that)] = this.min(that);
        }
    }
    let mut pieces = BTreeMap::new();
    for (index, (corners, color)) in triangles.iter().enumerate() {
        let (bounds, _) =
            pieces.entry(leader(&mut leaders, index)).or_insert((Aabb::EMPTY, *color));
        *bounds = bounds.union(Aabb::around(*corners));
    }
    let socket = |(bounds, color): (Aabb, Vec3)| Socket {
        node,
        position: bounds.center(),
        color: Some(color),
    };
    pieces.into_values().map(socket).collect()
}

/// The representative of a set, by union-find with path halving.
fn leader(leaders: &mut [usize], mut at: usize) -> usize {
    while leaders[at] != at {
        leaders[at] = leaders[leaders[at]];
        at = leaders[at];
    }
    at
}
