//! The parts of glTF's JSON that describe materials and textures.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use super::{
    id::{Id, Real, Whole},
    schema::{BufferView, optional, required},
};

optional! {
    pub struct Material {
        pub name: String,
        pub pbr_metallic_roughness: MetallicRoughness,
        pub normal_texture: Option<TextureInfo>,
        pub occlusion_texture: Option<TextureInfo>,
        pub emissive_texture: Option<TextureInfo>,
        pub emissive_factor: Option<[Real; 3]>,
        pub alpha_mode: Option<String>,
        pub alpha_cutoff: Option<Real>,
        pub double_sided: bool,
        pub extensions: MaterialExtensions,
        pub extras: Value,
    }

    pub struct MetallicRoughness {
        pub base_color_factor: Option<[Real; 4]>,
        pub base_color_texture: Option<TextureInfo>,
        pub metallic_factor: Option<Real>,
        pub roughness_factor: Option<Real>,
        pub metallic_roughness_texture: Option<TextureInfo>,
    }

    pub struct MaterialExtensions {
        #[serde(rename = "KHR_materials_emissive_strength")]
        pub emissive: EmissiveStrength,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        pub spec_gloss: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_transmission")]
        pub transmission: Transmission,
        #[serde(rename = "KHR_materials_unlit")]
        pub unlit: Option<IgnoredAny>,
        #[serde(rename = "MOZ_lightmap")]
        pub light_map: Option<TextureInfo>,
    }

    pub struct EmissiveStrength {
        pub emissive_strength: Option<Real>,
    }

    pub struct Transmission {
        pub transmission_factor: Real,
        pub transmission_texture: Option<IgnoredAny>,
    }

    pub struct SpecularGlossiness {
        pub diffuse_factor: Option<[Real; 4]>,
        pub diffuse_texture: Option<TextureInfo>,
        pub specular_factor: Option<[Real; 3]>,
        pub glossiness_factor: Option<Real>,
        pub specular_glossiness_texture: Option<TextureInfo>,
    }

    pub struct TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        pub transform: TextureTransform,
    }

    pub struct TextureTransform {
        pub offset: Option<[Real; 2]>,
        pub rotation: Real,
        pub scale: Option<[Real; 2]>,
        pub tex_coord: Option<Whole>,
    }

    pub struct Texture {
        pub sampler: Option<Id<Sampler>>,
        pub source: Option<Id<Image>>,
        pub extensions: TextureExtensions,
    }

    pub struct TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        pub webp: TextureSource,
        #[serde(rename = "KHR_texture_basisu")]
        pub basis: TextureSource,
    }

    pub struct TextureSource {
        pub source: Option<Id<Image>>,
    }

    pub struct Image {
        pub uri: Option<String>,
        pub buffer_view: Option<Id<BufferView>>,
    }

    pub struct Sampler {
        pub mag_filter: Whole,
        pub min_filter: Whole,
        pub wrap_s: Whole,
        pub wrap_t: Whole,
    }
}

required! {
    pub struct TextureInfo {
        pub index: Id<Texture>,
        pub tex_coord: Option<Whole>,
        /// Each kind of texture has its own word for how strongly it applies.
        #[serde(alias = "scale", alias = "intensity")]
        pub strength: Option<Real>,
        #[serde(default)]
        pub extensions: TextureInfoExtensions,
    }
}
