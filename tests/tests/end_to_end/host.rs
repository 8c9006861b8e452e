//! Somebody else's renderer, which uses the library crates alone.

use glam::{Mat4, camera::rh::proj::directx};
use manylight_core::{Camera, Viewpoint};
use manylight_lighting::Lighting;
use manylight_render::{Gpu, read_pixels};
use manylight_shadows::{plumbing, *};
use wgpu::{BufferUsages, TextureFormat, TextureUsages, util::DeviceExt};

use crate::support::{SIZE, gpu, luminances};

#[derive(Clone, Copy)]
pub struct Habits {
    pub depth_order: DepthOrder,
    pub samples: u32,
    pub normals: bool,
    /// Its surfaces are in no depth buffer when the shadows are drawn.
    pub blended: bool,
    pub lighting: bool,
    pub shadows: Option<PagedConfig>,
    /// The WGSL for the lux of `fragment` with `normal`.
    pub lux: &'static str,
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            depth_order: DepthOrder::Standard,
            samples: 1,
            normals: false,
            blended: false,
            lighting: false,
            shadows: Some(PagedConfig { memory_mib: 16, ..PagedConfig::default() }),
            lux: "manylight_illuminance(fragment, normal)",
        }
    }
}

/// What its cameras share.
pub struct World {
    pub lights: Lights,
    pub casters: Casters,
    /// The corners of the triangles that cameras see.
    pub corners: Vec<[f32; 3]>,
}

/// One camera.
pub struct Host {
    habits: Habits,
    view: View,
    pub shadows: Option<PagedShadows>,
    lighting: Option<Lighting>,
    interface: Interface,
    camera_layout: wgpu::BindGroupLayout,
    pipelines: [wgpu::RenderPipeline; 2],
}

fn stages<'a>(
    view: &'a View,
    shadows: &'a Option<PagedShadows>,
    lighting: &'a Option<Lighting>,
) -> Vec<&'a dyn Stage> {
    [
        Some(view as &dyn Stage),
        shadows.as_ref().map(|stage| stage as _),
        lighting.as_ref().map(|stage| stage as _),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub fn buffer(contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    gpu().device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents,
        usage,
    })
}

pub fn texture(format: TextureFormat, sample_count: u32) -> wgpu::Texture {
    let usage =
        TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
    let descriptor = plumbing::texture("host", [SIZE[0], SIZE[1], 1], format, usage);
    gpu().device.create_texture(&wgpu::TextureDescriptor { sample_count, ..descriptor })
}

