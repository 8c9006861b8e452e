//! Automatic exposure, from the light that falls on this frame's visible surfaces.

use foldhash::HashMap;
use manylight_core::Exposure;
use manylight_gpu::plumbing;
use manylight_shaders::{Program, Shadows, constants::METER_GRID};
use wgpu::BufferUsages;

manylight_gpu::shader_struct! {
    pub struct Metering as "Metering" {
        lux: f32,
        exposure: f32,
    }
}

impl Metering {
    /// `None` if no light reached the view.
    pub fn ev100(self) -> Option<f32> {
        (self.lux > 0.0).then(|| -(self.exposure * Exposure::WHITE_AT_EV_ZERO).log2())
    }
}

pub struct Meter {
    device: wgpu::Device,
    /// It starts with the result, as a [`Metering`].
    pub readings: wgpu::Buffer,
    layout: wgpu::BindGroupLayout,
    group: wgpu::BindGroup,
    kernels: HashMap<(Shadows, u32), [wgpu::ComputePipeline; 2]>,
}

impl Meter {
    pub fn new(device: &wgpu::Device) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC;
        let size = u64::from(METER_GRID * METER_GRID) * size_of::<Metering>() as u64;
        let readings = plumbing::buffer(device, "light meter", size, usage);
        let storage = plumbing::buffer_type(wgpu::BufferBindingType::Storage { read_only: false });
        let layout = plumbing::layout(device, wgpu::ShaderStages::COMPUTE, [storage]);
        let group = plumbing::bind_group(device, &layout, [readings.as_entire_binding()]);
        Self { device: device.clone(), readings, layout, group, kernels: HashMap::default() }
    }

    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (shadows, light_features): (Shadows, u32),
        lights_layout: &wgpu::BindGroupLayout,
        lights: &wgpu::BindGroup,
    ) {
        let kernels = self.kernels.entry((shadows, light_features)).or_insert_with(|| {
            let module = plumbing::shader_module(&self.device, Program::Meter(shadows), 1);
            let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&self.layout), Some(lights_layout)],
                ..Default::default()
            });
            let constants = &[("ML_LIGHT_FEATURES", light_features.into())];
            ["read_light", "average"].map(|entry| {
                plumbing::compute_pipeline(&self.device, &module, &layout, entry, constants)
            })
        });
        let mut pass = plumbing::compute_pass(encoder, "light meter");
        pass.set_bind_group(0, &self.group, &[]);
        pass.set_bind_group(1, lights, &[]);
        for (kernel, side) in kernels.iter().zip([METER_GRID / 8, 1]) {
            pass.set_pipeline(kernel);
            pass.dispatch_workgroups(side, side, 1);
        }
    }
}
