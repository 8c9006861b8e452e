//! For **wgpu 30**: what Manylight's shadows and lighting both read. You rarely depend on this crate
//! itself, because `manylight-shadows` and `manylight-lighting` re-export it.
//!
//! - [`Lights`] and [`Casters`] hold the scene under stable handles.
//! - A [`View`] is one camera. Given its depth buffer, it finds the lights of each screen tile.
//! - An [`Interface`] gives your shader one bind group, and the WGSL that reads it.
//!
//! Everything records into your encoder, and nothing submits, polls or installs a handler. Submit
//! each encoder that you pass in: it carries uploads that are not made twice.
//!
//! ```no_run
//! use manylight_gpu::{Interface, Light, Lights, View, ViewInput, wgpu};
//!
//! # fn frame(device: &wgpu::Device, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder,
//! #     input: ViewInput<'_>) -> Result<(), manylight_gpu::Error> {
//! let mut lights = Lights::new(device, queue);
//! lights.insert(&Light::point(65.0).placed([0.0, 2.0, 0.0]))?;
//! let mut view = View::new(device, queue);
//! let mut interface = Interface::new(device, 1, &[&view]);
//! let shader = format!("{}\n// Your own WGSL.", interface.wgsl());
//!
//! // In each frame, after your depth prepass:
//! view.record(encoder, &mut lights, &input)?;
//! let group_1 = interface.bind_group(&[&view])?;
//! # Ok(()) }
//! ```

mod blended;
mod casters;
mod error;
mod interface;
mod lamp_textures;
mod lights;
#[doc(hidden)]
pub mod plumbing;
mod view;

pub use casters::{AlphaMask, CasterId, CasterMesh, Casters, DeformedVertices, MeshId};
pub use error::Error;
pub use interface::{Interface, Stage};
pub use lights::{LightId, Lights, MAX_LIGHTS};
pub use manylight_core::{
    Aabb, Cone, ConeShape, Falloff, Filter, Image, LampProfile, Light, LightError, LightKind,
    PlacedLight, Sampler, Texture, Wrap,
};
pub use view::{DepthOrder, NORMAL_FORMAT, View, ViewInput, face_normal_wgsl};
pub use wgpu;
#[doc(hidden)]
pub use {casters::CasterFrame, view::ViewFrame};

/// The limits that a device needs, with no optional feature: wgpu's defaults. Larger storage
/// bindings allow more geometry, and an atlas above 128 MiB.
pub fn required_limits() -> wgpu::Limits {
    wgpu::Limits::default()
}
