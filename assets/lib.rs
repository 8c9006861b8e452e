//! Manylight's built-in demo. It is a crate so that it survives packaging.
//!
//! ```
//! assert!(manylight_demo::HALL.starts_with(b"glTF"));
//! ```

/// A vaulted hall at night as a GLB, with its lamps, cameras and one looping animation.
/// `scripts/demo/make_hall.py` writes it.
pub const HALL: &[u8] = include_bytes!("hall.glb");
