// One triangle over the whole target, and colours in the target's encoding.

// True for a target that stores what it is given, yet is shown as sRGB.
override ENCODE_SRGB: bool = false;

@vertex
fn full_screen(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn output_color(color: vec3f) -> vec4f {
    let encoded = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color <= vec3f(0.0031308));
    return vec4f(select(color, encoded, ENCODE_SRGB), 1.0);
}
