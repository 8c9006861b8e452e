//! Frames as images on the CPU.

use std::path::Path;

use manylight_core::{Image, Settings, Viewpoint};
use manylight_gpu::{Error, plumbing};
use manylight_scene::Scene;
use wgpu::{TextureFormat, TextureUsages};

use crate::{RenderError, Renderer, error::catching};

impl Renderer {
    /// A texture of this width and height that can be drawn into, sampled and copied from.
    pub fn create_target(
        &self,
        [width, height]: [u32; 2],
        format: TextureFormat,
    ) -> Result<wgpu::Texture, RenderError> {
        Error::require(width > 0 && height > 0, "the image has no pixels")?;
        let largest = self.device.limits().max_texture_dimension_2d;
        Error::check_limit("pixels along the image", width.max(height).into(), largest.into())?;
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC;
        let descriptor = plumbing::texture("image", [width, height, 1], format, usage);
        catching(&self.device, || Ok(self.device.create_texture(&descriptor)))
    }

    /// Draws one frame of this width and height, and waits for its sRGB pixels.
    pub fn capture(
        &mut self,
        scene: &mut Scene,
        viewpoint: &Viewpoint,
        settings: &Settings,
        size: [u32; 2],
    ) -> Result<Image, RenderError> {
        let target = self.create_target(size, TextureFormat::Rgba8UnormSrgb)?;
        self.render(scene, viewpoint, settings, &target)?;
        read_image(&self.device, &self.queue, &target)
    }

    /// The same in linear RGBA, before exposure and tone mapping: candela a square metre, or lux in
    /// [`View::Lux`](manylight_core::View::Lux). The top row comes first.
    pub fn capture_linear(
        &mut self,
        scene: &mut Scene,
        viewpoint: &Viewpoint,
        settings: &Settings,
        size: [u32; 2],
    ) -> Result<Vec<[f32; 4]>, RenderError> {
        let target = self.create_target(size, TextureFormat::Rgba32Float)?;
        self.render(scene, viewpoint, settings, &target)?;
        read_pixels(&self.device, &self.queue, &target)
    }
}

/// Waits for the pixels of a texture with `COPY_SRC` usage, row by row from the top.
pub fn read_pixels<Pixel: bytemuck::Pod>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Vec<Pixel>, RenderError> {
    let fits = texture.format().block_copy_size(None) == Some(size_of::<Pixel>() as u32);
    Error::require(fits, "the pixel type is not the size of the texture's")?;
    let row = texture.width() as usize * size_of::<Pixel>();
    let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let size = stride as u64 * u64::from(texture.height());
    Error::check_limit("bytes of image", size, device.limits().max_buffer_size)?;
    let buffer = catching(device, || {
        let buffer = plumbing::buffer(device, "pixels", size, wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride as u32),
            ..Default::default()
        };
        let into = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| ());
        queue.submit([encoder.finish()]);
        Ok(buffer)
    })?;
    device.poll(wgpu::PollType::wait_indefinitely()).map_err(RenderError::device)?;
    let bytes = buffer.get_mapped_range(..).map_err(RenderError::device)?;
    let rows: Vec<&[Pixel]> =
        bytes.chunks(stride).map(|padded| bytemuck::cast_slice(&padded[..row])).collect();
    Ok(rows.concat())
}

/// The same as an image, for a texture of 8-bit RGBA.
pub fn read_image(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Image, RenderError> {
    let image = Image::new(texture.width(), texture.height(), read_pixels(device, queue, texture)?);
    Ok(image.expect("a texture has pixels, and all were read"))
}

/// Writes an image as an sRGB PNG file.
pub fn save_png(image: &Image, path: &Path) -> std::io::Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.write_header()?.write_image_data(image.pixels().as_flattened())?;
    std::fs::write(path, bytes)
}
