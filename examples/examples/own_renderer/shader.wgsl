// Boxes, each placed by its instance. The lines that end in `// +` are those added for Manylight.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn vertex(@location(0) corner: vec3f, @location(1) center: vec3f, @location(2) size: vec3f) -> Varyings {
    let position = center + corner * size;
    return Varyings(clip_from_world * vec4f(position, 1.0), position);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let normal = normalize(cross(dpdy(in.position), dpdx(in.position)));
    var light = vec3f(0.01 + 0.005 * normal.y);
    light += 0.15 * manylight_illuminance(manylight_fragment(in.clip, in.position), normal); // +
    return vec4f(light / (1.0 + light), 1.0);
}
