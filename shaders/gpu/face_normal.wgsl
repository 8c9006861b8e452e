// Face normals, and their packing into two 16-bit integers.

// The unit normal of the triangle being drawn, on the side that the camera sees.
fn ml_face_normal(position: vec3f) -> vec3f {
    // Each derivative is scaled first, so that tiny pixels do not underflow.
    return normalize(cross(normalize(dpdy(position)), normalize(dpdx(position))));
}

// An octahedral mapping, with zero exact so that floors and walls are.
fn ml_pack_normal(normal: vec3f) -> vec2u {
    let flat = normal.xy / dot(abs(normal), vec3f(1.0));
    let folded = (1.0 - abs(flat.yx)) * select(vec2f(-1.0), vec2f(1.0), flat >= vec2f());
    return vec2u(select(flat, folded, normal.z < 0.0) * 16383.0 + 16383.5);
}

fn ml_unpack_normal(bits: vec2u) -> vec3f {
    let flat = (vec2f(bits) - 16383.0) / 16383.0;
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    let fold = max(-z, 0.0);
    return normalize(vec3f(flat + select(vec2f(fold), vec2f(-fold), flat >= vec2f()), z));
}

// What a depth prepass writes to the normal target. The position may be relative to any point;
// one near the camera gives the best precision.
fn manylight_face_normal(world_position: vec3f) -> vec2u {
    return ml_pack_normal(ml_face_normal(world_position));
}
