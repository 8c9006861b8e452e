//! Takes a caster's positions from a host's vertex buffer, without leaving the GPU.

use manylight_core::Aabb;
use manylight_shaders::{Program, constants::ML_DISPATCH_WIDTH};
use wgpu::util::DeviceExt;

use super::geometry::StoredMesh;
use crate::{
    Error,
    plumbing::{self, Kernel, Resource, Resources, Shader, Workgroups},
};

/// The positions of a mesh that was skinned or morphed on the GPU.
#[derive(Clone, Copy, Debug)]
pub struct DeformedVertices<'a> {
    /// Holds three 32-bit floats for each vertex, in the mesh's order. It needs `STORAGE` usage.
    pub buffer: &'a wgpu::Buffer,
    /// The bytes before the first position; a multiple of 4.
    pub offset: u64,
    /// The bytes from one position to the next; a multiple of 4, and at least 12.
    pub stride: u64,
    /// A box around all the positions, in the mesh's own space.
    pub bounds: Aabb,
}

crate::shader_struct! {
    struct Deformation as "Deformation" {
        source: u32,
        stride: u32,
        positions: u32,
        vertices: u32,
        first_meshlet: u32,
        meshlets: u32,
    }
}

pub(super) struct Deformer {
    device: wgpu::Device,
    kernel: Option<Kernel>,
}

impl Deformer {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), kernel: None }
    }

    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        geometry: &Resources,
        mesh: &StoredMesh,
        from: &DeformedVertices<'_>,
    ) -> Result<(), Error> {
        let DeformedVertices { buffer, offset, stride, bounds } = *from;
        Error::require(
            buffer.usage().contains(wgpu::BufferUsages::STORAGE),
            "the vertex buffer lacks STORAGE usage",
        )?;
        Error::require(
            offset % 4 == 0 && stride % 4 == 0 && stride >= 12,
            "the vertex offset and stride must be multiples of 4, and the stride at least 12",
        )?;
        if mesh.groups.is_empty() {
            return Ok(());
        }
        Error::require(
            !bounds.is_empty() && bounds.half_size().is_finite(),
            "the deformed bounds are empty or not finite",
        )?;
        let end = stride
            .saturating_mul(u64::from(mesh.vertex_count - 1))
            .saturating_add(offset)
            .saturating_add(12);
        Error::require(end <= buffer.size(), "the vertex buffer is too short for the mesh")?;
        let start =
            offset - offset % u64::from(self.device.limits().min_storage_buffer_offset_alignment);
        Error::check_limit(
            "bytes of deformed vertices",
            end - start,
            plumbing::largest_storage(&self.device),
        )?;

        let deformation = Deformation {
            source: ((offset - start) / 4) as u32,
            stride: (stride / 4) as u32,
            positions: mesh.vertices.start,
            vertices: mesh.vertex_count,
            first_meshlet: mesh.triangles.start,
            meshlets: mesh.meshlet_count,
        };
        let (contents, usage) = (bytemuck::bytes_of(&deformation), wgpu::BufferUsages::UNIFORM);
        let mut own = Resources::default();
        own.set(
            "deformation",
            &self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("deformation"),
                contents,
                usage,
            }),
        );
        own.set("host_vertices", Resource::Slice(buffer.clone(), start, end - start));
        let count = deformation.vertices.max(deformation.meshlets).div_ceil(64);
        let workgroups = Workgroups::Direct([
            count.min(ML_DISPATCH_WIDTH),
            count.div_ceil(ML_DISPATCH_WIDTH),
            1,
        ]);
        let kernel = self
            .kernel
            .get_or_insert_with(|| Shader::new(&self.device, Program::Deform).kernel("deform"));
        kernel.dispatch(
            &mut plumbing::compute_pass(encoder, "deform caster"),
            &[&own, geometry],
            &[],
            workgroups,
        )
    }
}
