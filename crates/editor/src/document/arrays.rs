//! Rows, grids and rings of one lamp.

use glam::{Quat, Vec3};
use manylight_assets::rig::{Axis, Lamp};

use super::{Document, Item, Pose, rounded};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub(crate) enum Pattern {
    Row,
    Grid,
    Ring,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Array {
    pub pattern: Pattern,
    /// Along a row or round a ring, and across a grid. The original counts.
    pub counts: [u32; 2],
    /// Metres between neighbours, along and across; negative runs the other way.
    pub steps: [f32; 2],
    /// The axis that a row runs along, or that a grid or a ring faces.
    pub axis: Axis,
    /// A ring's, in metres.
    pub radius: f32,
}

impl Array {
    /// Every lamp of the pattern. A row or a grid starts at `original`; a ring surrounds it.
    pub fn lamps(&self, original: &Lamp) -> Vec<Lamp> {
        let axis = Vec3::AXES[self.axis as usize];
        let [along, across] = match self.axis {
            _ if self.pattern == Pattern::Row => [axis, Vec3::ZERO],
            Axis::X => [Vec3::Z, Vec3::Y],
            Axis::Y => [Vec3::X, Vec3::Z],
            Axis::Z => [Vec3::X, Vec3::Y],
        };
        let rows = if self.pattern == Pattern::Grid { self.counts[1] } else { 1 };
        let places = (0..rows).flat_map(|row| (0..self.counts[0]).map(move |column| (column, row)));
        let lamp_at = |(column, row): (u32, u32)| {
            let mut lamp = original.clone();
            let offset = if self.pattern == Pattern::Ring {
                let angle = std::f32::consts::TAU * column as f32 / self.counts[0] as f32;
                let turn = Quat::from_axis_angle(axis, angle);
                lamp.set_rotation(turn * original.rotation());
                turn * along * self.radius
            } else {
                let offset =
                    along * self.steps[0] * column as f32 + across * self.steps[1] * row as f32;
                if let Some(orbit) = &mut lamp.orbit {
                    orbit.center = rounded(Vec3::from(orbit.center) + offset);
                }
                offset
            };
            Lamp { position: rounded(Vec3::from(original.position) + offset), ..lamp }
        };
        places.map(lamp_at).collect()
    }
}

impl Document {
    /// Turns the active lamp into the first of an array, adds the rest, and selects them all.
    pub fn repeat_active_lamp(&mut self, mut lamps: Vec<Lamp>) {
        let Some(active) = self.active_lamp().filter(|_| !lamps.is_empty()) else { return };
        let (original, first) = (Item::Lamp(active.key.clone()), lamps.remove(0));
        let stood = self.detached(active).position;
        self.add_lamps("Array", lamps);
        if self.refusal.is_none() && first.position != stood {
            let now = first.transform(self.stage.time());
            let pose = Pose { position: now.translation, rotation: now.rotation };
            self.set_poses("Array", [(original.clone(), pose)]);
        }
        self.selection.insert(original);
    }
}
