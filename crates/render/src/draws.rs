//! Culls instances, and turns those that remain into instanced draws.

use std::ops::Range;

use glam::Vec3;
use manylight_core::{Aabb, Frustum};
use manylight_gpu::plumbing::GpuVec;

use crate::{
    mirror::{Instances, Placed, Surfaces, Variant},
    occlusion::Occlusion,
    pipelines::{Pass, Pipelines},
};

pub const INSTANCE_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: 4,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![5 => Uint32],
};

#[derive(Clone)]
pub struct Draw {
    pub batch: usize,
    pub variant: Variant,
    /// A part of the frame's list of instances.
    pub listed: Range<u32>,
    /// Its number among the draws whose hidden instances the GPU takes out.
    pub tested: Option<usize>,
}

/// What a camera sees.
pub struct CameraDraws {
    /// Near ones first, so that depth rejects much of the rest.
    pub depth: Vec<Draw>,
    /// The same by pipeline and material, and then each blended instance, far ones first.
    pub shaded: Vec<Draw>,
    pub blended_bounds: Vec<Aabb>,
}

/// The instances of all of a frame's draws.
pub struct DrawList {
    listed: GpuVec<u32>,
}

impl DrawList {
    pub fn new(device: &wgpu::Device) -> Self {
        let listed =
            GpuVec::new(device, wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE, 1);
        Self { listed }
    }

    pub fn clear(&mut self) {
        self.listed.rewrite(Vec::clear);
    }

    /// A draw for each batch with `wanted` instances whose bounds may be seen. A run of them that is
    /// `wholly_seen` needs no further test.
    pub fn select(
        &mut self,
        instances: &Instances,
        wanted: impl Fn(&Placed) -> bool,
        may_see: impl Fn(&Aabb) -> bool,
        wholly_seen: impl Fn(&Aabb) -> bool,
    ) -> Vec<Draw> {
        let mut draws = Vec::new();
        self.listed.rewrite(|list| {
            for (batch, held) in &instances.batches {
                let start = list.len() as u32;
                for (bounds, run) in held.members.runs().filter(|(bounds, _)| may_see(bounds)) {
                    let whole = wholly_seen(bounds);
                    let kept = run
                        .iter()
                        .filter(|placed| wanted(placed) && (whole || may_see(&placed.bounds)));
                    list.extend(kept.map(|placed| placed.instance));
                }
                let listed = start..list.len() as u32;
                if !listed.is_empty() {
                    draws.push(Draw { batch, variant: held.variant, listed, tested: None });
                }
            }
        });
        draws
    }

    pub fn for_camera(
        &mut self,
        instances: &Instances,
        frustum: &Frustum,
        eye: Vec3,
    ) -> CameraDraws {
        let seen = self.select(
            instances,
            |placed| placed.visible,
            |bounds| frustum.may_see(bounds),
            |bounds| frustum.contains(bounds),
        );
        let (blended, mut depth): (Vec<_>, Vec<_>) =
            seen.into_iter().partition(|draw| draw.variant.is_blended());
        let bounds =
            |draw: &Draw| instances.bounds_of(self.listed.items()[draw.listed.start as usize]);
        // The bits of a distance sort as it does.
        let distance = |draw: &Draw| bounds(draw).center().distance_squared(eye).to_bits();
        let mut shaded = depth.clone();
        shaded.sort_by_key(|draw| (draw.variant, &instances.batches[draw.batch].material));
        depth.sort_by_cached_key(|draw| (draw.variant.in_depth(), distance(draw)));

        let singly = |draw: Draw| {
            draw.listed.clone().map(move |at| Draw { listed: at..at + 1, ..draw.clone() })
        };
        let mut blended: Vec<_> = blended.into_iter().flat_map(singly).collect();
        blended.sort_by_cached_key(|draw| !distance(draw));
        let blended_bounds = blended.iter().map(bounds).collect();
        shaded.extend(blended);
        CameraDraws { depth, shaded, blended_bounds }
    }

    pub fn upload(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.listed.upload(encoder);
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        self.listed.buffer()
    }

    /// Draws with bind groups 0 and 1 as the caller set them.
    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        surfaces: &Surfaces,
        occlusion: &Occlusion,
        draws: &[Draw],
        pipelines: &Pipelines,
        kind: Pass,
    ) {
        surfaces.meshes.bind(pass);
        let mut list_is_bound = false;
        let mut variant = None;
        for draw in draws {
            let batch = &surfaces.instances.batches[draw.batch];
            let changed = variant.replace(draw.variant) != Some(draw.variant);
            if changed {
                pass.set_pipeline(pipelines.get(kind, draw.variant));
            }
            // wgpu skips a bind group that is already set.
            if changed || kind.reads_material(draw.variant) {
                pass.set_bind_group(2, &batch.material, &[]);
            }
            let was_bound = std::mem::replace(&mut list_is_bound, draw.tested.is_none());
            if let Some(tested) = draw.tested {
                occlusion.draw(pass, tested);
                continue;
            } else if !was_bound {
                pass.set_vertex_buffer(1, self.listed.buffer().slice(..));
            }
            let first_vertex = batch.mesh.vertices.start as i32;
            pass.draw_indexed(batch.mesh.indices.clone(), first_vertex, draw.listed.clone());
        }
    }
}
