//! For **wgpu 30**: forward+ shading with up to 4,096 point, spot and directional lights, in your own
//! renderer. Add `manylight-shadows`, and the same call is shadowed.
//!
//! You keep your device, meshes, materials, depth convention and submission. You give it lights and
//! each frame's depth buffer, and get one bind group and one WGSL function:
//!
//! ```wgsl
//! var surface = manylight_surface(normal, base_color);
//! surface.roughness = 0.4;
//! let radiance = manylight_shade(manylight_fragment(frag_coord, world_position), surface);
//! ```
//!
//! The result is in candela a square metre. `surface.model` is `MANYLIGHT_PBR` unless you set it to
//! `MANYLIGHT_LAMBERT`, `MANYLIGHT_HALF_LAMBERT` or `MANYLIGHT_PHONG`.
//!
//! ```no_run
//! use manylight_lighting::{Ambient, Interface, Light, Lighting, Lights, View, ViewInput, wgpu};
//!
//! # fn frame(device: &wgpu::Device, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder,
//! #     input: ViewInput<'_>) -> Result<(), manylight_lighting::Error> {
//! let mut lights = Lights::new(device, queue);
//! lights.insert(&Light::point(65.0).placed([0.0, 2.0, 0.0]))?;
//! let (mut view, mut lighting) = (View::new(device, queue), Lighting::new(device, queue));
//! lighting.set(Ambient::constant([0.5; 3]), None)?;
//! let mut interface = Interface::new(device, 1, &[&view, &lighting]);
//! let shader = format!("{}\n// Your own WGSL.", interface.wgsl());
//!
//! // In each frame, after your depth prepass:
//! view.record(encoder, &mut lights, &input)?;
//! let group_1 = interface.bind_group(&[&view, &lighting])?;
//! # Ok(()) }
//! ```

use manylight_gpu::plumbing::{Resources, uniform_buffer};
pub use manylight_gpu::{
    plumbing::core::{Ambient, RimLight},
    *,
};
use manylight_shaders::Shadows;

manylight_gpu::shader_struct! {
    struct LightingUniform as "MlLighting" {
        sky: [f32; 3],
        rim_power: f32,
        ground: [f32; 3],
        _gap: f32,
        rim: [f32; 3],
        _end: f32,
    }
}

/// The light models, with the ambient and rim light that they add. Any number of views can share it.
pub struct Lighting {
    queue: wgpu::Queue,
    uniform: LightingUniform,
    buffer: wgpu::Buffer,
    resources: Resources,
}

impl Lighting {
    /// With no ambient and no rim light.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (buffer, mut resources) =
            (uniform_buffer::<LightingUniform>(device), Resources::default());
        resources.set("ml_lighting", &buffer);
        Self { queue: queue.clone(), uniform: LightingUniform::default(), buffer, resources }
    }

    /// Sets the ambient and the rim light, from the next submission on.
    pub fn set(&mut self, ambient: Ambient, rim: Option<RimLight>) -> Result<(), Error> {
        let uniform = LightingUniform {
            sky: ambient.sky,
            ground: ambient.ground,
            rim: rim.map_or([0.0; 3], |rim| rim.color.map(|channel| channel * rim.strength)),
            rim_power: rim.map_or(0.0, |rim| rim.power),
            ..LightingUniform::default()
        };
        let values: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&uniform));
        let sensible = values.iter().all(|value| value.is_finite() && *value >= 0.0);
        Error::require(
            sensible,
            "the ambient or the rim light has a value that is negative or not finite",
        )?;
        if std::mem::replace(&mut self.uniform, uniform) != uniform {
            self.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&uniform));
        }
        Ok(())
    }
}

impl Stage for Lighting {
    fn enable(&self, _: &mut Shadows, lighting: &mut bool) {
        *lighting = true;
    }

    fn resources(&self) -> &Resources {
        &self.resources
    }
}
