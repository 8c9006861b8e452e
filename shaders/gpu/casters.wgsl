// The geometry that blocks light, as a tree with 64 children to a node: cells hold groups, a group
// holds meshlets of one placed mesh, and a meshlet holds triangles.

struct Bounds {
    center: vec3f,
    half_size: vec3f,
}

struct CasterGroup {
    // In the world. An unused group has no meshlets.
    center: vec3f,
    first_meshlet: u32,
    half_size: vec3f,
    meshlets: u32,
    // The rows of an affine matrix.
    world_from_local: array<vec4f, 3>,
    // Where the mesh's positions start in caster_vertices.
    positions: u32,
    // Where its alpha mask starts there, or NO_MASK.
    mask: u32,
}

// A meshlet is eight words of caster_triangles: its centre, its first index, its half-size and its
// number of triangles.
const MESHLET_WORDS = 8u;
