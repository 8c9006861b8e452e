//! What a surface is made of: glTF's metallic-roughness material.

use std::sync::Arc;

use crate::{Image, Shading};

/// A surface's look. Each factor multiplies its texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// What the artist called it.
    pub name: String,
    /// Linear RGB and alpha.
    pub base_color: [f32; 4],
    /// sRGB colour and alpha.
    pub base_color_texture: Option<Texture>,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Normals in tangent space.
    pub normal_texture: Option<Texture>,
    /// Scales the normal texture's X and Y.
    pub normal_scale: f32,
    /// The share of ambient light that arrives, in red.
    pub occlusion_texture: Option<Texture>,
    /// From 0, which ignores the occlusion texture, to 1.
    pub occlusion_strength: f32,
    /// Linear RGB, in candela a square metre.
    pub emissive: [f32; 3],
    /// sRGB.
    pub emissive_texture: Option<Texture>,
    /// Baked illuminance, in sRGB, added to the live lights.
    pub light_map: Option<Texture>,
    /// The lux of a white texel in the light map.
    pub light_map_lux: f32,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether the camera sees its back. Both sides always block light.
    pub double_sided: bool,
    /// Shows the base colour as it is, whatever the lights and the exposure.
    pub unlit: bool,
    /// A light model for this material alone.
    pub shading: Option<Shading>,
}

impl Default for Material {
    /// White, matt and opaque.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: [1.0; 4],
            base_color_texture: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: [0.0; 3],
            emissive_texture: None,
            light_map: None,
            light_map_lux: 1.0,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            shading: None,
        }
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// There is a hole wherever alpha is below this cutoff.
    Mask(f32),
    /// It mixes the surface with what is behind.
    Blend,
}

impl AlphaMode {
    /// The alpha from which the surface blocks light, or `None` if it always does.
    pub fn shadow_cutoff(self) -> Option<f32> {
        match self {
            Self::Opaque => None,
            Self::Mask(cutoff) => Some(cutoff),
            Self::Blend => Some(0.5),
        }
    }
}

/// An image as a material uses it.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// Textures that share this `Arc` share one upload.
    pub image: Arc<Image>,
    /// How it repeats and is filtered.
    pub sampler: Sampler,
    /// Which of the mesh's UV sets it uses: 0 or 1.
    pub uv_set: u8,
    /// Two rows that each multiply `(u, v, 1)`.
    pub transform: [[f32; 3]; 2],
}

impl Texture {
    /// The transform that changes nothing.
    pub const NO_TRANSFORM: [[f32; 3]; 2] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

    /// The image, repeating and smoothly filtered, on the first UV set.
    pub fn new(image: Arc<Image>) -> Self {
        Self { image, sampler: Sampler::default(), uv_set: 0, transform: Self::NO_TRANSFORM }
    }

    /// The nearest texel to a mesh's UV coordinates, after the transform and wrapping.
    pub fn texel(&self, [u, v]: [f32; 2]) -> [u8; 4] {
        let size = [self.image.width(), self.image.height()];
        let [x, y] = [0, 1].map(|axis| {
            let [a, b, offset] = self.transform[axis];
            let place = a * u + b * v + offset;
            let wrapped = match self.sampler.wrap[axis] {
                Wrap::Repeat => place.rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (place.rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => place,
            };
            (wrapped * size[axis] as f32) as u32
        });
        self.image.pixel(x, y)
    }
}

/// How a texture repeats and is filtered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Along U and V.
    pub wrap: [Wrap; 2],
    /// Where a texel is larger than a pixel.
    pub magnify: Filter,
    /// Where a texel is smaller than a pixel.
    pub minify: Filter,
    /// Between mipmap levels; `None` uses the full-size image alone.
    pub mipmaps: Option<Filter>,
}

impl Default for Sampler {
    fn default() -> Self {
        let smooth = Filter::Linear;
        Self { wrap: [Wrap::Repeat; 2], magnify: smooth, minify: smooth, mipmaps: Some(smooth) }
    }
}

/// What lies outside UV coordinates 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image again, flipped each time.
    Mirror,
    /// The edge's texels.
    Clamp,
}

/// How neighbouring texels combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest wins.
    Nearest,
    /// They blend.
    Linear,
}
