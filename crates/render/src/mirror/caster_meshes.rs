//! Meshes as the paged atlas draws them.

use manylight_gpu::{AlphaMask, CasterMesh, Casters, Error, MeshId};

use super::{cache::Cache, materials::MaterialKey, meshes::MeshKey};
use crate::RenderError;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CasterKey {
    mesh: MeshKey,
    /// Opaque materials all cast alike, so they share one upload.
    cut_by: Option<MaterialKey>,
}

impl CasterKey {
    pub fn new(mesh: &MeshKey, material: &MaterialKey) -> Self {
        let cut_by = material.alpha_mode.shadow_cutoff().map(|_| material.clone());
        Self { mesh: mesh.clone(), cut_by }
    }

    fn prepare(&self) -> Result<CasterMesh, Error> {
        let mesh = &self.mesh.mesh;
        let solid = CasterMesh::new(&mesh.positions, &mesh.indices)?;
        let Some(material) = &self.cut_by else { return Ok(solid) };
        let texture = material.base_color_texture.as_ref();
        solid.with_mask(AlphaMask {
            texture,
            uvs: &mesh.uvs[usize::from(texture.is_some_and(|texture| texture.uv_set != 0))],
            vertex_alpha: &mesh.colors.iter().map(|color| color[3]).collect::<Vec<_>>(),
            alpha: material.base_color[3],
            cutoff: material.alpha_mode.shadow_cutoff().unwrap_or(0.0),
        })
    }
}

pub struct CasterMeshes {
    pub casters: Casters,
    pub cache: Cache<CasterKey, MeshId>,
}

impl CasterMeshes {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { casters: Casters::new(device), cache: Cache::default() }
    }

    pub fn load(&mut self, keys: impl Iterator<Item = CasterKey>) -> Result<(), RenderError> {
        self.cache.load(
            keys,
            |key| Ok(key.prepare()?),
            |_, mesh| Ok(self.casters.insert_mesh(&mesh)?),
        )
    }

    pub fn sweep(&mut self) -> Result<(), Error> {
        self.cache.sweep().into_iter().try_for_each(|(_, mesh)| self.casters.remove_mesh(mesh))
    }
}
