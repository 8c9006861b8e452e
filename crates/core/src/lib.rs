//! The plain data that every Manylight crate shares. It needs no GPU and no ECS.
//!
//! Units are metres, candela, lux, radians and linear colour. Y is up, and lights and cameras look
//! along their own −Z, as in glTF.
//!
//! ```
//! use manylight_core::Light;
//!
//! let bulb = Light::point(100.0).placed([0.0, 2.0, 0.0]);
//! let lux = bulb.illuminance([0.0; 3], [0.0, 1.0, 0.0]);
//! assert_eq!(lux, [25.0; 3]);
//! ```

mod bounds;
mod camera;
mod change_log;
mod image;
mod light;
mod material;
mod mesh;
mod profile;
mod settings;
mod shapes;

pub use bounds::{Aabb, Frustum};
pub use camera::{Camera, Viewpoint, facing};
pub use change_log::{ChangeLog, Cursor};
pub use glam;
pub use image::{ColorSpace, Image, linear_to_srgb, srgb_to_linear};
pub use light::{Cone, ConeShape, Falloff, Light, LightError, LightKind, PlacedLight, luminance};
pub use material::{AlphaMode, Filter, Material, Sampler, Texture, Wrap};
pub use mesh::{Mesh, MorphTarget};
pub use profile::LampProfile;
pub use settings::{
    Ambient, Exposure, RimLight, Settings, Shading, ShadowMethod, ShadowSettings, ToneMap, View,
};
