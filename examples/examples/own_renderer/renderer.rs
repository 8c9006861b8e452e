//! Draws a field of pillars. The lines that end in `// +` are all that was added for Manylight,
//! including a depth prepass. `rustfmt::skip` only keeps those marks in place.

use glam::{Mat4, Vec3, camera::rh, vec3};
use manylight_shadows as ml; // +
use wgpu::util::DeviceExt;

use crate::Result;

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const CUBE_INDICES: [u32; 36] = [
    0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3,
    5, 3, 7, 5,
];

fn cube_corners() -> [[f32; 3]; 8] {
    std::array::from_fn(|corner| [1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 }))
}

/// The centre and size of a floor, and of each pillar.
fn boxes() -> Vec<[Vec3; 2]> {
    let pillar = |i: i32| {
        [vec3((i % 11 - 5) as f32 * 3.0, 1.0, (i / 11 - 5) as f32 * 3.0), vec3(0.5, 2.0, 0.5)]
    };
    (0..121).map(pillar).chain([[vec3(0.0, -0.5, 0.0), vec3(40.0, 1.0, 40.0)]]).collect()
}

/// One of 100 lamps, each circling between four pillars.
#[rustfmt::skip]
fn lamp(index: u32, seconds: f32) -> ml::PlacedLight { // +
    let color = [0.0, 2.1, 4.2].map(|shift| 0.55 + 0.45 * (index as f32 + shift).sin()); // +
    let (sin, cos) = (seconds + index as f32).sin_cos(); // +
    let [x, z] = [index % 10, index / 10].map(|cell| cell as f32 * 3.0 - 13.5); // +
    let light = ml::Light { color, range: Some(6.0), ..ml::Light::point(8.0) }; // +
    light.placed([x + cos, 1.2, z + sin]) // +
} // +

pub struct Renderer {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The cube's corners, the boxes, the cube's indices and the camera.
    buffers: [wgpu::Buffer; 4],
    camera_group: wgpu::BindGroup,
    pipeline: wgpu::RenderPipeline,
    depth: Option<wgpu::Texture>,
    prepass: wgpu::RenderPipeline,                       // +
    world: (ml::Lights, ml::Casters),                    // +
    stages: (ml::View, ml::PagedShadows, ml::Interface), // +
}

