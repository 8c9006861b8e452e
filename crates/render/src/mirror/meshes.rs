//! Every mesh's vertices and indices, in two buffers.

use std::{ops::Range, sync::Arc};

use by_address::ByAddress;
use glam::{Vec3, Vec4};
use manylight_core::{Aabb, Mesh};
use manylight_gpu::{CasterMesh, DeformedVertices, Error, plumbing::Pool};
use manylight_scene::Entity;
use wgpu::BufferUsages;

use super::cache::Cache;
use crate::RenderError;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Vertex {
    position: [f32; 3],
    normal: [i16; 4],
    tangent: [i16; 4],
    uvs: [[f32; 2]; 2],
    color: [u16; 4],
}

pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Snorm16x4, 2 => Snorm16x4, 3 => Float32x4, 4 => Unorm16x4
    ],
};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct MeshKey {
    pub mesh: ByAddress<Arc<Mesh>>,
    /// The node whose skin or morph weights deform it, which then has vertices of its own.
    pub deformed_by: Option<Entity>,
}

#[derive(Clone)]
pub struct StoredMesh {
    pub vertices: Range<u32>,
    pub indices: Range<u32>,
    /// Before any deformation.
    pub bounds: Aabb,
}

pub struct Meshes {
    pub cache: Cache<MeshKey, StoredMesh>,
    vertices: Pool<Vertex>,
    indices: Pool<u32>,
}

impl Meshes {
    pub fn new(device: &wgpu::Device) -> Self {
        let most_bytes = device.limits().max_buffer_size;
        let vertex_usage = BufferUsages::VERTEX | BufferUsages::STORAGE;
        Self {
            cache: Cache::default(),
            vertices: Pool::new(device, "bytes of vertices", vertex_usage, most_bytes),
            indices: Pool::new(device, "bytes of indices", BufferUsages::INDEX, most_bytes),
        }
    }

    pub fn load(&mut self, keys: impl Iterator<Item = MeshKey>) -> Result<(), RenderError> {
        let prepare = |MeshKey { mesh, .. }: &MeshKey| {
            CasterMesh::validate(&mesh.positions, &mesh.indices)?;
            Ok((encode(mesh, mesh), mesh.indices.clone(), mesh.bounds()))
        };
        self.cache.load(keys, prepare, |_, (vertices, indices, bounds)| {
            let vertices = self.vertices.insert(vertices)?;
            let indices = self
                .indices
                .insert(indices)
                .inspect_err(|_| self.vertices.free(vertices.clone()))?;
            Ok(StoredMesh { vertices, indices, bounds })
        })
    }

    /// Replaces a mesh's vertices with those of a pose.
    pub fn pose(&mut self, key: &MeshKey, posed: &Mesh) -> Result<(), Error> {
        CasterMesh::validate(&posed.positions, &[])?;
        self.vertices.write(&self.cache.get(key).vertices, encode(&key.mesh, posed));
        Ok(())
    }

    /// Where the shadows can read a mesh's positions, once they are uploaded.
    pub fn positions(&self, key: &MeshKey, bounds: Aabb) -> DeformedVertices<'_> {
        let stride = VERTEX_LAYOUT.array_stride;
        let offset = stride * u64::from(self.cache.get(key).vertices.start);
        DeformedVertices { buffer: self.vertices.buffer(), offset, stride, bounds }
    }

    pub fn sweep(&mut self) {
        for (_, mesh) in self.cache.sweep() {
            self.vertices.free(mesh.vertices);
            self.indices.free(mesh.indices);
        }
    }

    pub fn upload(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.vertices.upload(encoder);
        self.indices.upload(encoder);
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(0, self.vertices.buffer().slice(..));
        pass.set_index_buffer(self.indices.buffer().slice(..), wgpu::IndexFormat::Uint32);
    }
}

/// Takes positions, normals and tangents from `posed`, and the rest from `mesh`.
fn encode(mesh: &Mesh, posed: &Mesh) -> Vec<Vertex> {
    let direction = |[x, y, z, w]: [f32; 4]| {
        let unit = Vec3::new(x, y, z).normalize_or_zero().extend(w);
        (unit * 32767.0).round().to_array().map(|value| value as i16)
    };
    let vertex = |(index, position): (usize, &[f32; 3])| Vertex {
        position: *position,
        normal: posed.normals.get(index).map_or([0; 4], |&[x, y, z]| direction([x, y, z, 0.0])),
        tangent: posed.tangents.get(index).copied().map_or([0; 4], direction),
        uvs: mesh.uvs.each_ref().map(|set| set.get(index).copied().unwrap_or_default()),
        color: mesh.colors.get(index).map_or([u16::MAX; 4], |color| {
            (Vec4::from(*color) * 65535.0).round().to_array().map(|value| value as u16)
        }),
    };
    posed.positions.iter().enumerate().map(vertex).collect()
}
