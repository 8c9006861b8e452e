//! Whole depth cubes of one size, which the host draws itself: the classic technique.

use std::num::NonZeroU32;

use glam::{Mat4, Quat, Vec3, Vec4};
use manylight_gpu::{
    Aabb, Error, LightId, LightKind, Lights, MAX_LIGHTS, PlacedLight, Stage, View,
    plumbing::{self, GpuVec, Resources, core::Frustum},
    wgpu::{self, BufferUsages, TextureUsages},
};
use manylight_shaders::{Program, Shadows};

use crate::{AtlasStatistics, LightStatistics, RedrawReason, ShadowStatistics};

/// The largest alignment that a device may ask of a dynamic offset.
const PASS_STRIDE: usize = 256;

manylight_gpu::shader_struct! {
    struct CubesUniform as "MlCubes" {
        scene_center: Vec3,
        scene_radius: f32,
        size: f32,
        _end: [u32; 3],
    }
}

manylight_gpu::shader_struct! {
    struct PassUniform as "MlCubePass" {
        center: Vec3,
        first_face: u32,
        sun_right: Vec3,
        sun_radius: f32,
        sun_axis: Vec3,
        size: f32,
    }
}

/// How a cube's faces are drawn. Both give the same image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CubeMethod {
    /// All six in one multiview pass. It needs `Features::MULTIVIEW`, and a
    /// `max_multiview_view_count` of six.
    Layered,
    /// A pass for each.
    SixPass,
}

/// One pass into a light's cube.
#[derive(Clone, Copy, Debug)]
pub struct CubePass {
    /// Whose cube it is.
    pub light: LightId,
    uniform: PassUniform,
    range: f32,
    /// Set when it draws one face of a lamp's cube.
    face: Option<Frustum>,
    first_layer: u32,
}

impl CubePass {
    /// False only if a caster within these world-space bounds cannot show in this pass.
    pub fn may_see(&self, bounds: &Aabb) -> bool {
        bounds.distance_to(self.uniform.center) <= self.range
            && self.face.is_none_or(|face| face.may_see(bounds))
    }
}

/// A depth cube for each shadowed light that one [`View`] may see, redrawn in every frame.
///
/// Your caster pipeline takes its shader from [`compose`](Self::compose), one bind group layout from
/// [`caster_layout`](Self::caster_layout), and [`depth_stencil`](Self::depth_stencil) and
/// [`multiview_mask`](Self::multiview_mask). It should cull no faces.
pub struct CubeShadows {
    device: wgpu::Device,
    queue: wgpu::Queue,
    size: u32,
    method: CubeMethod,
    faces: Option<wgpu::Texture>,
    uniform: wgpu::Buffer,
    first_layers: GpuVec<u32>,
    pass_uniforms: GpuVec<[u32; PASS_STRIDE / 4]>,
    layout: wgpu::BindGroupLayout,
    passes: Vec<CubePass>,
    statistics: ShadowStatistics,
    resources: Resources,
}

impl CubeShadows {
    /// The format of the cubes.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

