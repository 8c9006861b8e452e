//! Which versions and extensions of glTF are read.

use super::reader::Reader;
use crate::{Fault, error::Result};

const READ: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MOZ_lightmap",
];

/// Khronos extensions that change only a material's look, so a file may require them.
const LOOK_ONLY: &[&str] = &[
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_subsurface",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_materials_volume_scatter",
];

pub fn check(reader: &Reader) -> Result<()> {
    let document = reader.document;
    let not_gltf = || Fault::invalid("it has no \"asset\", so it is not glTF");
    let asset = document.asset.as_ref().ok_or_else(not_gltf)?;
    if asset.version.split('.').next() != Some("2") {
        return Err(
            Fault::unsupported(format_args!("glTF {:?}", asset.version)).at("asset.version")
        );
    }
    if let Some(least) = asset.min_version.as_ref().filter(|least| *least != "2.0") {
        return Err(Fault::unsupported(format_args!("glTF {least:?}")).at("asset.minVersion"));
    }
    let required = document.extensions_required.iter().map(|name| (name, true));
    for (name, required) in
        required.chain(document.extensions_used.iter().map(|name| (name, false)))
    {
        let outcome = match name.as_str() {
            name if READ.contains(&name) => continue,
            "KHR_materials_pbrSpecularGlossiness" => "is converted to metallic-roughness",
            "KHR_materials_transmission" => "is approximated by blending, unless it has a texture",
            name if required && !LOOK_ONLY.contains(&name) => {
                return Err(Fault::unsupported(name.escape_debug()).at("extensionsRequired"));
            }
            _ => "is ignored",
        };
        reader.warn(format!("{} {outcome}", name.escape_debug()));
    }
    Ok(())
}
