//! Pictures of the atlas, for people.

use std::collections::HashMap;

use manylight_gpu::{
    Error, LightId,
    plumbing::{Bindings, Resources, Shader, full_screen_pass},
    wgpu::{self, util::DeviceExt},
};
use manylight_shaders::Program;

/// What [`PagedShadows::record_picture`](crate::PagedShadows::record_picture) shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtlasPicture {
    /// Every slot, tinted by its light. Those that the last frame used are bright.
    Atlas,
    /// One light's depth cube as a cross of 4 by 3 faces, tinted by level.
    DepthCube(LightId),
}

manylight_gpu::shader_struct! {
    struct Picture as "Picture" {
        size: [f32; 2],
        light: u32,
        _end: u32,
    }
}

#[derive(Default)]
pub(super) struct Pictures(
    HashMap<(&'static str, wgpu::TextureFormat), (wgpu::RenderPipeline, Bindings)>,
);

impl Pictures {
    pub fn record(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        [view, atlas]: [&Resources; 2],
        picture: AtlasPicture,
        target: &wgpu::Texture,
    ) -> Result<(), Error> {
        let drawable = target.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            && target.sample_count() == 1;
        Error::require(
            drawable,
            "the picture's target must be a render attachment with one sample",
        )?;
        let (entry, light) = match picture {
            AtlasPicture::Atlas => ("atlas", 0),
            AtlasPicture::DepthCube(light) => ("depth_cube", light.index()),
        };
        let (pipeline, bindings) = self.0.entry((entry, target.format())).or_insert_with(|| {
            Shader::new(device, Program::AtlasPictures).full_screen(
                ["full_screen", entry],
                target.format(),
                &[],
            )
        });
        let uniform =
            Picture { size: [target.width() as f32, target.height() as f32], light, _end: 0 };
        let (contents, usage) = (bytemuck::bytes_of(&uniform), wgpu::BufferUsages::UNIFORM);
        let mut own = Resources::default();
        own.set(
            "picture",
            &device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("picture"),
                contents,
                usage,
            }),
        );
        full_screen_pass(encoder, target, pipeline, bindings.bind(device, &[&own, view, atlas])?)
            .draw(0..3, 0..1);
        Ok(())
    }
}
