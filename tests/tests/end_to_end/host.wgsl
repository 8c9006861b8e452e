// The test declares BLENDED, and `light`, which calls Manylight.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f) -> Varyings {
    return Varyings(clip_from_world * vec4f(position, 1.0), position);
}

@fragment
fn face_normal(in: Varyings) -> @location(0) vec2u {
    return manylight_face_normal(in.position);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let normal = normalize(cross(dpdy(in.position), dpdx(in.position)));
    if BLENDED {
        return vec4f(light(manylight_blended_fragment(in.clip, in.position), normal), 1.0);
    }
    return vec4f(light(manylight_fragment(in.clip, in.position), normal), 1.0);
}
