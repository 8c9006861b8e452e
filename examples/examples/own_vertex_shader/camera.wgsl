
struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
}

// The program declares CLIP_FROM_WORLD.
@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let position = world_position(vertex, instance);
    return Varyings(CLIP_FROM_WORLD * vec4f(position, 1.0), position);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let normal = normalize(cross(dpdy(in.position), dpdx(in.position)));
    let light = 0.01 + 0.2 * manylight_illuminance(manylight_fragment(in.clip, in.position), normal);
    return vec4f(light / (1.0 + light), 1.0);
}
