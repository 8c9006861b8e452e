//! The light buffer.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Quat, Vec3};
use manylight_core::{ConeShape, Falloff, LightKind, PlacedLight};
use manylight_shaders::constants::*;
use thunderdome::{Arena, Index};

use crate::{
    Error,
    lamp_textures::LampTextures,
    plumbing::{GpuVec, Resource, Resources},
};

/// The most lights that [`Lights`] holds.
pub const MAX_LIGHTS: u32 = ML_MAX_LIGHTS;

/// A light's handle. It goes stale when the light is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LightId(Index);

impl LightId {
    /// The light's number in WGSL and in statistics, below [`MAX_LIGHTS`]. It never changes, and is
    /// reused once the light is removed.
    pub fn index(self) -> u32 {
        self.0.slot()
    }
}

crate::shader_struct! {
    struct GpuLight as "MlLight" {
        position: Vec3,
        inverse_range_squared: f32,
        intensity: Vec3,
        flags: u32,
        axis: Vec3,
        outer_versine: f32,
        right: Vec3,
        inverse_ramp_width: f32,
        classic_falloff: Vec3,
        radius: f32,
        cone_floor: f32,
        cone_falloff: f32,
        slide_scale: f32,
        shadow_version: u32,
        profile_layer: u32,
        slide_layer: u32,
        _end: [u32; 2],
    }
}

impl GpuLight {
    fn new(placed: &PlacedLight) -> Self {
        let (light, rotation) = (&placed.light, Quat::from_array(placed.rotation).normalize());
        let mut encoded = Self {
            intensity: Vec3::from(light.color) * light.intensity,
            axis: rotation * Vec3::NEG_Z,
            right: rotation * Vec3::X,
            ..Self::default()
        };
        encoded.set(ML_SHINES, encoded.intensity != Vec3::ZERO);
        encoded.set(ML_UNSHADOWED, !light.casts_shadows);
        encoded.set(ML_SOFT, light.casts_shadows && light.radius > 0.0);
        if light.kind == LightKind::Directional {
            return Self {
                flags: encoded.flags | ML_SUN,
                radius: light.radius.min(1.5).tan(),
                ..encoded
            };
        }
        encoded.position = placed.position.into();
        encoded.radius = light.radius;
        encoded.inverse_range_squared = light.range.map_or(0.0, |range| range.max(1e-9).powi(-2));
        encoded.set(ML_PROFILE, light.profile.is_some());
        if let Falloff::Classic { a0, a1, a2 } = light.falloff {
            encoded.flags |= ML_CLASSIC_FALLOFF;
            encoded.classic_falloff = Vec3::new(a0, a1, a2);
        }
        if let LightKind::Spot(cone) = light.kind {
            encoded.flags |= ML_SPOT;
            encoded.outer_versine = 2.0 * (cone.outer / 2.0).sin().powi(2);
            encoded.inverse_ramp_width = 1.0 / cone.ramp_width();
            encoded.slide_scale = 1.0 / cone.slide_half_width();
            encoded.set(ML_SLIDE, light.projected.is_some());
            if let ConeShape::Classic { floor, falloff } = cone.shape {
                encoded.flags |= ML_CLASSIC_CONE;
                (encoded.cone_floor, encoded.cone_falloff) = (floor, falloff);
            }
        }
        encoded
    }

    fn set(&mut self, flag: u32, on: bool) {
        self.flags |= if on { flag } else { 0 };
    }

    /// Everything that decides what its depth cube holds.
    fn cube(&self) -> (Vec3, f32, Option<[Vec3; 2]>) {
        let sun_axes = (self.flags & ML_SUN != 0).then_some([self.axis, self.right]);
        (self.position, self.inverse_range_squared, sun_axes)
    }
}

/// Never zero and never repeated, so that no atlas can mistake one light's pages for another's.
fn next_shadow_version() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(2, Ordering::Relaxed)
}

/// The lights of a scene. Any number of views can share them.
pub struct Lights {
    lights: Arena<PlacedLight>,
    encoded: GpuVec<GpuLight>,
    textures: LampTextures,
}

