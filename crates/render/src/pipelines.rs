//! The pipelines that draw surfaces. Each holds only the code that its material and its frame use.

use std::num::NonZeroU32;

use foldhash::{HashMap, HashSet};
use manylight_core::{Shading, ToneMap, View};
use manylight_gpu::{NORMAL_FORMAT, plumbing::shader_module};
use manylight_shaders::{Program, Shadows, constants::*};
use manylight_shadows::CubeShadows;
use rayon::prelude::*;

use crate::{
    RenderError,
    draws::{Draw, INSTANCE_LAYOUT},
    error::catching,
    mirror::{VERTEX_LAYOUT, Variant},
};

/// The bit of the base colour texture in a variant's flags.
const BASE_COLOR_TEXTURE: u32 = 1;

/// What a frame's settings fix in a pass.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    Depth { samples: u32, section: bool },
    Cube { multiview_mask: Option<NonZeroU32> },
    Forward(Forward),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Forward {
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    pub section: bool,
    pub shadows: Shadows,
    pub view: View,
    pub shading: Shading,
    pub tone_map: ToneMap,
    pub rim: bool,
    pub work_light: bool,
    pub light_features: u32,
}

impl Variant {
    pub fn is_blended(self) -> bool {
        self.material_flags & MATERIAL_BLENDED != 0
    }

    /// The part that matters where only holes and culling do. Those without holes sort first.
    pub fn in_depth(self) -> Self {
        let holes =
            MATERIAL_CUT_OUT | BASE_COLOR_TEXTURE | MATERIAL_UV_TRANSFORMS | MATERIAL_VERTEX_COLORS;
        let material_flags = match self.material_flags {
            flags if flags & MATERIAL_CUT_OUT != 0 => flags & (holes | MATERIAL_DOUBLE_SIDED),
            flags => flags & MATERIAL_DOUBLE_SIDED,
        };
        Self { material_flags, shading: None, ..self }
    }
}

impl Pass {
    /// Leaves out what this pass ignores, so that more draws share a pipeline.
    fn key(self, variant: Variant) -> (Self, Variant) {
        let variant = match self {
            Self::Depth { .. } => variant.in_depth(),
            Self::Cube { .. } => {
                let material_flags = variant.in_depth().material_flags | MATERIAL_DOUBLE_SIDED;
                Variant { material_flags, shading: None, mirrored: false }
            }
            Self::Forward(forward) => Variant {
                material_flags: variant.material_flags & !MATERIAL_CUT_OUT,
                shading: variant.shading.or(Some(forward.shading)),
                ..variant
            },
        };
        (self, variant)
    }

    pub fn reads_material(self, variant: Variant) -> bool {
        matches!(self, Self::Forward(_)) || variant.material_flags & MATERIAL_CUT_OUT != 0
    }

    fn program(self) -> Program {
        match self {
            Self::Depth { .. } => Program::Prepass,
            Self::Cube { multiview_mask } => {
                Program::CubePass { multiview: multiview_mask.is_some() }
            }
            Self::Forward(forward) => Program::Forward(forward.shadows),
        }
    }
}

pub struct Pipelines {
    device: wgpu::Device,
    modules: HashMap<Program, wgpu::ShaderModule>,
    pipelines: HashMap<(Pass, Variant), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), modules: HashMap::default(), pipelines: HashMap::default() }
    }

    /// Compiles, on all cores, those that the draws need and it lacks.
    pub fn prepare<'a>(
        &mut self,
        pass: Pass,
        bind_group_layouts: [Option<&wgpu::BindGroupLayout>; 3],
        draws: impl IntoIterator<Item = &'a Draw>,
    ) -> Result<(), RenderError> {
        let variants: HashSet<_> = draws.into_iter().map(|draw| draw.variant).collect();
        let keys = variants.into_iter().map(|variant| pass.key(variant));
        let missing: HashSet<_> = keys.filter(|key| !self.pipelines.contains_key(key)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let (device, program) = (&self.device, pass.program());
        let module =
            &*self.modules.entry(program).or_insert_with(|| shader_module(device, program, 1));
        let layout = &device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &bind_group_layouts,
            ..Default::default()
        });
        let compiled: Vec<_> = (missing.into_par_iter())
            .map(|key| catching(device, || Ok((key, compile(device, module, layout, key)))))
            .collect::<Result<_, _>>()?;
        self.pipelines.extend(compiled);
        Ok(())
    }

    pub fn get(&self, pass: Pass, variant: Variant) -> &wgpu::RenderPipeline {
        &self.pipelines[&pass.key(variant)]
    }
}

