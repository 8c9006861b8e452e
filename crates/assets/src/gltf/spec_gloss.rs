//! Turns `KHR_materials_pbrSpecularGlossiness` into metallic-roughness, by finding the metalness at
//! which both models reflect the same diffuse and specular light.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use manylight_core::{Image, Material, Texture, linear_to_srgb, luminance, srgb_to_linear};
use rayon::prelude::*;

use super::reader::Reader;
use crate::error::Result;

/// What a non-metal reflects, head on.
const DIELECTRIC: f32 = 0.04;

pub struct SpecGloss {
    pub diffuse: [f32; 4],
    pub diffuse_texture: Option<Texture>,
    pub specular: [f32; 3],
    pub glossiness: f32,
    /// Specular colour, with glossiness in alpha.
    pub finish_texture: Option<Texture>,
}

impl SpecGloss {
    pub fn convert(self, reader: &Reader, material: &mut Material) -> Result<()> {
        let metal = luminance(self.specular) > DIELECTRIC;
        let varying =
            self.finish_texture.as_ref().or(self.diffuse_texture.as_ref().filter(|_| metal));
        let Some(finish) = varying else {
            let (color, metallic) = solve(self.diffuse.into(), self.specular.into());
            (material.base_color, material.metallic) = (color.into(), metallic);
            material.roughness = 1.0 - self.glossiness;
            material.base_color_texture = self.diffuse_texture;
            return Ok(());
        };
        let color = self.diffuse_texture.as_ref().unwrap_or(finish);
        let width = color.image.width().max(finish.image.width());
        let height = color.image.height().max(finish.image.height());
        reader.spend_pixels(2 * u64::from(width) * u64::from(height))?;
        let (colors, finishes) = self.bake(width, height);
        let baked = |pixels, like: &Texture| {
            Some(Texture { image: Arc::new(Image::new(width, height, pixels)?), ..like.clone() })
        };
        material.base_color_texture = baked(colors, color);
        material.metallic_roughness_texture = baked(finishes, finish);
        material.metallic = 1.0;
        Ok(())
    }

    /// The base colour and metallic-roughness texels. The two textures are taken to line up.
    fn bake(&self, width: u32, height: u32) -> (Vec<[u8; 4]>, Vec<[u8; 4]>) {
        let linear: [f32; 256] = std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0));
        let byte = |value: f32| (value * 255.0).round() as u8;
        let convert = |index: u32| {
            let sample = |texture: &Option<Texture>| {
                let Some(Texture { image, .. }) = texture else { return Vec4::ONE };
                let (x, y) = (index % width * image.width(), index / width * image.height());
                let [r, g, b, a] = image.pixel(x / width, y / height).map(usize::from);
                Vec4::new(linear[r], linear[g], linear[b], a as f32 / 255.0)
            };
            let diffuse = sample(&self.diffuse_texture) * Vec4::from(self.diffuse);
            let finish = sample(&self.finish_texture);
            let (color, metallic) = solve(diffuse, finish.truncate() * Vec3::from(self.specular));
            let color = color.truncate().map(linear_to_srgb).extend(color.w);
            let roughness = 1.0 - finish.w * self.glossiness;
            (color.to_array().map(byte), [1.0, roughness, metallic, 1.0].map(byte))
        };
        (0..width * height).into_par_iter().map(convert).unzip()
    }
}

/// The base colour and the metalness.
fn solve(diffuse: Vec4, specular: Vec3) -> (Vec4, f32) {
    let scattered = diffuse.truncate() * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    let shine = luminance(specular.into());
    if shine <= DIELECTRIC {
        return (diffuse, 0.0);
    }
    let (b, c) = (luminance(scattered.into()) + shine - 2.0 * DIELECTRIC, DIELECTRIC - shine);
    let metallic =
        (((b * b - 4.0 * DIELECTRIC * c).sqrt() - b) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0);
    let from_diffuse = scattered / (1.0 - metallic).max(1e-4);
    let from_specular = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
    let color = from_diffuse.lerp(from_specular, metallic * metallic);
    (color.clamp(Vec3::ZERO, Vec3::ONE).extend(diffuse.w), metallic)
}
