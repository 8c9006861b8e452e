// The geometry that blocks light, as a tree: cells hold groups, a group holds meshlets of one placed
// mesh, and a meshlet holds triangles. One with too few is filled up with triangles of no area.

struct Bounds {
    center: vec3f,
    half_size: vec3f,
}

struct CasterGroup {
    // In the world.
    center: vec3f,
    // In caster_triangles.
    first_meshlet: u32,
    half_size: vec3f,
    // Six bits for each count: the true meshlets, and then those of each ever simpler copy.
    meshlets: u32,
    // The rows of an affine matrix.
    world_from_local: array<vec4f, 3>,
    // How far each simpler copy strays from the true surface, in metres.
    errors: vec4f,
    // The copies' meshlets follow each other from here.
    first_simplified: u32,
    // Where the mesh's positions start in caster_vertices.
    positions: u32,
    // Where its alpha mask starts there, or NO_MASK.
    mask: u32,
}

// The words of a meshlet before its indices.
const MESHLET_BOUNDS = 6u;
