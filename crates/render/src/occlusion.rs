//! Leaves out of the main pass the instances that the depth prepass found hidden.

use glam::Vec3;
use manylight_gpu::{
    Error, Stage, View,
    plumbing::{self, GpuVec, Kernel, Resources, Shader, Workgroups},
};
use manylight_shaders::Program;
use wgpu::BufferUsages;

use crate::{draws::Draw, mirror::Instances};

/// Smaller meshes cost less to draw than to test.
const LEAST_TRIANGLES: usize = 256;
/// One for each bit of a word.
const INSTANCES_PER_DRAW: u32 = 32;
/// The workgroups of one dispatch. Further draws are not tested.
const MOST_DRAWS: usize = 65_535;

manylight_gpu::shader_struct! {
    struct TestedDraw as "TestedDraw" {
        indices: u32,
        instances: u32,
        first_index: u32,
        first_vertex: u32,
        first_instance: u32,
        first_listed: u32,
        _gap: [u32; 2],
        center: Vec3,
        _second_gap: u32,
        half_size: Vec3,
        _end: u32,
    }
}

pub struct Occlusion {
    device: wgpu::Device,
    kernel: Kernel,
    tested: GpuVec<TestedDraw>,
    shown: wgpu::Buffer,
}

impl Occlusion {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            kernel: Shader::new(device, Program::Occlusion).kernel("filter_draw"),
            tested: GpuVec::new(device, BufferUsages::STORAGE | BufferUsages::INDIRECT, 1),
            shown: shown_buffer(device, 4),
        }
    }

    /// Returns the draws, with those worth testing split up and marked.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        draws: Vec<Draw>,
        instances: &Instances,
        view: &View,
        [camera, listed]: [&wgpu::Buffer; 2],
    ) -> Result<Vec<Draw>, Error> {
        let mut marked = Vec::with_capacity(draws.len());
        self.tested.rewrite(|tested| {
            tested.clear();
            draws.into_iter().for_each(|draw| split(draw, instances, &mut marked, tested));
        });
        if self.tested.items().is_empty() {
            return Ok(marked);
        }
        self.tested.upload(encoder);
        if self.shown.size() < listed.size() {
            self.shown = shown_buffer(&self.device, listed.size());
        }
        let mut own = Resources::default();
        own.set("camera", camera);
        own.set("instances", instances.buffer());
        own.set("listed", listed);
        own.set("draws", self.tested.buffer());
        own.set("shown", &self.shown);
        let workgroups = Workgroups::Direct([self.tested.items().len() as u32, 1, 1]);
        let pass = &mut plumbing::compute_pass(encoder, "occlusion");
        self.kernel.dispatch(pass, &[&own, view.resources()], &[], workgroups)?;
        Ok(marked)
    }

    /// Draws what is left of a tested draw.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, tested: usize) {
        // An offset into the instances needs no feature, as an indirect first instance would.
        let first_listed = self.tested.items()[tested].first_listed;
        pass.set_vertex_buffer(1, self.shown.slice(4 * u64::from(first_listed)..));
        pass.draw_indexed_indirect(self.tested.buffer(), (tested * size_of::<TestedDraw>()) as u64);
    }
}

fn shown_buffer(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    plumbing::buffer(device, "shown instances", size, BufferUsages::STORAGE | BufferUsages::VERTEX)
}

fn split(draw: Draw, instances: &Instances, marked: &mut Vec<Draw>, tested: &mut Vec<TestedDraw>) {
    let batch = &instances.batches[draw.batch];
    let (mesh, pieces) = (&batch.mesh, draw.listed.clone().step_by(INSTANCES_PER_DRAW as usize));
    let worth_it =
        mesh.indices.len() >= 3 * LEAST_TRIANGLES && tested.len() + pieces.len() <= MOST_DRAWS;
    if !worth_it || batch.deformed || draw.variant.is_blended() {
        return marked.push(draw);
    }
    for first_listed in pieces {
        marked.push(Draw { tested: Some(tested.len()), ..draw.clone() });
        tested.push(TestedDraw {
            indices: mesh.indices.len() as u32,
            instances: INSTANCES_PER_DRAW.min(draw.listed.end - first_listed),
            first_index: mesh.indices.start,
            first_vertex: mesh.vertices.start,
            first_listed,
            center: mesh.bounds.center(),
            half_size: mesh.bounds.half_size(),
            ..TestedDraw::default()
        });
    }
}
