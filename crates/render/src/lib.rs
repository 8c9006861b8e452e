//! For **wgpu 30**: draws a [`Scene`](scene::Scene) into a texture, with every light shadowed.
//!
//! A frame uploads what changed, and then draws depth, finds each tile's lights, draws the shadows
//! that those need, and shades. It never depends on the frames before it.
//!
//! ```no_run
//! use manylight_render::core::{Light, Material, Mesh, Settings, Viewpoint};
//! use manylight_render::scene::{Scene, Surface, Surfaces, Transform};
//! use manylight_render::{Gpu, Renderer, wgpu};
//!
//! let mut scene = Scene::default();
//! let floor = scene.spawn("floor", Transform::default(), None);
//! scene.insert(floor, Surfaces::from(Surface::new(Mesh::plane(9.0, 9.0), Material::default())));
//! let bulb = scene.spawn("bulb", Transform::at([0.0, 2.0, 0.0]), None);
//! scene.insert(bulb, Light::point(65.0));
//!
//! let gpu = Gpu::open()?; // or bring your own device
//! let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
//! let target = renderer.create_target([1280, 720], wgpu::TextureFormat::Rgba8UnormSrgb)?;
//! let viewpoint = Viewpoint::looking_at([0.0, 3.0, 6.0], [0.0; 3]);
//! renderer.render(&mut scene, &viewpoint, &Settings::default(), &target)?;
//! # Ok::<(), manylight_render::RenderError>(())
//! ```

mod camera;
mod capture;
mod draws;
mod error;
mod frame;
mod gpu;
mod meter;
mod mirror;
mod occlusion;
mod overlay;
mod pipelines;
mod renderer;
mod shadows;
mod statistics;
mod targets;

pub use capture::{read_image, read_pixels, save_png};
pub use error::RenderError;
pub use gpu::{Gpu, device_descriptor};
pub use manylight_core as core;
pub use manylight_scene as scene;
pub use manylight_shadows::{AtlasStatistics, Error as GpuError, LightStatistics, RedrawReason};
pub use renderer::Renderer;
pub use statistics::FrameStatistics;
pub use wgpu;
