// Alpha masks. A mask is four words of caster_vertices: where its image's alpha bytes start, the
// image's size, its sampler, and the cutoff. Then come u, v and an alpha factor for each vertex.
//
// The full-size image is always used. A mipmap would thin out leaves and wires, whereas point samples
// of a mask are as fair as point samples of triangles.

struct CutOut {
    // U, V and alpha at each corner.
    corners: mat3x3f,
    image: u32,
    size: vec2f,
    sampler_bits: u32,
    cutoff: f32,
}

fn cut_out_of(mask: u32, first_index: u32) -> CutOut {
    let corners = mat3x3f(
        vertex_floats(mask + 4u + 3u * caster_triangles[first_index]),
        vertex_floats(mask + 4u + 3u * caster_triangles[first_index + 1u]),
        vertex_floats(mask + 4u + 3u * caster_triangles[first_index + 2u]),
    );
    let size = caster_vertices[mask + 1u];
    let cutoff = bitcast<f32>(caster_vertices[mask + 3u]);
    return CutOut(corners, caster_vertices[mask], vec2f(vec2u(size & 0xffffu, size >> 16u)), caster_vertices[mask + 2u], cutoff);
}

fn wrapped(cut_out: CutOut, texel: vec2f) -> vec2u {
    let wrap = vec2u(cut_out.sampler_bits, cut_out.sampler_bits >> 2u) & vec2u(3u);
    let uv = (texel + 0.5) / cut_out.size;
    let mirrored = 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0);
    let inside = select(select(uv, mirrored, wrap == vec2u(WRAP_MIRROR)), fract(uv), wrap == vec2u(WRAP_REPEAT));
    return vec2u(clamp(inside * cut_out.size, vec2f(), cut_out.size - 1.0));
}

fn alpha_at(cut_out: CutOut, x: u32, y: u32) -> f32 {
    let byte = y * u32(cut_out.size.x) + x;
    return f32((caster_vertices[cut_out.image + byte / 4u] >> (8u * (byte % 4u))) & 0xffu);
}

// The edges' values are the corners' weights, already corrected for perspective.
fn is_solid(cut_out: CutOut, edges: vec3f) -> bool {
    let point = cut_out.corners * (edges / (edges.x + edges.y + edges.z));
    let place = point.xy * cut_out.size - 0.5;
    let along = select(round(fract(place)), fract(place), (cut_out.sampler_bits & SMOOTH_MASK) != 0u);
    let low = wrapped(cut_out, floor(place));
    let high = wrapped(cut_out, floor(place) + 1.0);
    let upper = mix(alpha_at(cut_out, low.x, low.y), alpha_at(cut_out, high.x, low.y), along.x);
    let lower = mix(alpha_at(cut_out, low.x, high.y), alpha_at(cut_out, high.x, high.y), along.x);
    return mix(upper, lower, along.y) * point.z >= 254.99 * cut_out.cutoff;
}