impl Renderer {
    pub fn new(
        device: wgpu::Device,
        queue: wgpu::Queue,
        format: wgpu::TextureFormat,
    ) -> Result<Self> {
        let mut lights = ml::Lights::new(&device, &queue); // +
        (0..100).try_for_each(|index| lights.insert(&lamp(index, 0.0)).map(drop))?; // +
        let mut casters = ml::Casters::new(&device); // +
        let cube = casters.insert_mesh(&ml::CasterMesh::new(&cube_corners(), &CUBE_INDICES)?)?; // +
        let placed = |[at, size]: [Vec3; 2]| Mat4::from_translation(at) * Mat4::from_scale(size); // +
        let mut matrices = boxes().into_iter().map(|one| placed(one).to_cols_array_2d()); // +
        matrices.try_for_each(|matrix| casters.insert(cube, matrix).map(drop))?; // +
        let view = ml::View::new(&device, &queue); // +
        let shadows = ml::PagedShadows::new(&device, &queue, ml::PagedConfig::default()); // +
        let interface = ml::Interface::new(&device, 1, &[&view, &shadows]); // +

        let buffer = |contents: &[u8], usage| {
            let usage = usage | wgpu::BufferUsages::COPY_DST;
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        };
        let buffers = [
            buffer(bytemuck::cast_slice(&cube_corners()), wgpu::BufferUsages::VERTEX),
            buffer(bytemuck::cast_slice(&boxes()), wgpu::BufferUsages::VERTEX),
            buffer(bytemuck::cast_slice(&CUBE_INDICES), wgpu::BufferUsages::INDEX),
            buffer(bytemuck::bytes_of(&Mat4::IDENTITY), wgpu::BufferUsages::UNIFORM),
        ];
        let (camera_layout, camera_group) = bind_camera(&device, &buffers[3]);
        let wgsl = include_str!("shader.wgsl");
        let wgsl = interface.wgsl().to_owned() + wgsl; // +
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(wgsl.into()),
        });
        let layouts = [Some(&camera_layout)];
        let prepass = pipeline(&device, &module, &layouts, None); // +
        let layouts = [Some(&camera_layout), Some(interface.layout())]; // +
        Ok(Self {
            pipeline: pipeline(&device, &module, &layouts, Some(format)),
            device,
            queue,
            buffers,
            camera_group,
            depth: None,
            prepass,                            // +
            world: (lights, casters),           // +
            stages: (view, shadows, interface), // +
        })
    }

    pub fn draw(&mut self, target: &wgpu::Texture, seconds: f32) -> Result<()> {
        let aspect = target.width() as f32 / target.height() as f32;
        let projection = rh::proj::directx::perspective(0.9, aspect, 0.5, 100.0);
        let (sin, cos) = (0.1 * seconds).sin_cos();
        let view_from_world =
            rh::view::look_at_mat4(vec3(17.0 * sin, 11.0, 17.0 * cos), Vec3::NEG_Y * 3.0, Vec3::Y);
        self.queue.write_buffer(
            &self.buffers[3],
            0,
            bytemuck::bytes_of(&(projection * view_from_world)),
        );
        let depth = &self.depth_for(target);
        let mut encoder = self.device.create_command_encoder(&Default::default());

        self.draw_boxes(&mut begin_pass(&mut encoder, depth, None), &self.prepass); // +
        let ((lights, casters), (view, shadows, interface)) = (&mut self.world, &mut self.stages); // +
        let lamps: Vec<_> = lights.iter().map(|(id, _)| id).collect(); // +
        lamps.into_iter().try_for_each(|id| lights.set(id, &lamp(id.index(), seconds)))?; // +
        #[rustfmt::skip]
        let input = ml::ViewInput { // +
            clip_from_view: projection.to_cols_array_2d(), // +
            world_from_view: view_from_world.inverse().to_cols_array_2d(), // +
            depth, depth_order: ml::DepthOrder::Standard, normals: None, blended: &[], // +
        }; // +
        view.record(&mut encoder, lights, &input)?; // +
        shadows.record(&mut encoder, view, casters)?; // +

        let mut pass = begin_pass(&mut encoder, depth, Some(target));
        pass.set_bind_group(1, interface.bind_group(&[view, shadows])?, &[]); // +
        self.draw_boxes(&mut pass, &self.pipeline);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn draw_boxes(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline) {
        let [corners, boxes, indices, _] = &self.buffers;
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.camera_group, &[]);
        pass.set_vertex_buffer(0, corners.slice(..));
        pass.set_vertex_buffer(1, boxes.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..36, 0, 0..boxes.size() as u32 / 24);
    }

    fn depth_for(&mut self, target: &wgpu::Texture) -> wgpu::Texture {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        let usage = usage | wgpu::TextureUsages::TEXTURE_BINDING; // +
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: target.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH,
            usage,
            view_formats: &[],
        };
        self.depth.take_if(|depth| depth.size() != target.size());
        self.depth.get_or_insert_with(|| self.device.create_texture(&descriptor)).clone()
    }
}

fn bind_camera(
    device: &wgpu::Device,
    camera: &wgpu::Buffer,
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let ty = wgpu::BindingType::Buffer {
        ty: Default::default(),
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let entries = &[wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::VERTEX,
        ty,
        count: None,
    }];
    let layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: camera.as_entire_binding() }];
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries,
    });
    (layout, group)
}

fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    color: Option<wgpu::TextureFormat>,
) -> wgpu::RenderPipeline {
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    let stream = |array_stride, step_mode, attributes| {
        Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
    };
    let (corner, instance) = (
        wgpu::vertex_attr_array![0 => Float32x3],
        wgpu::vertex_attr_array![1 => Float32x3, 2 => Float32x3],
    );
    let buffers = &[
        stream(12, wgpu::VertexStepMode::Vertex, &corner[..]),
        stream(24, wgpu::VertexStepMode::Instance, &instance),
    ];
    let targets = &[color.map(Into::into)];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers,
        },
        fragment: color.map(|_| wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::LessEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    depth: &wgpu::Texture,
    color: Option<&wgpu::Texture>,
) -> wgpu::RenderPass<'a> {
    let view = color.map(|color| color.create_view(&Default::default()));
    let attachment = view.as_ref().map(|view| wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    });
    let load = wgpu::LoadOp::Clear(1.0);
    let load = if color.is_some() { wgpu::LoadOp::Load } else { load }; // +
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: attachment.map(Some).as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
