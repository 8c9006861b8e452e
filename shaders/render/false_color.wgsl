// The scales of the false-colour views. Each has seven marks, from 0 to 1.

const MARKS = 7u;

fn from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

// From 0.1 to 100,000 lux, tenfold at each mark.
fn lux_on_scale(lux: f32) -> f32 {
    return (log2(max(lux, 1e-9)) / log2(10.0) + 1.0) / f32(MARKS - 1u);
}

// No lights, then 2 to 64, twofold at each mark.
fn count_on_scale(count: f32) -> f32 {
    return select(log2(count), 0.5 * count, count < 2.0) / f32(MARKS - 1u);
}

fn false_color(on_scale: f32) -> vec3f {
    var stops = array(
        vec3f(0.03, 0.02, 0.12),
        vec3f(0.16, 0.22, 0.80),
        vec3f(0.05, 0.72, 0.78),
        vec3f(0.35, 0.85, 0.20),
        vec3f(1.00, 0.85, 0.10),
        vec3f(0.95, 0.22, 0.10),
        vec3f(1.00, 0.92, 0.95),
    );
    let place = saturate(on_scale) * f32(MARKS - 1u);
    let below = min(u32(place), MARKS - 2u);
    return from_srgb(mix(stops[below], stops[below + 1u], place - f32(below)));
}