    /// Cubes whose faces are `size` texels wide. A device without six working views gets
    /// [`CubeMethod::SixPass`] whatever is asked; [`method`](Self::method) tells which.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        size: u32,
        method: CubeMethod,
    ) -> Result<Self, Error> {
        Error::require(size >= 2, "a cube's face must be at least 2 texels wide")?;
        Error::check_limit(
            "texels across a cube's face",
            size.into(),
            device.limits().max_texture_dimension_2d.into(),
        )?;
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            size,
            method: if has_six_views(device) { method } else { CubeMethod::SixPass },
            faces: None,
            uniform: plumbing::uniform_buffer::<CubesUniform>(device),
            first_layers: GpuVec::new(device, BufferUsages::STORAGE, MAX_LIGHTS as usize),
            pass_uniforms: GpuVec::new(device, BufferUsages::UNIFORM, 1),
            layout: plumbing::layout(device, wgpu::ShaderStages::VERTEX, [ty]),
            passes: Vec::new(),
            statistics: ShadowStatistics::default(),
            resources: Resources::default(),
        })
    }

    /// The method in use.
    pub fn method(&self) -> CubeMethod {
        self.method
    }

    /// Your caster shader, with what it needs added in bind group `group`. End its vertex function's
    /// parameters with `MANYLIGHT_FACE_PARAMETER`, and return
    /// `manylight_cube_position(world_position, manylight_face)`.
    pub fn compose(&self, group: u32, caster_wgsl: &str) -> String {
        Program::CubeCaster.wgsl(group)
            + &manylight_shaders::with_face_parameter(
                caster_wgsl,
                self.method == CubeMethod::Layered,
            )
    }

    /// The layout of that bind group.
    pub fn caster_layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// For your caster pipeline. It has no bias, and needs none.
    pub fn depth_stencil() -> wgpu::DepthStencilState {
        wgpu::DepthStencilState {
            format: Self::FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }
    }

    /// For your caster pipeline.
    pub fn multiview_mask(&self) -> Option<NonZeroU32> {
        NonZeroU32::new(0b11_1111).filter(|_| self.method == CubeMethod::Layered)
    }

    /// Chooses this frame's passes, once `view` has recorded it. A sun's one face covers
    /// `scene_bounds`, which holds every caster and receiver.
    pub fn prepare(
        &mut self,
        view: &View,
        lights: &Lights,
        scene_bounds: Aabb,
    ) -> Result<&[CubePass], Error> {
        let frustum = view.frame()?.frustum;
        let shadowed: Vec<_> =
            lights.iter().filter(|(_, placed)| placed.light.casts_shadows).collect();
        self.reserve(6 * shadowed.len() as u32)?;
        let scene =
            if scene_bounds.is_empty() { Aabb::new([0.0; 3], [1.0; 3]) } else { scene_bounds };
        let cubes = CubesUniform {
            scene_center: scene.center(),
            scene_radius: scene.half_size().length() * 1.02 + 1e-6,
            size: self.size as f32,
            _end: [0; 3],
        };
        self.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&cubes));

        self.passes.clear();
        self.statistics.lights =
            vec![
                LightStatistics::default();
                lights.iter().last().map_or(0, |(id, _)| id.index() as usize + 1)
            ];
        for (cube, (id, placed)) in (0..).zip(shadowed) {
            let whole = whole_cube(id, placed, &cubes, 6 * cube);
            let reach = Vec3::splat(whole.range.min(1e30));
            if !frustum
                .may_see(&Aabb::new(whole.uniform.center - reach, whole.uniform.center + reach))
            {
                continue;
            }
            self.first_layers.set(id.index() as usize, whole.first_layer);
            let faces = if placed.light.kind == LightKind::Directional { 1 } else { 6 };
            match self.method {
                CubeMethod::Layered => self.passes.push(whole),
                CubeMethod::SixPass => {
                    self.passes.extend((0..faces).map(|face| one_face(whole, face)))
                }
            }
            let texels_drawn = u64::from(faces) * u64::from(self.size).pow(2);
            self.statistics.lights[id.index() as usize] = LightStatistics {
                pages: faces,
                texels_drawn,
                reason: Some(RedrawReason::NotCached),
            };
        }
        self.statistics.atlas.pages_used =
            self.statistics.lights.iter().map(|light| light.pages).sum();
        self.statistics.atlas.texels_drawn =
            self.statistics.lights.iter().map(|light| light.texels_drawn).sum();
        Ok(&self.passes)
    }

    /// Begins each prepared pass, with bind group `group` set, and calls `draw` to draw the casters.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        group: u32,
        mut draw: impl FnMut(&mut wgpu::RenderPass<'_>, &CubePass),
    ) -> Result<(), Error> {
        let faces = self.faces.clone().ok_or(Error::NotRecorded)?;
        let bind_group = self.upload(encoder);
        let (dimension, layers) = match self.method {
            CubeMethod::Layered => (wgpu::TextureViewDimension::D2Array, 6),
            CubeMethod::SixPass => (wgpu::TextureViewDimension::D2, 1),
        };
        for (offset, cube) in (0..).step_by(PASS_STRIDE).zip(&self.passes) {
            let view = &faces.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                base_array_layer: cube.first_layer + cube.uniform.first_face,
                array_layer_count: Some(layers),
                ..Default::default()
            });
            let depth_ops = Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(0.0),
                store: wgpu::StoreOp::Store,
            });
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("depth cube"),
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops,
                    stencil_ops: None,
                }),
                multiview_mask: self.multiview_mask(),
                ..Default::default()
            });
            pass.set_bind_group(group, &bind_group, &[offset]);
            draw(&mut pass, cube);
        }
        Ok(())
    }

    /// The frame last prepared.
    pub fn statistics(&self) -> &ShadowStatistics {
        &self.statistics
    }

    fn reserve(&mut self, layers: u32) -> Result<(), Error> {
        Error::check_limit(
            "cube faces for this adapter's array layers",
            layers.into(),
            self.device.limits().max_texture_array_layers.into(),
        )?;
        if self.faces.as_ref().is_none_or(|faces| faces.depth_or_array_layers() < layers) {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            let descriptor = plumbing::texture(
                "depth cubes",
                [self.size, self.size, layers.max(6)],
                Self::FORMAT,
                usage,
            );
            let faces = self.faces.insert(self.device.create_texture(&descriptor));
            self.resources.set("ml_cube_faces", &faces.create_view(&Default::default()));
            self.resources.set("ml_cubes", &self.uniform);
            self.resources.set("ml_first_layers", self.first_layers.buffer());
            let memory_bytes = Self::FORMAT.theoretical_memory_footprint(descriptor.size);
            self.statistics.atlas = AtlasStatistics {
                page_capacity: layers.max(6),
                memory_bytes,
                ..Default::default()
            };
        }
        Ok(())
    }

    fn upload(&mut self, encoder: &mut wgpu::CommandEncoder) -> wgpu::BindGroup {
        let padded = |pass: &CubePass| {
            let mut words = [0; PASS_STRIDE / 4];
            words[..size_of::<PassUniform>() / 4]
                .copy_from_slice(bytemuck::cast_slice(&[pass.uniform]));
            words
        };
        self.pass_uniforms.rewrite(|uniforms| *uniforms = self.passes.iter().map(padded).collect());
        self.pass_uniforms.upload(encoder);
        self.first_layers.upload(encoder);
        let binding = wgpu::BufferBinding {
            buffer: self.pass_uniforms.buffer(),
            offset: 0,
            size: wgpu::BufferSize::new(PASS_STRIDE as u64),
        };
        plumbing::bind_group(&self.device, &self.layout, [wgpu::BindingResource::Buffer(binding)])
    }
}

