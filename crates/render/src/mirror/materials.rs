//! A bind group for each material.

use std::sync::Arc;

use by_address::ByAddress;
use glam::{Vec3, Vec4};
use manylight_core::{AlphaMode, ColorSpace, Material, Mesh, Texture};
use manylight_shaders::constants::*;
use wgpu::{BindingResource, BindingType, util::DeviceExt};

use super::{
    cache::Cache,
    textures::{ImageKey, Textures},
};
use crate::RenderError;

pub type MaterialKey = ByAddress<Arc<Material>>;

manylight_gpu::shader_struct! {
    struct MaterialUniform as "Material" {
        base_color: Vec4,
        emissive: Vec3,
        alpha_cutoff: f32,
        metallic: f32,
        roughness: f32,
        normal_scale: f32,
        occlusion_strength: f32,
        uv_transforms: [[Vec4; 2]; 6],
        light_map_lux: f32,
        _end: [u32; 3],
    }
}

pub struct Materials {
    device: wgpu::Device,
    pub layout: wgpu::BindGroupLayout,
    pub cache: Cache<MaterialKey, wgpu::BindGroup>,
    textures: Textures,
}

impl Materials {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let uniform = manylight_gpu::plumbing::buffer_type(wgpu::BufferBindingType::Uniform);
        let texture = BindingType::Texture {
            sample_type: Default::default(),
            view_dimension: Default::default(),
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let types = [&[uniform][..], [[texture, sampler]; 6].as_flattened()].concat();
        Self {
            device: device.clone(),
            layout: manylight_gpu::plumbing::layout(
                device,
                wgpu::ShaderStages::VERTEX_FRAGMENT,
                types,
            ),
            cache: Cache::default(),
            textures: Textures::new(device, queue),
        }
    }

    pub fn load(
        &mut self,
        keys: impl Iterator<Item = MaterialKey> + Clone,
    ) -> Result<(), RenderError> {
        self.textures.load(keys.clone().flat_map(|material| images(&material)).flatten())?;
        self.cache.load(
            keys,
            |material| Ok(uniform(material)),
            |material, uniform| {
                let buffer = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                    label: Some("material"),
                    contents: bytemuck::bytes_of(&uniform),
                    usage: wgpu::BufferUsages::UNIFORM,
                });
                let views = images(material).map(|image| match image {
                    Some(image) => self.textures.cache.acquire(&image).clone(),
                    None => self.textures.blank.clone(),
                });
                let samplers = textures(material).map(|(texture, _)| {
                    self.textures
                        .sampler(texture.map(|texture| texture.sampler).unwrap_or_default())
                });
                let pairs = views.iter().zip(&samplers).flat_map(|(view, sampler)| {
                    [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
                });
                let resources = [buffer.as_entire_binding()].into_iter().chain(pairs);
                Ok(manylight_gpu::plumbing::bind_group(&self.device, &self.layout, resources))
            },
        )
    }

    pub fn sweep(&mut self) {
        for (material, _) in self.cache.sweep() {
            images(&material).iter().flatten().for_each(|image| self.textures.cache.release(image));
        }
        self.textures.cache.sweep();
    }
}

/// The `MATERIAL` constant of the shaders that draw this mesh in this material.
pub fn flags(material: &Material, mesh: &Mesh) -> u32 {
    let textures = textures(material).map(|(texture, _)| texture);
    let moved =
        |texture: &Texture| texture.uv_set != 0 || texture.transform != Texture::NO_TRANSFORM;
    let features = [
        (MATERIAL_UV_TRANSFORMS, textures.into_iter().flatten().any(moved)),
        (MATERIAL_VERTEX_COLORS, !mesh.colors.is_empty()),
        (MATERIAL_CUT_OUT, material.alpha_mode != AlphaMode::Opaque),
        (MATERIAL_BLENDED, material.alpha_mode == AlphaMode::Blend),
        (MATERIAL_DOUBLE_SIDED, material.double_sided),
        (MATERIAL_UNLIT, material.unlit),
        (MATERIAL_FLAT, mesh.normals.is_empty()),
    ];
    let present = (0..).zip(textures).map(|(index, texture)| (1 << index, texture.is_some()));
    present.chain(features).filter(|(_, on)| *on).map(|(flag, _)| flag).sum()
}

/// In the order of the shader's bindings.
fn textures(material: &Material) -> [(Option<&Texture>, ColorSpace); 6] {
    [
        (material.base_color_texture.as_ref(), ColorSpace::Srgb),
        (material.metallic_roughness_texture.as_ref(), ColorSpace::Linear),
        (material.normal_texture.as_ref(), ColorSpace::Linear),
        (material.occlusion_texture.as_ref(), ColorSpace::Linear),
        (material.emissive_texture.as_ref(), ColorSpace::Srgb),
        (material.light_map.as_ref(), ColorSpace::Srgb),
    ]
}

fn images(material: &Material) -> [Option<ImageKey>; 6] {
    textures(material).map(|(texture, space)| Some((ByAddress(texture?.image.clone()), space)))
}

fn uniform(material: &Material) -> MaterialUniform {
    let rows = |texture: &Texture| {
        texture.transform.map(|row| Vec3::from(row).extend(texture.uv_set.into()))
    };
    MaterialUniform {
        base_color: material.base_color.into(),
        emissive: material.emissive.into(),
        alpha_cutoff: material.alpha_mode.shadow_cutoff().unwrap_or(0.0),
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        uv_transforms: textures(material).map(|(texture, _)| texture.map(rows).unwrap_or_default()),
        light_map_lux: material.light_map_lux,
        _end: [0; 3],
    }
}