impl Host {
    pub fn new(habits: Habits) -> Self {
        let Gpu { device, queue, .. } = gpu();
        let view = View::new(device, queue);
        let shadows = habits.shadows.map(|config| PagedShadows::new(device, queue, config));
        let lighting = habits.lighting.then(|| Lighting::new(device, queue));
        let interface = Interface::new(device, 3, &stages(&view, &shadows, &lighting));
        let declared = format!(
            "const BLENDED = {}; fn light(fragment: ManylightFragment, normal: vec3f) -> vec3f {{ return {}; }}",
            habits.blended, habits.lux
        );
        let source = wgpu::ShaderSource::Wgsl(
            [interface.wgsl(), &declared, include_str!("host.wgsl")].concat().into(),
        );
        let module =
            &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let camera_layout = plumbing::layout(
            device,
            wgpu::ShaderStages::VERTEX,
            [plumbing::buffer_type(Default::default())],
        );
        let depth_compare = Some(match habits.depth_order {
            DepthOrder::Standard => wgpu::CompareFunction::LessEqual,
            DepthOrder::Reversed => wgpu::CompareFunction::GreaterEqual,
        });
        let passes = [
            ("face_normal", NORMAL_FORMAT, None),
            ("shade", TextureFormat::Rgba32Float, Some(interface.layout())),
        ];
        let pipelines = passes.map(|(entry, format, group)| {
            let bind_group_layouts = &[Some(&camera_layout), None, None, group];
            let attributes = &wgpu::vertex_attr_array![0 => Float32x3];
            let buffers = &[Some(wgpu::VertexBufferLayout {
                array_stride: 12,
                step_mode: Default::default(),
                attributes,
            })];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts,
                    ..Default::default()
                })),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &[Some(format.into())],
                }),
                primitive: wgpu::PrimitiveState {
                    cull_mode: Some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    depth_compare,
                    ..CubeShadows::depth_stencil()
                }),
                multisample: wgpu::MultisampleState { count: habits.samples, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        });
        Self { habits, view, shadows, lighting, interface, camera_layout, pipelines }
    }

    /// Records a frame, and returns its lux.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &mut World,
        viewpoint: &Viewpoint,
    ) -> wgpu::Texture {
        let Habits { depth_order, samples, normals, blended, .. } = self.habits;
        let (Camera::Perspective { y_fov, near, .. }, aspect) = (viewpoint.camera, 16.0 / 9.0)
        else {
            panic!("no perspective")
        };
        let (projection, far_depth) = match depth_order {
            DepthOrder::Standard => (directx::perspective(y_fov, aspect, near, 100.0), 1.0),
            DepthOrder::Reversed => {
                (directx::perspective_infinite_reverse(y_fov, aspect, near), 0.0)
            }
        };
        let world_from_view =
            Mat4::from_rotation_translation(viewpoint.rotation, viewpoint.position);
        let camera = buffer(
            bytemuck::bytes_of(&(projection * world_from_view.inverse())),
            BufferUsages::UNIFORM,
        );
        let camera =
            plumbing::bind_group(&gpu().device, &self.camera_layout, [camera.as_entire_binding()]);
        let corners = buffer(bytemuck::cast_slice(&world.corners), BufferUsages::VERTEX);
        let [depth, face_normals, color] =
            [TextureFormat::Depth32Float, NORMAL_FORMAT, TextureFormat::Rgba32Float]
                .map(|format| texture(format, samples));
        let resolved = (samples > 1).then(|| texture(TextureFormat::Rgba32Float, 1));
        let count = world.corners.len() as u32;
        let draw = |encoder: &mut wgpu::CommandEncoder, lights: Option<&wgpu::BindGroup>| {
            let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
            let (pipeline, target, resolved, load) = match lights {
                None => (&self.pipelines[0], &face_normals, None, wgpu::LoadOp::Clear(far_depth)),
                Some(_) => {
                    (&self.pipelines[1], &color, resolved.as_ref().map(view), wgpu::LoadOp::Load)
                }
            };
            let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &view(target),
                    depth_slice: None,
                    resolve_target: resolved.as_ref(),
                    ops: Default::default(),
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &view(&depth),
                    depth_ops,
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &camera, &[]);
            pass.set_bind_group(3, lights, &[]);
            pass.set_vertex_buffer(0, corners.slice(..));
            pass.draw(0..if blended && lights.is_none() { 0 } else { count }, 0..1);
        };

        draw(encoder, None);
        let bounds = blended.then(|| Aabb::around(world.corners.iter().copied()));
        let input = ViewInput {
            clip_from_view: projection.to_cols_array_2d(),
            world_from_view: world_from_view.to_cols_array_2d(),
            depth: &depth,
            depth_order,
            normals: normals.then_some(&face_normals),
            blended: bounds.as_slice(),
        };
        self.view.record(encoder, &mut world.lights, &input).unwrap();
        if let Some(shadows) = &mut self.shadows {
            shadows.record(encoder, &self.view, &mut world.casters).unwrap();
        }
        draw(
            encoder,
            Some(
                self.interface
                    .bind_group(&stages(&self.view, &self.shadows, &self.lighting))
                    .unwrap(),
            ),
        );
        resolved.unwrap_or(color)
    }

    pub fn draw(&mut self, world: &mut World, viewpoint: &Viewpoint) -> Vec<f32> {
        let [lux] = submit(|encoder| [self.record(encoder, world, viewpoint)]);
        lux
    }
}

/// Submits one encoder, and reads the luminance of the images that it drew.
pub fn submit<const N: usize>(
    record: impl FnOnce(&mut wgpu::CommandEncoder) -> [wgpu::Texture; N],
) -> [Vec<f32>; N] {
    let Gpu { device, queue, .. } = gpu();
    let mut encoder = device.create_command_encoder(&Default::default());
    let images = record(&mut encoder);
    queue.submit([encoder.finish()]);
    images.map(|image| luminances(&read_pixels(device, queue, &image).unwrap()))
}
