//! The most that one file may hold. A file past a limit is refused before it is decoded.

use crate::{Fault, error::Result};

/// How many of something a file may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// What is counted.
    pub what: &'static str,
    /// The largest count that is read.
    pub most: u64,
}

/// Triangles, counting each mesh once however many nodes show it.
pub const TRIANGLES: Limit = Limit { what: "triangles", most: 50_000_000 };
/// Nodes, counting each GPU instance as one.
pub const NODES: Limit = Limit { what: "nodes", most: 500_000 };
/// Primitives, counted once for each node or GPU instance that shows them.
pub const SURFACES: Limit = Limit { what: "surfaces", most: 262_144 };
/// The depth of the node tree.
pub const DEPTH: Limit = Limit { what: "levels of nodes", most: 1024 };
/// Nodes with a light.
pub const LIGHTS: Limit = Limit { what: "lights", most: 4096 };
/// The width or height of a texture.
pub const TEXTURE_SIDE: Limit = Limit { what: "pixels along a side", most: 16_384 };
/// All textures together: as much as 256 that are 4096 wide and high.
pub const TEXTURE_PIXELS: Limit = Limit { what: "pixels of textures", most: 1 << 32 };
/// The size of any one file, which is also the most that a GLB can hold.
pub const FILE_BYTES: Limit = Limit { what: "bytes", most: 1 << 32 };
/// Buffers and all that is decoded from them, apart from textures. A small file gets less: 1 GiB
/// and 256 times its size.
pub const DECODED_BYTES: Limit = Limit { what: "bytes of decoded data", most: 16 << 30 };
/// Objects in a glTF file's JSON, each of which takes far more memory than text.
pub const JSON_OBJECTS: Limit = Limit { what: "JSON objects", most: 5_000_000 };
/// The size of an IES file. A table of every half degree takes about 2 MiB.
pub const PROFILE_BYTES: Limit = Limit { what: "bytes", most: 16 << 20 };

/// What may be decoded from this many bytes of files. Compression and sparse morph targets stay far
/// below it; a file that names the same data over and over does not.
pub(crate) fn decoded_from(file_bytes: u64) -> Limit {
    let most = file_bytes.saturating_mul(256).saturating_add(1 << 30);
    Limit { most: most.min(DECODED_BYTES.most), ..DECODED_BYTES }
}

impl Limit {
    pub(crate) fn check(self, count: u64) -> Result<()> {
        if count <= self.most {
            return Ok(());
        }
        Err(Fault::TooLarge { place: String::new(), what: self.what, count, limit: self.most })
    }
}
