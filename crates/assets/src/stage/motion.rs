//! Time: the models' animations, and lamps that orbit or flicker.

use manylight_core::Light;
use manylight_scene::{Animation, Entity, MorphWeights, Transform};

use super::{Stage, StageError, StagedLamp};
use crate::Exported;

/// How long flicker alone is taken to last, in seconds.
const FLICKER_DURATION: f32 = 10.0;

#[derive(Default)]
pub(super) struct Motion {
    /// In seconds.
    pub time: f32,
    animation: Option<String>,
    /// The lamps that orbit or flicker.
    moving: Vec<usize>,
    lamps_duration: f32,
    /// How the nodes that the animation moves stood before it.
    rest: Vec<(Entity, Transform, Option<MorphWeights>)>,
}

impl Motion {
    pub fn find_moving_lamps(&mut self, lamps: &[StagedLamp]) {
        let duration = |index: &usize| {
            let lamp = &lamps[*index].lamp;
            let orbit = lamp.orbit.map(|orbit| orbit.period.abs());
            orbit.or(lamp.flicker.map(|_| FLICKER_DURATION))
        };
        self.moving = (0..lamps.len()).filter(|index| duration(index).is_some()).collect();
        self.lamps_duration = self.moving.iter().filter_map(duration).fold(0.0, f32::max);
    }
}

impl Stage {
    /// The models' animations. Those of one name play together.
    pub fn animations(&self) -> impl Iterator<Item = &Animation> {
        self.models.iter().flat_map(|staged| &staged.instance.animations)
    }

    /// The seconds that an animation lasts; for `None`, those of the slowest lamp's orbit.
    pub fn duration(&self, animation: Option<&str>) -> Result<f32, StageError> {
        let Some(name) = animation else { return Ok(self.motion.lamps_duration) };
        let clips = self.animations().filter(|clip| clip.name == name);
        clips.map(Animation::duration).reduce(f32::max).ok_or_else(|| {
            let known = self.animations().map(|clip| clip.name.clone()).collect();
            StageError::NoSuchName { what: "animation", name: name.into(), known }
        })
    }

    /// Poses an animation, if any, and every orbit and flicker at `time` seconds.
    pub fn pose(&mut self, animation: Option<&str>, time: f32) -> Result<(), StageError> {
        if animation != self.motion.animation.as_deref() {
            self.duration(animation)?;
            self.return_to_rest();
            self.motion.animation = animation.map(Into::into);
        }
        self.motion.time = time;
        self.apply_pose();
        Ok(())
    }

    /// The seconds at which it is posed.
    pub fn time(&self) -> f32 {
        self.motion.time
    }

    pub(super) fn return_to_rest(&mut self) {
        for (node, transform, weights) in self.motion.rest.drain(..) {
            self.scene.insert(node, transform);
            match weights {
                Some(weights) => self.scene.insert(node, weights),
                None => _ = self.scene.remove::<MorphWeights>(node),
            }
        }
        for staged in &self.lamps {
            staged.take_place(&mut self.scene, self.motion.time);
        }
    }

    pub(super) fn apply_pose(&mut self) {
        let Self { motion, scene, models, lamps, .. } = self;
        for staged in motion.moving.iter().map(|index| &lamps[*index]) {
            staged.take_place(scene, motion.time);
            if let Some(flicker) = staged.lamp.flicker.filter(|_| staged.shines) {
                let exported = scene.get::<Exported>(staged.node).and_then(|copy| copy.id);
                let (id, name) = (exported.unwrap_or(staged.lamp.id), staged.lamp.name.bytes());
                let seed = name.fold(id, |sum, byte| sum.rotate_left(5) ^ u32::from(byte));
                let intensity = staged.light.intensity * flicker.factor(motion.time, seed);
                if scene.get::<Light>(staged.node).is_some_and(|now| now.intensity != intensity) {
                    scene.insert(staged.node, Light { intensity, ..staged.light.clone() });
                }
            }
        }
        let clips = models.iter().flat_map(|staged| &staged.instance.animations);
        let playing = clips.filter(|clip| Some(&clip.name) == motion.animation.as_ref());
        if motion.rest.is_empty() {
            let targets = playing.clone().flat_map(|clip| &clip.channels).map(|part| part.target);
            motion.rest.extend(targets.filter_map(|node| {
                let weights = scene.get::<MorphWeights>(node).as_deref().cloned();
                Some((node, *scene.get::<Transform>(node)?, weights))
            }));
        }
        playing.for_each(|clip| clip.pose(scene, motion.time));
        // An animation would otherwise undo the move of a light that it drives.
        for staged in lamps.iter().filter(|staged| staged.is_moved()) {
            staged.take_place(scene, motion.time);
        }
        scene.update();
    }
}
