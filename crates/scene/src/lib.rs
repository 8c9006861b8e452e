//! A scene as a [`hecs`] world, with hierarchy, animation and a record of what changed. It needs no
//! GPU.
//!
//! Every entity is a node with a [`Name`] and a [`Transform`]. It may also hold [`Surfaces`], a
//! [`Light`](manylight_core::Light), a [`Camera`](manylight_core::Camera) or components of your own.
//! Edits go through [`Scene`], so that readers pay only for what changed.
//!
//! ```
//! use manylight_core::Light;
//! use manylight_scene::{Scene, Transform};
//!
//! let mut scene = Scene::default();
//! let cart = scene.spawn("cart", Transform::at([5.0, 0.0, 0.0]), None);
//! let lamp = scene.spawn("lamp", Transform::at([0.0, 2.0, 0.0]), Some(cart));
//! scene.insert(lamp, Light::point(65.0));
//! scene.update();
//! assert_eq!(scene.placed_light(lamp).unwrap().position, [5.0, 2.0, 0.0]);
//! ```

mod animation;
mod components;
mod deform;
mod queries;
mod scene;

pub use animation::{Animation, Channel, Interpolation, Property};
pub use components::{Hidden, MorphWeights, Name, Placement, Skin, Surface, Surfaces, Transform};
pub use hecs::{self, Entity};
pub use scene::Scene;
