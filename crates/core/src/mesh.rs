//! Triangles and their vertices.

use crate::Aabb;

/// Indexed triangles, counter-clockwise from the front. Each attribute is empty or as long as
/// `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// In metres.
    pub positions: Vec<[f32; 3]>,
    /// Unit normals. Without them, each triangle is shaded flat.
    pub normals: Vec<[f32; 3]>,
    /// Unit tangents, with the bitangent's sign in W. Normal maps need them.
    pub tangents: Vec<[f32; 4]>,
    /// Two sets of texture coordinates, with (0, 0) at the image's upper left.
    pub uvs: [Vec<[f32; 2]>; 2],
    /// Linear RGB and alpha, which multiply the base colour.
    pub colors: Vec<[f32; 4]>,
    /// Four indices into a skin's joints.
    pub joints: Vec<[u16; 4]>,
    /// The weights of those joints, which add up to 1.
    pub weights: Vec<[f32; 4]>,
    /// Shapes that morph weights blend in.
    pub morph_targets: Vec<MorphTarget>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

/// What a morph weight of 1 adds to each vertex. Each list is empty or as long as the mesh's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// In metres.
    pub positions: Vec<[f32; 3]>,
    /// Added to the normals.
    pub normals: Vec<[f32; 3]>,
    /// Added to the tangents.
    pub tangents: Vec<[f32; 3]>,
}

impl Mesh {
    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// The box around its vertices. This visits them all.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.positions.iter().copied())
    }
}
