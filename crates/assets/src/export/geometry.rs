//! Writes the meshes and materials of props.

use std::{collections::HashMap, io, sync::Arc};

use glam::{Vec3, Vec4};
use manylight_core::{AlphaMode, Filter, Image, Material, Mesh, Sampler, Texture, Wrap};
use manylight_scene::Surface;
use serde_json::{Value, json};

use super::document::{Content, Document, entry, set, set_extras};
use crate::{
    extras::MaterialExtras,
    gltf::{FILTERS, WRAPS},
    images,
};

/// What has been written, by its address. Holding each `Arc` keeps its address from being reused.
#[derive(Default)]
pub struct Geometry {
    primitives: HashMap<usize, (Arc<Mesh>, Value)>,
    images: HashMap<usize, (Arc<Image>, usize)>,
}

impl Geometry {
    /// `None` for no surfaces.
    pub fn mesh(
        &mut self,
        document: &mut Document,
        surfaces: &[Surface],
    ) -> io::Result<Option<usize>> {
        let mut primitives = Vec::new();
        for Surface { mesh, material, .. } in surfaces {
            let written = self.primitives.entry(Arc::as_ptr(mesh).addr());
            let (_, shape) = written.or_insert_with(|| (mesh.clone(), primitive(document, mesh)));
            let mut primitive = shape.clone();
            primitive["material"] = self.material(document, material)?.into();
            primitives.push(primitive);
        }
        let mesh = json!({ "primitives": primitives });
        Ok((!surfaces.is_empty()).then(|| document.add("meshes", mesh)))
    }

    fn material(&mut self, document: &mut Document, material: &Material) -> io::Result<usize> {
        let (alpha_mode, cutoff) = match material.alpha_mode {
            AlphaMode::Opaque => ("OPAQUE", None),
            AlphaMode::Mask(cutoff) => ("MASK", Some(cutoff)),
            AlphaMode::Blend => ("BLEND", None),
        };
        let glow = Vec3::from(material.emissive).max_element().max(1.0);
        let mut texture = |texture, strength| self.texture(document, texture, strength);
        let mut written = json!({
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": material.base_color,
                "baseColorTexture": texture(&material.base_color_texture, None)?,
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
                "metallicRoughnessTexture": texture(&material.metallic_roughness_texture, None)?,
            },
            "normalTexture":
                texture(&material.normal_texture, Some(("scale", material.normal_scale)))?,
            "occlusionTexture":
                texture(&material.occlusion_texture, Some(("strength", material.occlusion_strength)))?,
            "emissiveFactor": material.emissive.map(|channel| channel / glow),
            "emissiveTexture": texture(&material.emissive_texture, None)?,
            "alphaMode": alpha_mode,
            "alphaCutoff": cutoff,
            "doubleSided": material.double_sided,
        });
        if glow > 1.0 {
            let strength = json!({ "emissiveStrength": glow });
            extend(document, &mut written, "KHR_materials_emissive_strength", strength);
        }
        if material.unlit {
            extend(document, &mut written, "KHR_materials_unlit", json!({}));
        }
        self.set_light_map(document, &mut written, material)?;
        set_extras(&mut written, &MaterialExtras::of(material));
        Ok(document.add("materials", written))
    }

    pub fn set_light_map(
        &mut self,
        document: &mut Document,
        written: &mut Value,
        material: &Material,
    ) -> io::Result<()> {
        let lux = Some(("intensity", material.light_map_lux));
        if let Some(light_map) = self.texture(document, &material.light_map, lux)? {
            extend(document, written, "MOZ_lightmap", light_map);
        }
        Ok(())
    }

    /// `strength` is how strongly it applies, with this kind of texture's word for that.
    fn texture(
        &mut self,
        document: &mut Document,
        texture: &Option<Texture>,
        strength: Option<(&str, f32)>,
    ) -> io::Result<Option<Value>> {
        let Some(Texture { image, sampler, uv_set, transform }) = texture else { return Ok(None) };
        let source = self.image(document, image)?;
        let sampler = document.add("samplers", sampler_codes(sampler));
        let index = document.add("textures", json!({ "source": source, "sampler": sampler }));
        let mut info = json!({ "index": index, "texCoord": uv_set });
        if let Some((word, strength)) = strength {
            set(&mut info, &[word], strength.into());
        }
        if *transform != Texture::NO_TRANSFORM {
            let [[a, b, u], [c, d, v]] = *transform;
            let rotation = (-c).atan2(a);
            let scale = [a.hypot(c), b * rotation.sin() + d * rotation.cos()];
            let moved = json!({ "offset": [u, v], "rotation": rotation, "scale": scale });
            extend(document, &mut info, "KHR_texture_transform", moved);
        }
        Ok(Some(info))
    }

    fn image(&mut self, document: &mut Document, image: &Arc<Image>) -> io::Result<usize> {
        let address = Arc::as_ptr(image).addr();
        if let Some((_, index)) = self.images.get(&address) {
            return Ok(*index);
        }
        let view = document.add_view(&images::encode_png(image)?, Content::IMAGE);
        let index = document.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        self.images.insert(address, (image.clone(), index));
        Ok(index)
    }
}

