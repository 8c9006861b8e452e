// The last steps: a legend for the false-colour views, and the copy to a target that is not sRGB.

override VIEW: u32 = VIEW_LUX;

@bind var picture: texture_2d<f32>;

@fragment
fn copy(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return output_color(textureLoad(picture, vec2u(pixel.xy), 0).rgb);
}

// Whether a dot of a mark's label is set. A label is up to four glyphs, one in each hexadecimal digit:
// A is a full stop, B is k, C is l, D is x, and F is a space. A glyph is three dots by five.
fn label_dot(mark: u32, at: vec2i) -> bool {
    var lux = array(0xf0a1u, 0xf1cdu, 0xf10fu, 0xf100u, 0xf1bfu, 0xf10bu, 0x100bu);
    var counts = array(0xff0fu, 0xff2fu, 0xff4fu, 0xff8fu, 0xf16fu, 0xf32fu, 0xf64fu);
    var glyphs = array(
        0x7b6fu, 0x2c97u, 0x73e7u, 0x73cfu, 0x5bc9u, 0x79cfu, 0x79efu, 0x7249u,
        0x7befu, 0x7bcfu, 0x0002u, 0x4bb5u, 0x2492u, 0x0155u, 0u, 0u,
    );
    if any(at < vec2i()) || any(at >= vec2i(16, 5)) || at.x % 4 == 3 {
        return false;
    }
    let glyph = (select(counts[mark], lux[mark], VIEW == VIEW_LUX) >> u32(12 - at.x / 4 * 4)) & 15u;
    return ((glyphs[glyph] >> u32(14 - 3 * at.y - at.x % 4)) & 1u) != 0u;
}

struct LegendVaryings {
    @builtin(position) clip: vec4f,
    @location(0) dots: vec2f,
}

// The legend fills the viewport.
@vertex
fn legend_corner(@builtin(vertex_index) corner: u32) -> LegendVaryings {
    let place = 2.0 * vec2f(vec2u(corner & 1u, corner >> 1u));
    return LegendVaryings(vec4f(place * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), place * vec2f(vec2u(LEGEND_WIDTH, LEGEND_HEIGHT)));
}

@fragment
fn legend(in: LegendVaryings) -> @location(0) vec4f {
    let spacing = f32(LEGEND_WIDTH / MARKS);
    let on_scale = (in.dots.x - 0.5 * spacing) / (f32(MARKS - 1u) * spacing);
    if in.dots.y >= 2.0 && in.dots.y < 7.0 && on_scale >= 0.0 && on_scale <= 1.0 {
        return vec4f(false_color(on_scale), 1.0);
    }
    let mark = min(u32(in.dots.x / spacing), MARKS - 1u);
    let at = vec2i(floor(in.dots - vec2f((f32(mark) + 0.5) * spacing - 9.0, 9.0)));
    return vec4f(vec3f(select(0.008, 0.9, label_dot(mark, at))), 1.0);
}
