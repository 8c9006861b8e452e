//! One camera: the surfaces that it sees, and the lights of each of its tiles.

use glam::{Mat3, Mat4, UVec2, Vec3, Vec4};
use manylight_core::{Aabb, Frustum};
use manylight_shaders::{Program, constants::ML_TILE};
use wgpu::{BufferUsages, TextureUsages};

use crate::{
    Error, Lights, Stage,
    blended::{BlendedBox, blended_boxes},
    lights::LightSummary,
    plumbing::{self, GpuVec, Kernel, Resources, Shader, Workgroups},
};

/// The format of [`ViewInput::normals`].
pub const NORMAL_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg16Uint;
pub(crate) const RECEIVER_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg32Uint;

/// WGSL for a depth prepass: `manylight_face_normal(world_position) -> vec2u` gives what belongs in
/// [`ViewInput::normals`]. [`Interface::wgsl`](crate::Interface::wgsl) already includes it.
pub fn face_normal_wgsl() -> String {
    Program::FaceNormal.wgsl(0)
}

/// Which way a depth buffer runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthOrder {
    /// Near is 0, and it is cleared to 1.
    Standard,
    /// Near is 1, and it is cleared to 0.
    Reversed,
}

/// One frame of one camera.
#[derive(Clone, Copy, Debug)]
pub struct ViewInput<'a> {
    /// The projection, column by column: perspective or orthographic, with any far plane or none.
    pub clip_from_view: [[f32; 4]; 4],
    /// The camera's place in the world, column by column, in metres: the inverse of a view matrix.
    pub world_from_view: [[f32; 4]; 4],
    /// The opaque surfaces' depth, with 1 or 4 samples and `TEXTURE_BINDING` usage.
    pub depth: &'a wgpu::Texture,
    /// Which way it runs.
    pub depth_order: DepthOrder,
    /// Face normals from [`face_normal_wgsl`], in [`NORMAL_FORMAT`] and shaped like `depth`. Without
    /// them, they are rebuilt from depth, which errs on triangles a pixel or two wide.
    pub normals: Option<&'a wgpu::Texture>,
    /// World-space boxes around the blended surfaces that will be lit.
    pub blended: &'a [Aabb],
}

crate::shader_struct! {
    struct ViewUniform as "MlView" {
        relative_from_clip: Mat4,
        position: Vec3,
        pixel_size: f32,
        parallel_back: Vec3,
        perspective: f32,
        size: UVec2,
        tiles: UVec2,
        samples: u32,
        light_slots: u32,
        tile_stride: u32,
        blended_tiles: u32,
        far_depth: f32,
        blended_boxes: u32,
        _end: [u32; 2],
    }
}

/// What later stages need to know of the frame that a view recorded.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct ViewFrame {
    pub size: [u32; 2],
    pub samples: u32,
    pub position: Vec3,
    pub frustum: Frustum,
    pub blended_boxes: u32,
    pub lights: LightSummary,
}

impl ViewFrame {
    /// A workgroup for each 8 by 8 pixels of each sample.
    pub fn receiver_workgroups(&self) -> Workgroups<'static> {
        Workgroups::Direct([self.size[0].div_ceil(8), self.size[1].div_ceil(8), self.samples])
    }

    /// Compiles out the code for kinds of light that the scene lacks.
    pub fn light_features(&self) -> (&'static str, f64) {
        ("ML_LIGHT_FEATURES", self.lights.features.into())
    }
}

/// One camera's forward+ light lists. Use one for each camera that a submission draws.
pub struct View {
    device: wgpu::Device,
    queue: wgpu::Queue,
    uniform: wgpu::Buffer,
    receivers: Option<wgpu::Texture>,
    tile_masks: wgpu::Buffer,
    blended: GpuVec<BlendedBox>,
    /// By whether the depth is multisampled, and whether normals are given.
    find_receivers: [[Option<Kernel>; 2]; 2],
    cull_for_opaque: Kernel,
    cull_for_blended: Kernel,
    resources: Resources,
    frame: Option<ViewFrame>,
}

