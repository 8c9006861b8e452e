//! What blocks light: meshes, and the casters that place them in the world.

mod clusters;
mod deform;
mod geometry;
mod mesh;
mod tree;

use std::collections::HashSet;

pub use deform::DeformedVertices;
use deform::Deformer;
use geometry::{Geometry, StoredMesh};
use glam::{Affine3A, Mat4};
use manylight_core::{Aabb, ChangeLog, Cursor};
pub use mesh::{AlphaMask, CasterMesh};
use thunderdome::{Arena, Index};
use tree::{CasterGroup, Tree};

use crate::{Error, plumbing::Resources};

/// A caster takes a group for each 1,024 triangles. At 112 bytes each, these fit one binding.
const MOST_GROUPS: u64 = 1 << 20;

/// A mesh's handle. It goes stale when the mesh is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeshId(Index);

/// A caster's handle. It goes stale when the caster is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CasterId(Index);

struct Caster {
    mesh: Index,
    world_from_local: Affine3A,
    groups: Vec<Index>,
}

/// The casters of a scene. Any number of views can share them.
///
/// There is no static flag: each change redraws just the pages that it touches.
pub struct Casters {
    geometry: Geometry,
    tree: Tree,
    deformer: Deformer,
    /// Each mesh, and the casters that show it.
    meshes: Arena<(StoredMesh, HashSet<Index>)>,
    casters: Arena<Caster>,
    changes: ChangeLog<Aabb>,
    resources: Resources,
}

/// What the paged atlas needs of the casters in one frame.
#[doc(hidden)]
pub struct CasterFrame<'a> {
    pub resources: &'a Resources,
    pub cells: u32,
    pub has_masks: bool,
    /// Where casters came, went or moved; `None` for anywhere.
    pub changes: Option<&'a [Aabb]>,
}

impl Casters {
    /// No casters yet.
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            geometry: Geometry::new(device),
            tree: Tree::new(device),
            deformer: Deformer::new(device),
            meshes: Arena::new(),
            casters: Arena::new(),
            changes: ChangeLog::default(),
            resources: Resources::default(),
        }
    }

    /// Stores a mesh, which any number of casters can then show.
    pub fn insert_mesh(&mut self, mesh: &CasterMesh) -> Result<MeshId, Error> {
        Ok(MeshId(self.meshes.insert((self.geometry.insert(mesh)?, HashSet::new()))))
    }

    /// Frees a mesh that no caster shows.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), Error> {
        if self.meshes.get(id.0).is_some_and(|(_, users)| !users.is_empty()) {
            return Err(Error::MeshInUse);
        }
        let (mesh, _) = self.meshes.remove(id.0).ok_or(Error::StaleHandle)?;
        self.geometry.remove(mesh);
        Ok(())
    }

    /// Places a mesh in the world by an affine matrix, given column by column, in metres.
    pub fn insert(
        &mut self,
        mesh: MeshId,
        world_from_local: [[f32; 4]; 4],
    ) -> Result<CasterId, Error> {
        let world_from_local = affine(world_from_local)?;
        let (stored, users) = self.meshes.get_mut(mesh.0).ok_or(Error::StaleHandle)?;
        Error::check_limit(
            "groups of caster triangles",
            (self.tree.len() + stored.groups.len()) as u64,
            MOST_GROUPS,
        )?;
        let groups = stored
            .groups
            .iter()
            .map(|group| self.tree.insert(CasterGroup::new(stored, group, &world_from_local)))
            .collect();
        let id = self.casters.insert(Caster { mesh: mesh.0, world_from_local, groups });
        users.insert(id);
        self.record_change(id);
        Ok(CasterId(id))
    }

    /// Moves a caster. The same matrix as before redraws nothing.
    pub fn set_transform(
        &mut self,
        id: CasterId,
        world_from_local: [[f32; 4]; 4],
    ) -> Result<(), Error> {
        let world_from_local = affine(world_from_local)?;
        let caster = self.casters.get_mut(id.0).ok_or(Error::StaleHandle)?;
        if std::mem::replace(&mut caster.world_from_local, world_from_local) != world_from_local {
            self.refresh(id.0);
        }
        Ok(())
    }

    /// Removes a caster. Its mesh stays.
    pub fn remove(&mut self, id: CasterId) -> Result<(), Error> {
        self.record_change(id.0);
        let caster = self.casters.remove(id.0).ok_or(Error::StaleHandle)?;
        caster.groups.into_iter().for_each(|group| self.tree.remove(group));
        self.meshes[caster.mesh].1.remove(&id.0);
        Ok(())
    }

    /// Gives a mesh new positions from a vertex buffer. Record this after the pass that writes them,
    /// and before the shadows. Every caster that shows the mesh follows.
    pub fn deform(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        id: MeshId,
        vertices: &DeformedVertices<'_>,
    ) -> Result<(), Error> {
        let (mesh, users) = self.meshes.get_mut(id.0).ok_or(Error::StaleHandle)?;
        self.geometry.upload(encoder, &mut self.resources);
        self.deformer.record(encoder, &self.resources, mesh, vertices)?;
        for group in &mut mesh.groups {
            // The simpler copies were made for another shape.
            (group.bounds, group.errors) = (vertices.bounds, [f32::INFINITY; clusters::COPIES]);
        }
        users.clone().into_iter().for_each(|caster| self.refresh(caster));
        Ok(())
    }

    /// Uploads what changed. `cursor` is how far this reader has followed the changes.
    #[doc(hidden)]
    pub fn upload(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        cursor: &mut Cursor,
    ) -> CasterFrame<'_> {
        self.geometry.upload(encoder, &mut self.resources);
        let cells = self.tree.upload(encoder, &mut self.resources);
        CasterFrame {
            resources: &self.resources,
            cells,
            has_masks: self.geometry.has_masks(),
            changes: self.changes.read(cursor),
        }
    }

    fn refresh(&mut self, id: Index) {
        self.record_change(id);
        let caster = &self.casters[id];
        let (mesh, _) = &self.meshes[caster.mesh];
        for (placed, group) in caster.groups.iter().zip(&mesh.groups) {
            self.tree.set(*placed, CasterGroup::new(mesh, group, &caster.world_from_local));
        }
        self.record_change(id);
    }

    fn record_change(&mut self, id: Index) {
        if let Some(caster) = self.casters.get(id).filter(|caster| !caster.groups.is_empty()) {
            self.changes.push(caster.groups.iter().map(|group| self.tree.bounds(*group)).collect());
        }
    }
}

fn affine(columns: [[f32; 4]; 4]) -> Result<Affine3A, Error> {
    let matrix = Mat4::from_cols_array_2d(&columns);
    Error::require(matrix.is_finite(), "a caster's matrix is not finite")?;
    Ok(Affine3A::from_mat4(matrix))
}
