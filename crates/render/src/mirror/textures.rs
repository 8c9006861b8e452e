//! Images with their mipmaps, and samplers.

use std::{borrow::Cow, sync::Arc};

use by_address::ByAddress;
use foldhash::HashMap;
use manylight_core::{ColorSpace, Filter, Image, Sampler, Wrap};
use manylight_gpu::plumbing;
use wgpu::{TextureFormat, TextureUsages};

use super::cache::Cache;
use crate::{RenderError, error::catching};

pub type ImageKey = (ByAddress<Arc<Image>>, ColorSpace);

pub struct Textures {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub cache: Cache<ImageKey, wgpu::TextureView>,
    /// Fills the bindings that a material does not use.
    pub blank: wgpu::TextureView,
    samplers: HashMap<Sampler, wgpu::Sampler>,
}

impl Textures {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            cache: Cache::default(),
            blank: upload(
                device,
                queue,
                &Image::from_fn(1, 1, |_, _| [255; 4]),
                ColorSpace::Linear,
            ),
            samplers: HashMap::default(),
        }
    }

    pub fn load(&mut self, keys: impl Iterator<Item = ImageKey>) -> Result<(), RenderError> {
        let (device, queue) = (&self.device, &self.queue);
        let prepare = |(image, space): &ImageKey| {
            catching(device, || Ok(upload(device, queue, image, *space)))
        };
        self.cache.load(keys, prepare, |_, view| Ok(view))
    }

    pub fn sampler(&mut self, sampler: Sampler) -> wgpu::Sampler {
        let create = || self.device.create_sampler(&describe(sampler));
        self.samplers.entry(sampler).or_insert_with(create).clone()
    }
}

/// An image too large for the device is scaled down.
fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    image: &Image,
    space: ColorSpace,
) -> wgpu::TextureView {
    let image = image.fitted(device.limits().max_texture_dimension_2d, space);
    let format = match space {
        ColorSpace::Srgb => TextureFormat::Rgba8UnormSrgb,
        ColorSpace::Linear => TextureFormat::Rgba8Unorm,
    };
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let mut descriptor =
        plumbing::texture("image", [image.width(), image.height(), 1], format, usage);
    descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
    let texture = device.create_texture(&descriptor);
    let levels = std::iter::successors(Some(image), |level| level.halved(space).map(Cow::Owned));
    for (mip_level, level) in (0..).zip(levels) {
        queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            level.pixels().as_flattened(),
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(4 * level.width()),
                ..Default::default()
            },
            descriptor.size.mip_level_size(mip_level, descriptor.dimension),
        );
    }
    texture.create_view(&Default::default())
}

fn describe(sampler: Sampler) -> wgpu::SamplerDescriptor<'static> {
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let [mag_filter, min_filter] = [sampler.magnify, sampler.minify].map(|filter| match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    });
    wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter,
        mipmap_filter: match sampler.mipmaps {
            Some(Filter::Linear) => wgpu::MipmapFilterMode::Linear,
            _ => wgpu::MipmapFilterMode::Nearest,
        },
        // Vulkan's way to read the first level alone, and still tell minifying from magnifying.
        lod_max_clamp: if sampler.mipmaps.is_some() { 32.0 } else { 0.25 },
        ..Default::default()
    }
}
