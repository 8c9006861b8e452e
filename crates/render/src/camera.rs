//! Bind group 0 of the passes that draw surfaces: the instances, the camera and the exposure.

use glam::{Mat4, Vec3, Vec4};
use manylight_core::{Exposure, Settings, Viewpoint};
use manylight_gpu::plumbing;
use wgpu::BufferBindingType;

manylight_gpu::shader_struct! {
    struct CameraUniform as "Camera" {
        clip_from_relative: Mat4,
        section_plane: Vec4,
        position: Vec3,
        exposure: f32,
        work_light_direction: Vec3,
        _end: u32,
    }
}

pub struct CameraGroup {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub layout: wgpu::BindGroupLayout,
    pub uniform: wgpu::Buffer,
}

impl CameraGroup {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let instances = BufferBindingType::Storage { read_only: true };
        let types = [instances, BufferBindingType::Uniform, BufferBindingType::Uniform];
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        Self {
            device: device.clone(),
            queue: queue.clone(),
            layout: plumbing::layout(device, visibility, types.map(plumbing::buffer_type)),
            uniform: plumbing::uniform_buffer::<CameraUniform>(device),
        }
    }

    pub fn bind(
        &self,
        viewpoint: &Viewpoint,
        aspect: f32,
        settings: &Settings,
        [instances, metering]: [&wgpu::Buffer; 2],
    ) -> wgpu::BindGroup {
        let plane = Vec4::from(settings.section_plane.unwrap_or_default());
        let uniform = CameraUniform {
            clip_from_relative: viewpoint.clip_from_relative(aspect),
            section_plane: plane.with_w(plane.dot(viewpoint.position.extend(1.0))),
            position: viewpoint.position,
            exposure: match settings.exposure {
                Exposure::Automatic => 0.0,
                Exposure::Ev100(ev100) => {
                    1.0 / (Exposure::WHITE_AT_EV_ZERO * ev100.clamp(-60.0, 60.0).exp2())
                }
            },
            // From over the camera's left shoulder, which shows shape better than a headlight.
            work_light_direction: viewpoint.rotation * Vec3::new(-0.35, 0.5, 1.0).normalize(),
            _end: 0,
        };
        self.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
        let resources = [instances, &self.uniform, metering].map(wgpu::Buffer::as_entire_binding);
        plumbing::bind_group(&self.device, &self.layout, resources)
    }
}
