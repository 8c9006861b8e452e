//! Where each surface is, and the batch of like surfaces that it is drawn with.

use glam::{Affine3A, Vec4};
use manylight_core::{Aabb, Shading};
use manylight_gpu::{
    Error,
    plumbing::{GpuVec, affine_rows, largest_storage},
};
use slab::Slab;

use super::{
    members::{Members, Placed},
    meshes::StoredMesh,
};

manylight_gpu::shader_struct! {
    struct Instance as "Instance" {
        world_from_local: [Vec4; 3],
    }
}

/// What decides a surface's pipelines, apart from the frame's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variant {
    pub material_flags: u32,
    pub shading: Option<Shading>,
    /// Whether its transform turns it inside out.
    pub mirrored: bool,
}

/// Surfaces that one instanced draw can show.
pub struct Batch {
    pub mesh: StoredMesh,
    pub material: wgpu::BindGroup,
    pub variant: Variant,
    /// Whether its vertices can leave the mesh's bounds.
    pub deformed: bool,
    pub members: Members,
}

pub struct Instances {
    pub batches: Slab<Batch>,
    /// Each instance's batch, and its place among the members.
    homes: Slab<[usize; 2]>,
    transforms: GpuVec<Instance>,
    most: u64,
}

impl Instances {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            batches: Slab::new(),
            homes: Slab::new(),
            transforms: GpuVec::new(device, wgpu::BufferUsages::STORAGE, 1),
            most: largest_storage(device) / size_of::<Instance>() as u64,
        }
    }

    pub fn check_room(&self) -> Result<(), Error> {
        Error::check_limit("surfaces", self.homes.len() as u64 + 1, self.most)
    }

    /// Adds an instance, which has no place yet.
    pub fn insert(&mut self, batch: usize, visible: bool, casts: bool) -> usize {
        let members = &mut self.batches[batch].members;
        let instance = self.homes.insert([batch, members.all().len()]);
        members.push(Placed { bounds: Aabb::EMPTY, instance: instance as u32, visible, casts });
        instance
    }

    pub fn remove(&mut self, instance: usize) {
        let [batch, member] = self.homes.remove(instance);
        if let Some(moved) = self.batches[batch].members.swap_remove(member) {
            self.homes[moved as usize][1] = member;
        }
    }

    pub fn bounds_of(&self, instance: u32) -> Aabb {
        let [batch, member] = self.homes[instance as usize];
        self.batches[batch].members.all()[member].bounds
    }

    pub fn place(&mut self, instance: usize, bounds: Aabb, world_from_local: &Affine3A) {
        let [batch, member] = self.homes[instance];
        self.batches[batch].members.set_bounds(member, bounds.transformed(world_from_local));
        let world_from_local = affine_rows(world_from_local);
        self.transforms.set(instance, Instance { world_from_local });
    }

    /// The box around all that shows or casts.
    pub fn bounds(&self) -> Aabb {
        let all = self.batches.iter().flat_map(|(_, batch)| batch.members.all());
        all.filter(|placed| placed.visible || placed.casts).map(|placed| placed.bounds).collect()
    }

    pub fn upload(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.transforms.upload(encoder);
        for (_, Batch { members, .. }) in &mut self.batches {
            if members.sort_if_due() {
                for (member, placed) in members.all().iter().enumerate() {
                    self.homes[placed.instance as usize][1] = member;
                }
            }
        }
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        self.transforms.buffer()
    }
}
