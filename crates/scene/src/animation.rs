//! Keyframed motion, as glTF defines it.

use std::sync::Arc;

use glam::{Quat, Vec3};
use hecs::Entity;

use crate::{MorphWeights, Scene, Transform};

/// Channels that play together.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    /// What the artist called it.
    pub name: String,
    /// What it moves.
    pub channels: Vec<Channel>,
}

/// The keyframes of one property of one node.
#[derive(Clone, Debug)]
pub struct Channel {
    /// The node that it moves.
    pub target: Entity,
    /// What it sets.
    pub property: Property,
    /// What happens between keyframes.
    pub interpolation: Interpolation,
    /// Rising, in seconds.
    pub times: Arc<[f32]>,
    /// The components of each keyframe's value. A cubic spline has three values for each: the
    /// tangent in, the value, and the tangent out.
    pub values: Arc<[f32]>,
}

/// What a channel sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Three components.
    Translation,
    /// A quaternion, as x, y, z, w.
    Rotation,
    /// Three components.
    Scale,
    /// One component for each morph target.
    MorphWeights,
}

/// What happens between keyframes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// The earlier value holds.
    Step,
    /// A straight line, or for rotations the shorter arc.
    Linear,
    /// A Hermite spline.
    CubicSpline,
}

impl Animation {
    /// The time of its last keyframe, in seconds.
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }

    /// Poses the scene at `time` seconds. Outside its keyframes, a channel holds its nearest one.
    /// A node that is already in its pose does not count as changed.
    pub fn pose(&self, scene: &mut Scene, time: f32) {
        let mut value = Vec::new();
        for channel in &self.channels {
            channel.sample(time, &mut value);
            channel.apply(scene, &value);
        }
    }
}

impl Channel {
    fn sample(&self, time: f32, value: &mut Vec<f32>) {
        value.clear();
        let Some(last) = self.times.len().checked_sub(1) else { return };
        let parts = if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = self.values.len() / (self.times.len() * parts);
        let part = |key: usize, part: usize| &self.values[(key * parts + part) * width..][..width];
        let next = self.times.partition_point(|key| *key <= time);
        let from = part(next.saturating_sub(1), parts / 2);
        if next == 0 || next > last || self.interpolation == Interpolation::Step {
            return value.extend(from);
        }
        let (to, span) = (part(next, parts / 2), self.times[next] - self.times[next - 1]);
        let t = (time - self.times[next - 1]) / span;
        if self.interpolation == Interpolation::CubicSpline {
            let (leaving, arriving) = (part(next - 1, 2), part(next, 0));
            let eased = t * t * (3.0 - 2.0 * t);
            let bend = |i: usize| span * t * (1.0 - t) * ((1.0 - t) * leaving[i] - t * arriving[i]);
            value.extend((0..width).map(|i| from[i] + (to[i] - from[i]) * eased + bend(i)));
        } else if self.property == Property::Rotation && width == 4 {
            value.extend(unit_rotation(from).slerp(unit_rotation(to), t).to_array());
        } else {
            value.extend(from.iter().zip(to).map(|(from, to)| from + (to - from) * t));
        }
    }

    fn apply(&self, scene: &mut Scene, value: &[f32]) {
        let Some(before) = scene.get::<Transform>(self.target).map(|transform| *transform) else {
            return;
        };
        let after = match (self.property, value.len()) {
            (Property::Translation, 3) => {
                Transform { translation: Vec3::from_slice(value), ..before }
            }
            (Property::Rotation, 4) => Transform { rotation: unit_rotation(value), ..before },
            (Property::Scale, 3) => Transform { scale: Vec3::from_slice(value), ..before },
            (Property::MorphWeights, _) => {
                if scene.get::<MorphWeights>(self.target).is_none_or(|weights| weights.0 != value) {
                    scene.insert(self.target, MorphWeights(value.to_vec()));
                }
                before
            }
            _ => before,
        };
        if after != before
            && let Some(transform) = scene.get_mut::<Transform>(self.target)
        {
            *transform = after;
        }
    }
}

fn unit_rotation(components: &[f32]) -> Quat {
    Quat::from_vec4(glam::Vec4::from_slice(components).normalize_or(glam::Vec4::W))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(
        property: Property,
        interpolation: Interpolation,
        values: &[f32],
        time: f32,
    ) -> Vec<f32> {
        let (times, mut value) = ([1.0, 3.0].into(), Vec::new());
        let channel = Channel {
            target: Entity::DANGLING,
            property,
            interpolation,
            times,
            values: values.into(),
        };
        channel.sample(time, &mut value);
        value
    }

    #[test]
    fn each_interpolation_follows_gltf() {
        let weights = |interpolation, values: &[f32], time| {
            sample(Property::MorphWeights, interpolation, values, time)[0]
        };
        assert_eq!(
            [0.0, 2.9, 9.0].map(|time| weights(Interpolation::Step, &[4.0, 8.0], time)),
            [4.0, 4.0, 8.0]
        );
        assert_eq!(weights(Interpolation::Linear, &[4.0, 8.0], 1.5), 5.0);
        assert_eq!(weights(Interpolation::CubicSpline, &[9.0, 4.0, 2.0, -2.0, 8.0, 9.0], 2.0), 7.0);
    }

    #[test]
    fn rotations_take_the_shorter_arc() {
        let keys = [Quat::IDENTITY.to_array(), (-Quat::from_rotation_y(1.0)).to_array()].concat();
        let halfway =
            Quat::from_slice(&sample(Property::Rotation, Interpolation::Linear, &keys, 2.0));
        assert!(halfway.angle_between(Quat::from_rotation_y(0.5)) < 1e-3);
    }
}