/// What a view's passes need to know of the lights.
#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct LightSummary {
    /// One more than the highest index in use.
    pub slots: u32,
    /// The flags that any light has.
    pub features: u32,
    /// How many shine and cast shadows.
    pub shadowed: u32,
}

impl Lights {
    /// No lights yet.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let encoded = GpuVec::new(device, wgpu::BufferUsages::STORAGE, MAX_LIGHTS as usize);
        Self { lights: Arena::new(), encoded, textures: LampTextures::new(device, queue) }
    }

    /// Adds a light.
    pub fn insert(&mut self, light: &PlacedLight) -> Result<LightId, Error> {
        validate(light)?;
        Error::check_limit("lights", self.lights.len() as u64 + 1, MAX_LIGHTS.into())?;
        let id = LightId(self.lights.insert(light.clone()));
        self.encode(id.0);
        Ok(id)
    }

    /// Changes a light. Its shadows are redrawn only if its position, its range or a sun's rotation
    /// changed.
    pub fn set(&mut self, id: LightId, light: &PlacedLight) -> Result<(), Error> {
        validate(light)?;
        self.lights.get_mut(id.0).ok_or(Error::StaleHandle)?.clone_from(light);
        self.encode(id.0);
        Ok(())
    }

    /// Removes a light.
    pub fn remove(&mut self, id: LightId) -> Result<(), Error> {
        self.lights.remove(id.0).ok_or(Error::StaleHandle)?;
        self.encoded.set(id.index() as usize, GpuLight::default());
        Ok(())
    }

    /// Every light, in the order of their indices.
    pub fn iter(&self) -> impl Iterator<Item = (LightId, &PlacedLight)> {
        self.lights.iter().map(|(index, light)| (LightId(index), light))
    }

    fn encode(&mut self, index: Index) {
        let (slot, mut light) = (index.slot() as usize, GpuLight::new(&self.lights[index]));
        let before = self.encoded.items().get(slot).filter(|before| before.shadow_version != 0);
        let unmoved = before.filter(|before| before.cube() == light.cube());
        light.shadow_version =
            unmoved.map_or_else(next_shadow_version, |before| before.shadow_version);
        self.encoded.set(slot, light);
    }

    pub(crate) fn upload(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        resources: &mut Resources,
    ) -> Result<LightSummary, Error> {
        let mut summary = LightSummary::default();
        for (slot, light) in
            self.encoded.items().iter().enumerate().filter(|(_, light)| light.flags != 0)
        {
            summary.slots = slot as u32 + 1;
            summary.features |= light.flags;
            summary.shadowed += u32::from(light.flags & (ML_SHINES | ML_UNSHADOWED) == ML_SHINES);
        }
        if summary.features & (ML_PROFILE | ML_SLIDE) != 0 {
            self.textures.hold(self.lights.iter().map(|(_, placed)| &placed.light))?;
            for (index, placed) in &self.lights {
                let before = self.encoded.items()[index.slot() as usize];
                let [profile_layer, slide_layer] = self.textures.layers(&placed.light);
                if (before.profile_layer, before.slide_layer) != (profile_layer, slide_layer) {
                    self.encoded.set(
                        index.slot() as usize,
                        GpuLight { profile_layer, slide_layer, ..before },
                    );
                }
            }
        }
        self.encoded.upload(encoder);
        resources.set("ml_lights", self.encoded.buffer());
        resources.set("ml_profiles", &self.textures.profiles.view);
        resources.set("ml_slides", &self.textures.slides.view);
        resources.set("ml_lamp_sampler", Resource::Sampler(self.textures.sampler.clone()));
        summary.features |= ML_SHINES;
        Ok(summary)
    }
}

fn validate(placed: &PlacedLight) -> Result<(), Error> {
    placed.light.validate()?;
    Error::require(Vec3::from(placed.position).is_finite(), "a light's position is not finite")?;
    Error::require(
        Quat::from_array(placed.rotation).normalize().is_finite(),
        "a light's rotation is zero or not finite",
    )
}
