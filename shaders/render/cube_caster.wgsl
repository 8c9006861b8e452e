// Draws the scene into whole depth cubes.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uvs: vec4f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(in: Vertex, MANYLIGHT_FACE_PARAMETER) -> Varyings {
    return Varyings(ml_cube_position(position_from(ml_cube_pass.center, in), manylight_face), in.uvs, in.color);
}

@fragment
fn fragment(in: Varyings) {
    if is_hole(in.uvs, in.color) {
        discard;
    }
}