impl Stage for CubeShadows {
    fn enable(&self, shadows: &mut Shadows, _: &mut bool) {
        *shadows = Shadows::Layered;
    }

    fn resources(&self) -> &Resources {
        &self.resources
    }
}

fn has_six_views(device: &wgpu::Device) -> bool {
    // Mesa's software driver offers them, but 22.3 puts clipped triangles in the wrong view's layer.
    // Later sources flush when the view changes.
    let info = device.adapter_info();
    let major = info.driver_info.strip_prefix("Mesa ").and_then(|rest| rest.split('.').next());
    let mixes_views = info.driver == "llvmpipe" && major.is_some_and(|major| major < "24");
    device.features().contains(wgpu::Features::MULTIVIEW)
        && device.limits().max_multiview_view_count >= 6
        && !mixes_views
}

fn whole_cube(
    light: LightId,
    placed: &PlacedLight,
    cubes: &CubesUniform,
    first_layer: u32,
) -> CubePass {
    let mut uniform =
        PassUniform { center: placed.position.into(), size: cubes.size, ..Default::default() };
    let mut range = placed.light.range.unwrap_or(f32::INFINITY);
    if placed.light.kind == LightKind::Directional {
        let rotation = Quat::from_array(placed.rotation).normalize();
        (uniform.center, uniform.sun_radius, range) =
            (cubes.scene_center, cubes.scene_radius, f32::INFINITY);
        (uniform.sun_right, uniform.sun_axis) = (rotation * Vec3::X, rotation * Vec3::NEG_Z);
    }
    CubePass { light, uniform, range, face: None, first_layer }
}

fn one_face(whole: CubePass, first_face: u32) -> CubePass {
    let axis = |turn: u32| Vec3::AXES[((first_face / 2 + turn) % 3) as usize].extend(0.0);
    // A little wider than the face, whose outer texels reach past its edges.
    let ahead = axis(0)
        * if first_face.is_multiple_of(2) { 1.0 } else { -1.0 }
        * (1.0 + 2.0 / whole.uniform.size);
    let clip_from_relative = Mat4::from_cols(axis(1), axis(2), Vec4::ZERO, ahead).transpose();
    let face = (whole.uniform.sun_radius == 0.0)
        .then(|| Frustum::new(clip_from_relative, whole.uniform.center));
    CubePass { uniform: PassUniform { first_face, ..whole.uniform }, face, ..whole }
}
