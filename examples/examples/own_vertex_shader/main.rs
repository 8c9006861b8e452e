//! Shadows for geometry that only the host's vertex shader can place, drawn into layered cubes:
//! `cargo run -p manylight-examples --example own_vertex_shader -- picture.png`.

use std::{error::Error, num::NonZeroU32, path::PathBuf};

use glam::{Vec3, camera::rh, vec3};
// Only to open a device and to save the picture.
use manylight_render::{Gpu, read_image, save_png};
use manylight_shadows::{
    Aabb, CubeMethod, CubeShadows, DepthOrder, Interface, Light, Lights, View, ViewInput,
};

const REEDS: &str = include_str!("reeds.wgsl");
const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 640, height: 360, depth_or_array_layers: 1 };

fn draw_reeds(pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline) {
    pass.set_pipeline(pipeline);
    pass.draw(0..18, 0..60);
}

fn main() -> Result<(), Box<dyn Error>> {
    let out: PathBuf = std::env::args_os().nth(1).unwrap_or("reeds.png".into()).into();
    let Gpu { device, queue, .. } = &Gpu::open()?;
    let mut lights = Lights::new(device, queue);
    lights
        .insert(&Light { color: [1.0, 0.6, 0.3], ..Light::point(30.0) }.placed([0.0, 1.6, 0.0]))?;
    lights
        .insert(&Light { color: [0.3, 0.5, 1.0], ..Light::point(60.0) }.placed([-4.0, 3.0, 1.0]))?;
    let mut view = View::new(device, queue);
    let mut cubes = CubeShadows::new(device, queue, 512, CubeMethod::Layered)?;
    let mut interface = Interface::new(device, 0, &[&view, &cubes]);

    let projection = rh::proj::directx::perspective_infinite_reverse(0.8, 16.0 / 9.0, 0.1);
    let view_from_world = rh::view::look_at_mat4(vec3(0.0, 4.5, 6.5), Vec3::ZERO, Vec3::Y);
    let numbers = (projection * view_from_world).to_cols_array().map(|number| number.to_string());
    let matrix = format!("const CLIP_FROM_WORLD = mat4x4f({});\n", numbers.join(", "));
    let camera = [interface.wgsl(), &matrix, REEDS, include_str!("camera.wgsl")].concat();
    let caster = cubes.compose(0, &[REEDS, include_str!("caster.wgsl")].concat());
    let into_cubes =
        pipeline(device, &caster, Some(cubes.caster_layout()), None, cubes.multiview_mask());
    let prepass = pipeline(device, &camera, None, None, None);
    let shaded = pipeline(device, &camera, Some(interface.layout()), Some(COLOR), None);

    let (depth, color) = (texture(device, CubeShadows::FORMAT), texture(device, COLOR));
    let mut encoder = device.create_command_encoder(&Default::default());
    draw_reeds(&mut begin_pass(&mut encoder, &depth, None), &prepass);
    let input = ViewInput {
        clip_from_view: projection.to_cols_array_2d(),
        world_from_view: view_from_world.inverse().to_cols_array_2d(),
        depth: &depth,
        depth_order: DepthOrder::Reversed,
        normals: None,
        blended: &[],
    };
    view.record(&mut encoder, &mut lights, &input)?;
    cubes.prepare(&view, &lights, Aabb::new([-6.0, 0.0, -6.0], [6.0, 2.0, 6.0]))?;
    cubes.record(&mut encoder, 0, |pass, _| draw_reeds(pass, &into_cubes))?;
    let mut pass = begin_pass(&mut encoder, &depth, Some(&color));
    pass.set_bind_group(0, interface.bind_group(&[&view, &cubes])?, &[]);
    draw_reeds(&mut pass, &shaded);
    drop(pass);
    queue.submit([encoder.finish()]);

    save_png(&read_image(device, queue, &color)?, &out)?;
    println!("Wrote {}, with {:?} cubes", out.display(), cubes.method());
    Ok(())
}

fn pipeline(
    device: &wgpu::Device,
    wgsl: &str,
    group: Option<&wgpu::BindGroupLayout>,
    color: Option<wgpu::TextureFormat>,
    multiview_mask: Option<NonZeroU32>,
) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout =
        wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[group], ..Default::default() };
    let targets = &[color.map(Into::into)];
    let depth_compare = Some(wgpu::CompareFunction::GreaterEqual);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: color.map(|_| wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            depth_compare,
            ..CubeShadows::depth_stencil()
        }),
        multisample: Default::default(),
        multiview_mask,
        cache: None,
    })
}

fn texture(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::Texture {
    use wgpu::TextureUsages as Usages;
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | Usages::COPY_SRC,
        view_formats: &[],
    })
}

/// A new depth texture holds zeros, which is far away, so no pass needs to clear it.
fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    depth: &wgpu::Texture,
    color: Option<&wgpu::Texture>,
) -> wgpu::RenderPass<'a> {
    let color = color.map(|color| color.create_view(&Default::default()));
    let color = color.as_ref().map(|view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })
    });
    let depth_ops =
        Some(wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store });
    let view = &depth.create_view(&Default::default());
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
