// Alpha masks. A mask is four words of caster_vertices: where its image's alpha bytes start, the
// image's size, its sampler, and the cutoff. Then come u, v and an alpha factor for each vertex.
//
// The full-size image is always used. A mipmap would thin out leaves and wires, whereas point samples
// of a mask are as fair as point samples of triangles.

struct Mask {
    // NO_MASK for a solid caster.
    vertices: u32,
    image: u32,
    size: vec2f,
    sampler_bits: u32,
    cutoff: f32,
}

fn mask_at(at: u32) -> Mask {
    if at == NO_MASK {
        return Mask(NO_MASK, 0u, vec2f(), 0u, 0.0);
    }
    let size = caster_vertices[at + 1u];
    let cutoff = bitcast<f32>(caster_vertices[at + 3u]);
    return Mask(at + 4u, caster_vertices[at], vec2f(vec2u(size & 0xffffu, size >> 16u)), caster_vertices[at + 2u], cutoff);
}

// U, V and alpha at each corner of a triangle.
fn masked_corners(mask: Mask, first_index: u32) -> mat3x3f {
    return mat3x3f(
        vertex_floats(mask.vertices + 3u * caster_triangles[first_index]),
        vertex_floats(mask.vertices + 3u * caster_triangles[first_index + 1u]),
        vertex_floats(mask.vertices + 3u * caster_triangles[first_index + 2u]),
    );
}

fn wrapped(mask: Mask, texel: vec2f) -> vec2u {
    let wrap = vec2u(mask.sampler_bits, mask.sampler_bits >> 2u) & vec2u(3u);
    let uv = (texel + 0.5) / mask.size;
    let mirrored = 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0);
    let inside = select(select(uv, mirrored, wrap == vec2u(WRAP_MIRROR)), fract(uv), wrap == vec2u(WRAP_REPEAT));
    return vec2u(clamp(inside * mask.size, vec2f(), mask.size - 1.0));
}

fn alpha_at(mask: Mask, x: u32, y: u32) -> f32 {
    let byte = y * u32(mask.size.x) + x;
    return f32((caster_vertices[mask.image + byte / 4u] >> (8u * (byte % 4u))) & 0xffu);
}

// The edges' values are the corners' weights, already corrected for perspective.
fn is_solid(mask: Mask, corners: mat3x3f, edges: vec3f) -> bool {
    let point = corners * (edges / (edges.x + edges.y + edges.z));
    let place = point.xy * mask.size - 0.5;
    let along = select(round(fract(place)), fract(place), (mask.sampler_bits & SMOOTH_MASK) != 0u);
    let low = wrapped(mask, floor(place));
    let high = wrapped(mask, floor(place) + 1.0);
    let upper = mix(alpha_at(mask, low.x, low.y), alpha_at(mask, high.x, low.y), along.x);
    let lower = mix(alpha_at(mask, low.x, high.y), alpha_at(mask, high.x, high.y), along.x);
    return mix(upper, lower, along.y) * point.z >= 254.99 * mask.cutoff;
}