impl View {
    /// A view that has recorded nothing yet.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let cull = Shader::new(device, Program::CullLights);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            uniform: plumbing::uniform_buffer::<ViewUniform>(device),
            receivers: None,
            tile_masks: plumbing::buffer(device, "tile masks", 8, BufferUsages::STORAGE),
            blended: GpuVec::new(device, BufferUsages::STORAGE, 1),
            find_receivers: Default::default(),
            cull_for_opaque: cull.kernel("for_opaque"),
            cull_for_blended: cull.kernel("for_blended"),
            resources: Resources::default(),
            frame: None,
        }
    }

    /// Uploads the lights that changed, reads the depth buffer and culls the lights for each tile.
    /// Call it after the depth prepass, and before the shadows and the main pass.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        lights: &mut Lights,
        input: &ViewInput<'_>,
    ) -> Result<(), Error> {
        self.frame = None;
        let depth_view = validated_depth(input)?;
        let (mut uniform, clip_from_relative) = camera_uniform(input)?;
        let lights = lights.upload(encoder, &mut self.resources)?;
        let boxes =
            blended_boxes(input.blended, clip_from_relative, uniform.position, uniform.pixel_size);
        uniform.light_slots = lights.slots;
        uniform.tile_stride = lights.slots.div_ceil(32) + 1;
        uniform.blended_boxes = boxes.len() as u32;
        uniform.blended_tiles = if boxes.is_empty() { 0 } else { uniform.tiles.element_product() };
        self.blended.rewrite(|held| *held = boxes);
        self.blended.upload(encoder);
        self.reserve(&uniform)?;
        self.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
        self.resources.set("ml_view", &self.uniform);
        self.resources.set("ml_blended_boxes", self.blended.buffer());

        let frame = ViewFrame {
            size: uniform.size.into(),
            samples: uniform.samples,
            position: uniform.position,
            frustum: Frustum::new(clip_from_relative, uniform.position),
            blended_boxes: uniform.blended_boxes,
            lights,
        };
        let mut host = Resources::default();
        host.set("host_depth", &depth_view);
        if let Some(normals) = input.normals {
            host.set("host_normals", &normals.create_view(&Default::default()));
        }
        self.dispatch(encoder, &frame, &host, input.normals.is_some())?;
        self.frame = Some(frame);
        Ok(())
    }

    #[doc(hidden)]
    pub fn frame(&self) -> Result<&ViewFrame, Error> {
        self.frame.as_ref().ok_or(Error::NotRecorded)
    }

    fn reserve(&mut self, uniform: &ViewUniform) -> Result<(), Error> {
        let lists = uniform.tiles.element_product() + uniform.blended_tiles;
        let bytes = u64::from(lists) * u64::from(uniform.tile_stride) * 8;
        Error::check_limit("bytes of light lists", bytes, plumbing::largest_storage(&self.device))?;
        if bytes > self.tile_masks.size() {
            self.tile_masks =
                plumbing::buffer(&self.device, "tile masks", bytes, BufferUsages::STORAGE);
        }
        self.resources.set("ml_tile_masks", &self.tile_masks);
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
        let wanted = plumbing::texture(
            "receivers",
            uniform.size.extend(uniform.samples).into(),
            RECEIVER_FORMAT,
            usage,
        );
        if self.receivers.as_ref().is_none_or(|held| held.size() != wanted.size) {
            let dimension = Some(wgpu::TextureViewDimension::D2Array);
            let receivers = self.receivers.insert(self.device.create_texture(&wanted));
            let view = receivers
                .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
            self.resources.set("ml_receivers", &view);
            self.resources.set("receivers_out", &view);
            let bytes = 8 * u64::from(uniform.tiles.element_product());
            let depths =
                plumbing::buffer(&self.device, "tile depths", bytes, BufferUsages::STORAGE);
            self.resources.set("ml_tile_depths", &depths);
        }
        Ok(())
    }

    fn dispatch(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &ViewFrame,
        host: &Resources,
        with_normals: bool,
    ) -> Result<(), Error> {
        let multisampled = frame.samples > 1;
        let find = self.find_receivers[usize::from(multisampled)][usize::from(with_normals)]
            .get_or_insert_with(|| {
                let entry = if with_normals { "with_normals" } else { "from_depth" };
                Shader::new(&self.device, Program::FindReceivers { multisampled }).kernel(entry)
            });
        let squares = |side: u32| {
            Workgroups::Direct([frame.size[0].div_ceil(side), frame.size[1].div_ceil(side), 1])
        };
        let (resources, features) = (&[&self.resources, host], &[frame.light_features()]);
        let pass = &mut plumbing::compute_pass(encoder, "light lists");
        find.dispatch(pass, resources, &[], squares(8))?;
        self.cull_for_opaque.dispatch(pass, resources, features, squares(ML_TILE))?;
        if frame.blended_boxes > 0 {
            self.cull_for_blended.dispatch(pass, resources, features, squares(ML_TILE))?;
        }
        Ok(())
    }
}

