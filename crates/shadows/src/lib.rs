//! For **wgpu 30**: shadows for up to 4,096 point, spot and directional lights, in your own renderer,
//! with nothing to tune.
//!
//! In order of importance, it aims to be right in every frame, to redraw only what changed, and to
//! leave you your device, meshes, materials, depth convention and submission. You give it lights,
//! casters and each frame's depth buffer, and get one bind group and one WGSL function:
//!
//! ```wgsl
//! let lux = manylight_illuminance(manylight_fragment(frag_coord, world_position), normal);
//! ```
//!
//! [`PagedShadows`] is the method to use. [`CubeShadows`] is the classic one, for casters that only
//! your own vertex shader can place. Add `manylight-lighting` for full light models.
//!
//! ```no_run
//! use manylight_shadows::*;
//!
//! # fn frame(device: &wgpu::Device, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder, input: ViewInput<'_>,
//! #     positions: &[[f32; 3]], indices: &[u32], world_from_local: [[f32; 4]; 4]) -> Result<(), Error> {
//! let (mut lights, mut casters) = (Lights::new(device, queue), Casters::new(device));
//! lights.insert(&Light::point(65.0).placed([0.0, 2.0, 0.0]))?;
//! let mesh = casters.insert_mesh(&CasterMesh::new(positions, indices)?)?;
//! casters.insert(mesh, world_from_local)?;
//! let mut view = View::new(device, queue);
//! let mut shadows = PagedShadows::new(device, queue, PagedConfig::default());
//! let mut interface = Interface::new(device, 1, &[&view, &shadows]);
//! let shader = format!("{}\n// Your own WGSL.", interface.wgsl());
//!
//! // In each frame, after your depth prepass:
//! view.record(encoder, &mut lights, &input)?;
//! shadows.record(encoder, &view, &mut casters)?;
//! let group_1 = interface.bind_group(&[&view, &shadows])?;
//! # Ok(()) }
//! ```

mod cubes;
mod paged;
mod statistics;

pub use cubes::{CubeMethod, CubePass, CubeShadows};
pub use manylight_gpu::*;
pub use paged::{AtlasPicture, PagedConfig, PagedShadows};
pub use statistics::{AtlasStatistics, LightStatistics, RedrawReason, ShadowStatistics};
