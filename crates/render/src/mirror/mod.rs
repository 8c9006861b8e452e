//! The scene's copy on the GPU. Keeping it up to date takes time for what changed, and for no more.

mod cache;
mod caster_meshes;
mod instances;
mod lamps;
mod materials;
mod members;
mod meshes;
mod surfaces;
mod textures;

use foldhash::HashSet;
pub use instances::{Instances, Variant};
use lamps::Lamps;
use manylight_core::Cursor;
use manylight_scene::{Entity, Placement, Scene};
pub use members::Placed;
pub use meshes::VERTEX_LAYOUT;
pub use surfaces::Surfaces;

use crate::RenderError;

pub struct Mirror {
    pub lamps: Lamps,
    pub surfaces: Surfaces,
    cursor: Cursor,
    has_casters: bool,
}

impl Mirror {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            lamps: Lamps::new(device, queue),
            surfaces: Surfaces::new(device, queue),
            cursor: Cursor::default(),
            has_casters: false,
        }
    }

    /// Catches up with a scene, which need not be the last frame's. Casters for the atlas are made
    /// from the first `paged` frame on.
    pub fn follow(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        paged: bool,
    ) -> Result<(), RenderError> {
        // Until this succeeds, the cursor says that anything may have changed.
        let mut cursor = std::mem::take(&mut self.cursor);
        let needs_casters = paged && !self.has_casters;
        self.has_casters |= paged;
        let mut changed: Vec<Entity> = match scene.changes(&mut cursor) {
            Some(changed) if !needs_casters => changed.to_vec(),
            _ => {
                let held = self.lamps.nodes().chain(self.surfaces.nodes());
                scene.nodes_with::<Placement>().into_iter().chain(held).collect()
            }
        };
        let mut seen = HashSet::with_capacity_and_hasher(changed.len(), Default::default());
        changed.retain(|node| seen.insert(*node));
        self.lamps.follow(scene, &changed)?;
        self.surfaces.follow(encoder, scene, &changed, self.has_casters)?;
        self.cursor = cursor;
        Ok(())
    }
}
