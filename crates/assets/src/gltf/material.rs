//! Materials.

use manylight_core::{AlphaMode, Material};

use super::{
    id::{Id, Or},
    reader::Reader,
    schema::{self, TextureInfo},
    spec_gloss::SpecGloss,
    textures::Textures,
};
use crate::{
    Fault,
    error::{At, Result},
    extras::{self, MaterialExtras},
};

/// The alpha of wholly clear glass: enough to be seen, and too little to block light.
const GLASS_ALPHA: f32 = 0.25;

impl schema::Material {
    /// The textures that are read, each with the number of its `TEXCOORD` attribute.
    pub fn textures(&self) -> impl Iterator<Item = (&TextureInfo, usize)> {
        let pbr = &self.pbr_metallic_roughness;
        let [color, finish] = match &self.extensions.spec_gloss {
            Some(old) => [&old.diffuse_texture, &old.specular_glossiness_texture],
            None => [&pbr.base_color_texture, &pbr.metallic_roughness_texture],
        };
        let plain =
            [color, finish, &self.normal_texture, &self.occlusion_texture, &self.emissive_texture];
        let light_map = self.extensions.light_map.iter().map(|info| (info, info.uv_set(1)));
        plain.into_iter().flatten().map(|info| (info, info.uv_set(0))).chain(light_map)
    }

    /// The `TEXCOORD` attributes that fill a mesh's two UV sets. A higher one takes the place of a
    /// lower one that no texture uses.
    pub fn uv_sets(&self) -> [usize; 2] {
        let used: Vec<usize> = self.textures().map(|(_, set)| set).collect();
        let mut sets = [0, 1];
        for wanted in &used {
            if !sets.contains(wanted)
                && let Some(free) = sets.iter_mut().find(|set| !used.contains(set))
            {
                *free = *wanted;
            }
        }
        sets
    }
}

pub fn read(reader: &Reader, id: Id<schema::Material>, textures: &Textures) -> Result<Material> {
    let source = id.get(reader.document)?;
    let (pbr, extensions, sets) =
        (&source.pbr_metallic_roughness, &source.extensions, source.uv_sets());
    let texture = |info: &Option<TextureInfo>, default_set, visible| {
        let Some(info) = info else { return Ok(None) };
        let Some(uv_set) = sets.iter().position(|set| *set == info.uv_set(default_set)) else {
            reader.warn(format!("{id} uses more than two UV sets, so {} is skipped", info.index));
            return Ok(None);
        };
        textures.get(reader.document, info, uv_set as u8, visible)
    };
    let strength =
        |info: &Option<TextureInfo>| info.as_ref().and_then(|info| info.strength).or_else_use(1.0);
    let glow = extensions.emissive.emissive_strength.or_else_use(1.0);
    let emissive = source.emissive_factor.or_else_use([0.0; 3]);
    let shading = reader.extras::<MaterialExtras>(&source.extras, id).shading;
    let mut material = Material {
        name: name(&source.name, id.0),
        normal_texture: texture(&source.normal_texture, 0, false)?,
        normal_scale: strength(&source.normal_texture),
        occlusion_texture: texture(&source.occlusion_texture, 0, false)?,
        occlusion_strength: share(strength(&source.occlusion_texture)),
        emissive: emissive.map(|channel| (channel * glow).clamp(0.0, f32::MAX)),
        emissive_texture: texture(&source.emissive_texture, 0, true)?,
        light_map: texture(&extensions.light_map, 1, false)?,
        light_map_lux: strength(&extensions.light_map).max(0.0),
        alpha_mode: alpha_mode(source)?,
        double_sided: source.double_sided,
        unlit: extensions.unlit.is_some(),
        shading: extras::named(shading.as_deref()).at("extras.manylight.shading")?,
        ..Material::default()
    };
    if let Some(old) = &extensions.spec_gloss {
        let old = SpecGloss {
            diffuse: old.diffuse_factor.or_else_use([1.0; 4]).map(share),
            diffuse_texture: texture(&old.diffuse_texture, 0, true)?,
            specular: old.specular_factor.or_else_use([1.0; 3]).map(share),
            glossiness: share(old.glossiness_factor.or_else_use(1.0)),
            finish_texture: texture(&old.specular_glossiness_texture, 0, false)?,
        };
        old.convert(reader, &mut material)?;
    } else {
        material.base_color = pbr.base_color_factor.or_else_use([1.0; 4]).map(share);
        material.base_color_texture = texture(&pbr.base_color_texture, 0, true)?;
        material.metallic = share(pbr.metallic_factor.or_else_use(1.0));
        material.roughness = share(pbr.roughness_factor.or_else_use(1.0));
        material.metallic_roughness_texture = texture(&pbr.metallic_roughness_texture, 0, false)?;
    }
    let clear = share(extensions.transmission.transmission_factor.0);
    let evenly_clear = clear > 0.0 && extensions.transmission.transmission_texture.is_none();
    if evenly_clear && material.alpha_mode == AlphaMode::Opaque {
        material.alpha_mode = AlphaMode::Blend;
        material.base_color[3] = 1.0 - clear * (1.0 - GLASS_ALPHA);
    }
    Ok(material)
}

/// Rigs find materials by name, so one that has none is called by its index.
pub fn name(given: &str, index: usize) -> String {
    if given.is_empty() { format!("material {index}") } else { given.into() }
}

fn share(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

fn alpha_mode(source: &schema::Material) -> Result<AlphaMode> {
    match source.alpha_mode.as_deref() {
        None | Some("OPAQUE") => Ok(AlphaMode::Opaque),
        Some("MASK") => Ok(AlphaMode::Mask(source.alpha_cutoff.or_else_use(0.5))),
        Some("BLEND") => Ok(AlphaMode::Blend),
        Some(other) => Err(Fault::invalid(format_args!("{other:?} is not an alphaMode"))),
    }
}
