//! Bind groups whose layout comes from the WGSL, and whose resources are found by name. No binding
//! number or type is written twice.

use naga::{AddressSpace, ImageClass, ScalarKind, TypeInner, valid};
use wgpu::{BindingType, BufferBindingType, TextureSampleType};

use crate::Error;

const LABEL: Option<&str> = Some("manylight");

/// Something that a shader can bind.
#[derive(Clone, PartialEq)]
pub enum Resource {
    Buffer(wgpu::Buffer),
    /// From an offset, and of a size, in bytes.
    Slice(wgpu::Buffer, u64, u64),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl From<&wgpu::Buffer> for Resource {
    fn from(buffer: &wgpu::Buffer) -> Self {
        Self::Buffer(buffer.clone())
    }
}

impl From<&wgpu::TextureView> for Resource {
    fn from(view: &wgpu::TextureView) -> Self {
        Self::Texture(view.clone())
    }
}

impl Resource {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Slice(buffer, offset, size) => {
                wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                    buffer,
                    offset: *offset,
                    size: wgpu::BufferSize::new(*size),
                })
            }
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

/// Resources under the names of their WGSL variables.
#[derive(Clone, Default)]
pub struct Resources(Vec<(&'static str, Resource)>);

impl Resources {
    pub fn set(&mut self, name: &'static str, resource: impl Into<Resource>) {
        self.0.retain(|(held, _)| *held != name);
        self.0.push((name, resource.into()));
    }

    fn get(&self, name: &str) -> Option<&Resource> {
        self.0.iter().find(|(held, _)| *held == name).map(|(_, resource)| resource)
    }
}

/// One of our own shaders, parsed.
pub struct Reflection(pub(super) naga::Module);

impl Reflection {
    pub fn new(wgsl: &str) -> Self {
        Self(naga::front::wgsl::parse_str(wgsl).expect("the tests parse every program"))
    }

    /// For the variables that an entry point uses, or for all of them.
    pub fn bindings(
        &self,
        device: &wgpu::Device,
        visibility: wgpu::ShaderStages,
        used: Option<&valid::FunctionInfo>,
    ) -> Bindings {
        let (mut names, mut entries) = (Vec::new(), Vec::new());
        for (handle, global) in self.0.global_variables.iter() {
            if let (Some(name), Some(place)) = (&global.name, &global.binding)
                && used.is_none_or(|used| !used[handle].is_empty())
            {
                let ty = binding_type(global.space, &self.0.types[global.ty].inner);
                entries.push(wgpu::BindGroupLayoutEntry {
                    binding: place.binding,
                    visibility,
                    ty,
                    count: None,
                });
                names.push((name.clone(), place.binding));
            }
        }
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: LABEL,
            entries: &entries,
        });
        Bindings { layout, names, bound: None }
    }
}

/// A layout whose bindings are numbered in order.
pub fn layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    types: impl IntoIterator<Item = BindingType>,
) -> wgpu::BindGroupLayout {
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = &(0..).zip(types).map(entry).collect::<Vec<_>>();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: LABEL, entries })
}

/// A bind group for such a layout.
pub fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries = &(0..).zip(resources).map(entry).collect::<Vec<_>>();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: LABEL, layout, entries })
}

pub fn buffer_type(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

fn binding_type(space: AddressSpace, inner: &TypeInner) -> BindingType {
    match (space, inner) {
        (AddressSpace::Uniform, _) => buffer_type(BufferBindingType::Uniform),
        (AddressSpace::Storage { access }, _) => buffer_type(BufferBindingType::Storage {
            read_only: !access.contains(naga::StorageAccess::STORE),
        }),
        (_, TypeInner::Image { arrayed, class, .. }) => texture_type(*arrayed, *class),
        _ => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
    }
}

fn texture_type(arrayed: bool, class: ImageClass) -> BindingType {
    let view_dimension =
        if arrayed { wgpu::TextureViewDimension::D2Array } else { wgpu::TextureViewDimension::D2 };
    let (sample_type, multisampled) = match class {
        ImageClass::Depth { multi } => (TextureSampleType::Depth, multi),
        ImageClass::Sampled { kind: ScalarKind::Uint, multi } => (TextureSampleType::Uint, multi),
        ImageClass::Storage { .. } => {
            let access = wgpu::StorageTextureAccess::WriteOnly;
            return BindingType::StorageTexture {
                access,
                format: crate::view::RECEIVER_FORMAT,
                view_dimension,
            };
        }
        _ => (TextureSampleType::Float { filterable: true }, false),
    };
    BindingType::Texture { sample_type, view_dimension, multisampled }
}

/// A layout, and the bind group last made for it.
pub struct Bindings {
    layout: wgpu::BindGroupLayout,
    names: Vec<(String, u32)>,
    bound: Option<(Vec<Resource>, wgpu::BindGroup)>,
}

impl Bindings {
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    pub fn bind(
        &mut self,
        device: &wgpu::Device,
        sources: &[&Resources],
    ) -> Result<&wgpu::BindGroup, Error> {
        let find = |(name, _): &(String, u32)| sources.iter().find_map(|source| source.get(name));
        let found: Vec<_> =
            self.names.iter().map(find).collect::<Option<_>>().ok_or(Error::NotRecorded)?;
        self.bound.take_if(|(bound, _)| !bound.iter().eq(found.iter().copied()));
        let (_, group) = self.bound.get_or_insert_with(|| {
            let entries: Vec<_> = (self.names.iter().zip(&found))
                .map(|((_, binding), resource)| wgpu::BindGroupEntry {
                    binding: *binding,
                    resource: resource.binding(),
                })
                .collect();
            let descriptor =
                wgpu::BindGroupDescriptor { label: LABEL, layout: &self.layout, entries: &entries };
            (found.iter().copied().cloned().collect(), device.create_bind_group(&descriptor))
        });
        Ok(group)
    }
}
