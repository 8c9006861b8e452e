//! Shader modules, compute kernels and full-screen draws.

use manylight_shaders::Program;
use naga::valid;

use super::{Bindings, Reflection, Resources};
use crate::Error;

/// Values for a shader's `override`s.
pub type Constants<'a> = &'a [(&'static str, f64)];

/// Compiles one of our programs.
pub fn shader_module(device: &wgpu::Device, program: Program, group: u32) -> wgpu::ShaderModule {
    let label = format!("{program:?}");
    let source = wgpu::ShaderSource::Wgsl(program.wgsl(group).into());
    let checks = wgpu::ShaderRuntimeChecks {
        force_loop_bounding: false,
        int_div_checks: false,
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    // SAFETY: bounds checks stay on. Every loop in our programs ends by a count, a finite set of bits
    // or a list's end, and every integer divisor is above zero.
    unsafe {
        device.create_shader_module_trusted(
            wgpu::ShaderModuleDescriptor { label: Some(&label), source },
            checks,
        )
    }
}

/// A program whose resources are all in bind group 0.
pub struct Shader {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    reflection: Reflection,
    info: valid::ModuleInfo,
}

impl Shader {
    pub fn new(device: &wgpu::Device, program: Program) -> Self {
        let reflection = Reflection::new(&program.wgsl(0));
        let mut validator =
            valid::Validator::new(valid::ValidationFlags::empty(), valid::Capabilities::all());
        let info = validator.validate(&reflection.0).expect("the tests validate every program");
        Self { device: device.clone(), module: shader_module(device, program, 0), reflection, info }
    }

    fn bindings(&self, entry: &str, stage: wgpu::ShaderStages) -> (Bindings, wgpu::PipelineLayout) {
        let index = self.reflection.0.entry_points.iter().position(|point| point.name == entry);
        let used = self.info.get_entry_point(index.expect("the program has this entry point"));
        let bindings = self.reflection.bindings(&self.device, stage, Some(used));
        let bind_group_layouts = &[Some(bindings.layout())];
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts,
            ..Default::default()
        });
        (bindings, layout)
    }

    pub fn kernel(&self, entry: &'static str) -> Kernel {
        let (bindings, layout) = self.bindings(entry, wgpu::ShaderStages::COMPUTE);
        Kernel {
            device: self.device.clone(),
            module: self.module.clone(),
            entry,
            layout,
            bindings,
            variants: Vec::new(),
        }
    }

    /// A pipeline that draws one triangle from these vertex and fragment entry points.
    pub fn full_screen(
        &self,
        [vertex, fragment]: [&str; 2],
        format: wgpu::TextureFormat,
        constants: Constants<'_>,
    ) -> (wgpu::RenderPipeline, Bindings) {
        let (bindings, layout) = self.bindings(fragment, wgpu::ShaderStages::FRAGMENT);
        let constants = &[constants, &[("ENCODE_SRGB", f64::from(!format.is_srgb()))]].concat();
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let module = &self.module;
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        (pipeline, bindings)
    }
}

/// How many workgroups a dispatch has.
#[derive(Clone, Copy)]
pub enum Workgroups<'a> {
    Direct([u32; 3]),
    /// Read on the GPU, from this offset in bytes.
    Indirect(&'a wgpu::Buffer, u64),
}

/// A compute entry point, compiled on first use for each set of constants.
pub struct Kernel {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    entry: &'static str,
    layout: wgpu::PipelineLayout,
    bindings: Bindings,
    variants: Vec<(Vec<(&'static str, f64)>, wgpu::ComputePipeline)>,
}

impl Kernel {
    pub fn dispatch(
        &mut self,
        pass: &mut wgpu::ComputePass<'_>,
        resources: &[&Resources],
        constants: Constants<'_>,
        workgroups: Workgroups<'_>,
    ) -> Result<(), Error> {
        pass.set_bind_group(0, self.bindings.bind(&self.device, resources)?, &[]);
        let known = self.variants.iter().position(|(held, _)| held == constants);
        let variant = known.unwrap_or_else(|| self.compile(constants));
        pass.set_pipeline(&self.variants[variant].1);
        match workgroups {
            Workgroups::Direct([x, y, z]) => pass.dispatch_workgroups(x, y, z),
            Workgroups::Indirect(buffer, offset) => {
                pass.dispatch_workgroups_indirect(buffer, offset)
            }
        }
        Ok(())
    }

    fn compile(&mut self, constants: Constants<'_>) -> usize {
        let pipeline =
            compute_pipeline(&self.device, &self.module, &self.layout, self.entry, constants);
        self.variants.push((constants.to_vec(), pipeline));
        self.variants.len() - 1
    }
}

pub fn compute_pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    entry: &str,
    constants: Constants<'_>,
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry),
        layout: Some(layout),
        module,
        entry_point: Some(entry),
        // Each kernel clears what it needs with all its lanes, where wgpu would use one.
        compilation_options: wgpu::PipelineCompilationOptions {
            constants,
            zero_initialize_workgroup_memory: false,
        },
        cache: None,
    })
}

pub fn compute_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
        label: Some(label),
        timestamp_writes: None,
    })
}

/// A pass over what the target holds, with the pipeline and its bindings set.
pub fn full_screen_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::Texture,
    pipeline: &wgpu::RenderPipeline,
    group: &wgpu::BindGroup,
) -> wgpu::RenderPass<'a> {
    let view = &target.create_view(&Default::default());
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops,
    })];
    let mut pass = encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass
}
