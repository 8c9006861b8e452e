//! The scene's lights in the light buffer.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use manylight_core::Light;
use manylight_gpu::{Error, LightId, Lights};
use manylight_scene::{Entity, Placement, Scene};

pub struct Lamps {
    pub lights: Lights,
    /// Shared with the frames in flight, whose statistics come back by light.
    pub shining: Arc<HashMap<Entity, LightId>>,
    hidden: HashSet<Entity>,
}

impl Lamps {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            lights: Lights::new(device, queue),
            shining: Arc::default(),
            hidden: HashSet::default(),
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Entity> {
        self.shining.keys().chain(&self.hidden).copied()
    }

    pub fn follow(&mut self, scene: &Scene, changed: &[Entity]) -> Result<(), Error> {
        let mut shining = Vec::new();
        // Removals come first, so that a full buffer can swap one light for another.
        for &node in changed {
            let hidden =
                scene.get::<Light>(node).and(scene.get::<Placement>(node)).map(|at| at.hidden);
            if hidden == Some(true) {
                self.hidden.insert(node);
            } else {
                self.hidden.remove(&node);
            }
            if hidden == Some(false) {
                shining.push(node);
            } else if let Some(&light) = self.shining.get(&node) {
                Arc::make_mut(&mut self.shining).remove(&node);
                self.lights.remove(light)?;
            }
        }
        for node in shining {
            let Some(placed) = scene.placed_light(node) else { continue };
            match self.shining.get(&node) {
                Some(light) => self.lights.set(*light, &placed)?,
                None => {
                    _ = Arc::make_mut(&mut self.shining).insert(node, self.lights.insert(&placed)?)
                }
            }
        }
        Ok(())
    }
}
