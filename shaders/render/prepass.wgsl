// Depth, and a face normal for each sample.

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uvs: vec4f,
    @location(2) color: vec4f,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let position = position_from(camera.position, in);
    return Varyings(camera.clip_from_relative * vec4f(position, 1.0), position, in.uvs, in.color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec2u {
    let normal = manylight_face_normal(in.position);
    if is_hole(in.uvs, in.color) || is_sectioned_off(in.position) {
        discard;
    }
    return normal;
}