fn compile(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    (pass, variant): (Pass, Variant),
) -> wgpu::RenderPipeline {
    let has = |flag: u32| variant.material_flags & flag != 0;
    let mut constants = vec![("MATERIAL", variant.material_flags.into())];
    let mut depth = CubeShadows::depth_stencil();
    let (mut target, mut count, mut views) = (None, 1, None);
    match pass {
        Pass::Depth { samples, section } => {
            constants.push(("SECTION", section.into()));
            (target, count) = (Some(NORMAL_FORMAT.into()), samples);
        }
        Pass::Cube { multiview_mask } => views = multiview_mask,
        Pass::Forward(forward) => {
            constants.extend(forward.constants(variant));
            let blend = variant.is_blended().then_some(wgpu::BlendState::ALPHA_BLENDING);
            (target, count) =
                (Some(wgpu::ColorTargetState { blend, ..forward.format.into() }), forward.samples);
            depth.depth_write_enabled = Some(false);
            depth.depth_compare = Some(match blend {
                Some(_) => wgpu::CompareFunction::GreaterEqual,
                None => wgpu::CompareFunction::Equal,
            });
        }
    }
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let targets: &[_] = if target.is_some() { &[target] } else { &[] };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("surfaces"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex"),
            compilation_options: options.clone(),
            buffers: &[Some(VERTEX_LAYOUT), Some(INSTANCE_LAYOUT)],
        },
        fragment: (!targets.is_empty() || has(MATERIAL_CUT_OUT)).then_some(wgpu::FragmentState {
            module,
            entry_point: Some("fragment"),
            compilation_options: options,
            targets,
        }),
        primitive: wgpu::PrimitiveState {
            front_face: if variant.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!has(MATERIAL_DOUBLE_SIDED)).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(depth),
        multisample: wgpu::MultisampleState { count, ..Default::default() },
        multiview_mask: views,
        cache: None,
    })
}

impl Forward {
    fn constants(self, variant: Variant) -> [(&'static str, f64); 9] {
        let model = match variant.shading.unwrap_or(self.shading) {
            Shading::Pbr => MANYLIGHT_PBR,
            Shading::Lambert => MANYLIGHT_LAMBERT,
            Shading::HalfLambert => MANYLIGHT_HALF_LAMBERT,
            Shading::Phong => MANYLIGHT_PHONG,
            Shading::Gouraud => MANYLIGHT_GOURAUD,
        };
        [
            ("MODEL", model.into()),
            view_constant(self.view),
            ("LINEAR_OUTPUT", crate::targets::is_linear(self.format).into()),
            ("WORK_LIGHT", self.work_light.into()),
            ("AGX", (self.tone_map == ToneMap::Agx).into()),
            ("SECTION", self.section.into()),
            ("ML_RIM", self.rim.into()),
            ("ML_MULTISAMPLED", (self.samples > 1).into()),
            ("ML_LIGHT_FEATURES", self.light_features.into()),
        ]
    }
}

pub fn view_constant(view: View) -> (&'static str, f64) {
    let number = match view {
        View::Lit => VIEW_LIT,
        View::Lux => VIEW_LUX,
        View::LightCount => VIEW_LIGHT_COUNT,
        View::Normals => VIEW_NORMALS,
        View::Albedo => VIEW_ALBEDO,
        View::Shadow => VIEW_SHADOW,
        View::ShadowPages => VIEW_SHADOW_PAGES,
        View::ShadowRedraws => VIEW_SHADOW_REDRAWS,
    };
    ("VIEW", number.into())
}