/// A mesh with the vertices of its skinned or morphed pose.
pub fn in_pose(mesh: &Mesh, posed: Mesh) -> Mesh {
    let unit = |direction: Vec3| direction.normalize_or(Vec3::Y);
    let tangent = |tangent: &[f32; 4]| unit(Vec4::from(*tangent).truncate()).extend(tangent[3]);
    Mesh {
        normals: posed.normals.iter().map(|normal| unit((*normal).into()).into()).collect(),
        tangents: posed.tangents.iter().map(tangent).map(Into::into).collect(),
        uvs: mesh.uvs.clone(),
        colors: mesh.colors.clone(),
        indices: mesh.indices.clone(),
        ..posed
    }
}

fn extend(document: &mut Document, holder: &mut Value, extension: &str, content: Value) {
    document.uses(extension);
    *entry(holder, &["extensions", extension]) = content;
}

fn primitive(document: &mut Document, mesh: &Mesh) -> Value {
    fn floats<const N: usize>(document: &mut Document, values: &[[f32; N]]) -> Option<usize> {
        let limit = |pick: fn(f32, f32) -> f32| {
            let column = |axis: usize| values.iter().map(|value| value[axis]).reduce(pick);
            (0..N).map(column).collect::<Option<Vec<f32>>>()
        };
        let (min, max) = (limit(f32::min)?, limit(f32::max)?);
        let bytes = bytemuck::cast_slice(values.as_flattened());
        let accessor = json!({
            "bufferView": document.add_view(bytes, Content::vertices(size_of::<[f32; N]>())),
            "componentType": 5126,
            "count": values.len(),
            "type": format!("VEC{N}"),
            "min": min,
            "max": max,
        });
        Some(document.add("accessors", accessor))
    }
    let indices = json!({
        "bufferView": document.add_view(bytemuck::cast_slice(&mesh.indices), Content::INDICES),
        "componentType": 5125,
        "count": mesh.indices.len(),
        "type": "SCALAR",
    });
    json!({
        "attributes": {
            "POSITION": floats(document, &mesh.positions),
            "NORMAL": floats(document, &mesh.normals),
            "TANGENT": floats(document, &mesh.tangents),
            "TEXCOORD_0": floats(document, &mesh.uvs[0]),
            "TEXCOORD_1": floats(document, &mesh.uvs[1]),
            "COLOR_0": floats(document, &mesh.colors),
        },
        "indices": document.add("accessors", indices),
    })
}

fn sampler_codes(sampler: &Sampler) -> Value {
    let wrap = |wrap: Wrap| WRAPS.iter().find(|known| known.1 == wrap).map(|known| known.0);
    let filter = |filter: (Filter, Option<Filter>)| {
        FILTERS.iter().find(|known| known.1 == filter).map(|known| known.0)
    };
    json!({
        "magFilter": filter((sampler.magnify, None)),
        "minFilter": filter((sampler.minify, sampler.mipmaps)),
        "wrapS": wrap(sampler.wrap[0]),
        "wrapT": wrap(sampler.wrap[1]),
    })
}
