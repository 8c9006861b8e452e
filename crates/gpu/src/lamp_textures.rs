//! Lamp profiles and projected pictures, each resampled into a layer of a texture array.

use std::sync::Arc;

use half::f16;
use manylight_core::{ColorSpace, Image, LampProfile, Light};
use wgpu::{TextureFormat, TextureUsages};

use crate::{Error, plumbing::texture};

/// Every quarter degree down and every 1.25° around, which lands on the angles of real tables.
const PROFILE_SIZE: [u32; 2] = [721, 289];
const SLIDE_SIZE: [u32; 2] = [1024, 1024];

pub(crate) struct LampTextures {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub profiles: Layers<LampProfile>,
    pub slides: Layers<Image>,
    pub sampler: wgpu::Sampler,
}

impl LampTextures {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            profiles: Layers::new(
                device,
                "different lamp profiles",
                TextureFormat::R16Float,
                PROFILE_SIZE,
                profile_texels,
            ),
            slides: Layers::new(
                device,
                "different projected pictures",
                TextureFormat::Rgba8UnormSrgb,
                SLIDE_SIZE,
                slide_texels,
            ),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                ..Default::default()
            }),
        }
    }

    /// Makes sure that each of these lights' profiles and pictures has a layer.
    pub fn hold<'a>(&mut self, lights: impl Iterator<Item = &'a Light>) -> Result<(), Error> {
        let (profiles, slides): (Vec<_>, Vec<_>) =
            lights.map(|light| (light.profile.as_ref(), light.projected.as_ref())).unzip();
        self.profiles.hold(&self.device, &self.queue, profiles.into_iter().flatten().collect())?;
        self.slides.hold(&self.device, &self.queue, slides.into_iter().flatten().collect())
    }

    /// The layers of a light's profile and picture; zero for one that it lacks.
    pub fn layers(&self, light: &Light) -> [u32; 2] {
        let profile = light.profile.as_ref().and_then(|profile| self.profiles.layer(profile));
        let slide = light.projected.as_ref().and_then(|slide| self.slides.layer(slide));
        [profile, slide].map(|layer| layer.unwrap_or(0) as u32)
    }
}

pub(crate) struct Layers<T> {
    what: &'static str,
    size: [u32; 2],
    texels: fn(&T) -> Vec<u8>,
    held: Vec<Arc<T>>,
    pub view: wgpu::TextureView,
}

impl<T: PartialEq> Layers<T> {
    fn new(
        device: &wgpu::Device,
        what: &'static str,
        format: TextureFormat,
        size: [u32; 2],
        texels: fn(&T) -> Vec<u8>,
    ) -> Self {
        Self {
            what,
            size,
            texels,
            held: Vec::new(),
            view: array_view(device, what, [1; 3], format),
        }
    }

    fn layer(&self, item: &Arc<T>) -> Option<usize> {
        let same = self.held.iter().position(|held| Arc::ptr_eq(held, item));
        same.or_else(|| self.held.iter().position(|held| held == item))
    }

    /// A new item rebuilds the array, which also drops those that no light uses any more.
    fn hold(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        wanted: Vec<&Arc<T>>,
    ) -> Result<(), Error> {
        if wanted.iter().all(|item| self.layer(item).is_some()) {
            return Ok(());
        }
        let mut distinct: Vec<Arc<T>> = Vec::new();
        for item in wanted {
            if !distinct.iter().any(|held| Arc::ptr_eq(held, item) || held == item) {
                distinct.push(item.clone());
            }
        }
        Error::check_limit(
            self.what,
            distinct.len() as u64,
            device.limits().max_texture_array_layers.into(),
        )?;
        let [width, height] = self.size;
        self.view = array_view(
            device,
            self.what,
            [width, height, distinct.len() as u32],
            self.view.texture().format(),
        );
        for (layer, item) in distinct.iter().enumerate() {
            let texels = (self.texels)(item);
            let origin = wgpu::Origin3d { x: 0, y: 0, z: layer as u32 };
            let rows = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(texels.len() as u32 / height),
                ..Default::default()
            };
            let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() },
                &texels,
                rows,
                size,
            );
        }
        self.held = distinct;
        Ok(())
    }
}

fn array_view(
    device: &wgpu::Device,
    label: &str,
    size: [u32; 3],
    format: TextureFormat,
) -> wgpu::TextureView {
    let layers = device.create_texture(&texture(
        label,
        size,
        format,
        TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
    ));
    layers.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    })
}

fn profile_texels(profile: &LampProfile) -> Vec<u8> {
    let ([columns, rows], peak) = (PROFILE_SIZE, profile.peak_candela().max(f32::MIN_POSITIVE));
    let texel = |index: u32| {
        let vertical = (index % columns * 180) as f32 / (columns - 1) as f32;
        let horizontal = (index / columns * 360) as f32 / (rows - 1) as f32;
        f16::from_f32(profile.candela(vertical, horizontal) / peak).to_le_bytes()
    };
    (0..columns * rows).flat_map(texel).collect()
}

fn slide_texels(image: &Image) -> Vec<u8> {
    let [width, height] = SLIDE_SIZE;
    let image = image.fitted(2 * width - 1, ColorSpace::Srgb);
    let source = |at: u32, of: u32, size: u32| ((at as f32 + 0.5) / of as f32 * size as f32) as u32;
    let slide = Image::from_fn(width, height, |x, y| {
        image.pixel(source(x, width, image.width()), source(y, height, image.height()))
    });
    slide.pixels().as_flattened().to_vec()
}