impl Stage for View {
    fn resources(&self) -> &Resources {
        &self.resources
    }
}

fn validated_depth(input: &ViewInput<'_>) -> Result<wgpu::TextureView, Error> {
    let depth = input.depth;
    let readable =
        |texture: &wgpu::Texture| texture.usage().contains(TextureUsages::TEXTURE_BINDING);
    Error::require(depth.width() > 0 && depth.height() > 0, "the depth texture has no pixels")?;
    Error::require(depth.format().has_depth_aspect(), "the depth texture has no depth format")?;
    Error::require(readable(depth), "the depth texture lacks TEXTURE_BINDING usage")?;
    Error::require(
        matches!(depth.sample_count(), 1 | 4),
        "the depth texture must have 1 or 4 samples",
    )?;
    Error::require(depth.depth_or_array_layers() == 1, "the depth texture must have one layer")?;
    if let Some(normals) = input.normals {
        let same_shape =
            normals.size() == depth.size() && normals.sample_count() == depth.sample_count();
        Error::require(
            same_shape,
            "the normal texture differs from the depth texture in size or samples",
        )?;
        Error::require(
            normals.format() == NORMAL_FORMAT,
            "the normal texture's format is not NORMAL_FORMAT",
        )?;
        Error::require(readable(normals), "the normal texture lacks TEXTURE_BINDING usage")?;
    }
    Ok(depth.create_view(&wgpu::TextureViewDescriptor {
        aspect: wgpu::TextureAspect::DepthOnly,
        ..Default::default()
    }))
}

/// The camera's part of the uniform, and the matrix from camera-relative positions to clip space.
fn camera_uniform(input: &ViewInput<'_>) -> Result<(ViewUniform, Mat4), Error> {
    let clip_from_view = Mat4::from_cols_array_2d(&input.clip_from_view);
    let world_from_view = Mat4::from_cols_array_2d(&input.world_from_view);
    let relative_from_view = Mat4::from_mat3(Mat3::from_mat4(world_from_view));
    let relative_from_clip =
        (relative_from_view.as_dmat4() * clip_from_view.as_dmat4().inverse()).as_mat4();
    let clip_from_relative = relative_from_clip.as_dmat4().inverse().as_mat4();
    let invertible = relative_from_clip.is_finite()
        && clip_from_relative.is_finite()
        && world_from_view.is_finite();
    Error::require(invertible, "the camera's matrices are not finite, or cannot be inverted")?;

    let size = UVec2::new(input.depth.width(), input.depth.height());
    let far_depth = if input.depth_order == DepthOrder::Standard { 1.0 } else { 0.0 };
    let perspective = clip_from_view.z_axis.w != 0.0;
    let back =
        (relative_from_clip * Vec4::Z * (1.0 - 2.0 * far_depth)).truncate().normalize_or_zero();
    let uniform = ViewUniform {
        relative_from_clip,
        position: world_from_view.w_axis.truncate(),
        pixel_size: 2.0 * relative_from_clip.y_axis.truncate().length() / size.y as f32,
        parallel_back: if perspective { Vec3::ZERO } else { back },
        perspective: f32::from(perspective),
        size,
        tiles: size.map(|side| side.div_ceil(ML_TILE)),
        samples: input.depth.sample_count(),
        far_depth,
        ..ViewUniform::default()
    };
    Ok((uniform, clip_from_relative))
}
