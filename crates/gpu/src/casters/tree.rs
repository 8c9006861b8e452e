//! The top of the caster tree: groups in world space, and a cell around each 32 of them.
//!
//! Moving a caster only refits its cells. Once enough has changed, all groups are sorted in space
//! again.

use glam::{Affine3A, Vec3, Vec4};
use manylight_core::Aabb;
use thunderdome::{Arena, Index};

use super::geometry::{MeshGroup, StoredMesh};
use crate::plumbing::{Bounds, Disorder, GpuVec, Resources, affine_rows, sort_in_space};

const CELL: usize = manylight_shaders::constants::FAN_OUT as usize;

crate::shader_struct! {
    pub(super) struct CasterGroup as "CasterGroup" {
        center: Vec3,
        first_meshlet: u32,
        half_size: Vec3,
        meshlets: u32,
        world_from_local: [Vec4; 3],
        errors: Vec4,
        first_simplified: u32,
        positions: u32,
        mask: u32,
        _end: u32,
    }
}

impl CasterGroup {
    pub fn new(mesh: &StoredMesh, group: &MeshGroup, world_from_local: &Affine3A) -> Self {
        let bounds = Bounds::from(group.bounds.transformed(world_from_local));
        let axes =
            world_from_local.matrix3.to_cols_array_2d().map(|axis| Vec3::from(axis).length());
        let stretch = Vec3::from(axes).max_element().max(f32::MIN_POSITIVE);
        Self {
            center: bounds.center,
            first_meshlet: group.first_meshlet,
            half_size: bounds.half_size,
            meshlets: group.meshlets,
            world_from_local: affine_rows(world_from_local),
            // No larger than the largest float, since shaders may assume that none is infinite.
            errors: (Vec4::from(group.errors) * stretch).min(Vec4::MAX),
            first_simplified: group.first_simplified,
            positions: mesh.vertices.start,
            mask: mesh.mask,
            _end: 0,
        }
    }

    fn unused() -> Self {
        Self { half_size: Vec3::NEG_ONE, ..Self::default() }
    }

    pub fn bounds(&self) -> Aabb {
        if self.meshlets == 0 {
            Aabb::EMPTY
        } else {
            Aabb::new(self.center - self.half_size, self.center + self.half_size)
        }
    }
}

pub(super) struct Tree {
    /// Each group's place in `groups`.
    places: Arena<usize>,
    free: Vec<usize>,
    groups: GpuVec<CasterGroup>,
    cells: GpuVec<Bounds>,
    stale_cells: Vec<bool>,
    disorder: Disorder,
}

impl Tree {
    pub fn new(device: &wgpu::Device) -> Self {
        let usage = wgpu::BufferUsages::STORAGE;
        let (groups, cells) = (GpuVec::new(device, usage, CELL), GpuVec::new(device, usage, 1));
        Self {
            places: Arena::new(),
            free: Vec::new(),
            groups,
            cells,
            stale_cells: Vec::new(),
            disorder: Disorder::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn bounds(&self, group: Index) -> Aabb {
        self.groups.items()[self.places[group]].bounds()
    }

    pub fn insert(&mut self, group: CasterGroup) -> Index {
        let place = self.free.pop().unwrap_or_else(|| {
            let first = self.groups.items().len();
            (first..first + CELL).for_each(|place| self.groups.set(place, CasterGroup::unused()));
            self.free.extend((first + 1..first + CELL).rev());
            self.stale_cells.push(true);
            first
        });
        self.write(place, group);
        self.disorder.count_insertion_or_removal();
        self.places.insert(place)
    }

    pub fn set(&mut self, id: Index, group: CasterGroup) {
        self.write(self.places[id], group);
        self.disorder.count_move();
    }

    pub fn remove(&mut self, id: Index) {
        if let Some(place) = self.places.remove(id) {
            self.write(place, CasterGroup::unused());
            self.free.push(place);
            self.disorder.count_insertion_or_removal();
        }
    }

    /// Returns the number of cells.
    pub fn upload(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut Resources) -> u32 {
        if self.disorder.take_due(self.places.len()) {
            self.sort();
        }
        for (cell, stale) in self.stale_cells.iter_mut().enumerate().filter(|(_, stale)| **stale) {
            let bounds: Aabb = self.groups.items()[cell * CELL..][..CELL]
                .iter()
                .map(CasterGroup::bounds)
                .collect();
            self.cells.set(cell, bounds.into());
            *stale = false;
        }
        self.groups.upload(encoder);
        self.cells.upload(encoder);
        resources.set("caster_groups", self.groups.buffer());
        resources.set("caster_cells", self.cells.buffer());
        self.stale_cells.len() as u32
    }

    fn write(&mut self, place: usize, group: CasterGroup) {
        self.groups.set(place, group);
        self.stale_cells[place / CELL] = true;
    }

    fn sort(&mut self) {
        let mut order: Vec<_> =
            self.places.iter().map(|(id, place)| (id, self.groups.items()[*place])).collect();
        sort_in_space(&mut order, CELL, &|(_, group)| group.center);
        let padded = order.len().next_multiple_of(CELL);
        self.groups.rewrite(|groups| {
            groups.clear();
            groups.extend(order.iter().map(|(_, group)| *group));
            groups.resize(padded, CasterGroup::unused());
        });
        order.iter().enumerate().for_each(|(place, (id, _))| self.places[*id] = place);
        self.free = (order.len()..padded).collect();
        self.stale_cells = vec![true; padded / CELL];
    }
}
