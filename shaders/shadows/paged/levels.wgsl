// How fine a page each receiver needs from each light.

// Pixels across a texel: for a light that dominates its pixel, and at most.
const ML_FINEST_PIXELS = 1.75;
const ML_COARSEST_PIXELS = 6.0;
// The last part of each level blends into the next, which hides the step.
const ML_LEVEL_BLEND = 0.15;

// How much a light matters to a receiver, in lux. Zero if it cannot light it.
fn ml_light_weight(light: u32, receiver: MlReceiver) -> f32 {
    let arrival = ml_arrival(light, receiver.position);
    let cosine = dot(receiver.normal, arrival.toward);
    let faces = cosine > 0.0 || ml_has(ml_lights[light].flags, ML_UNSHADOWED);
    return select(0.0, dot(arrival.lux, vec3f(max(cosine, 0.0) + 0.02)), faces);
}

fn ml_total_weight(tile: MlTileLights, receiver: MlReceiver) -> f32 {
    var lights = tile;
    var total = 0.0;
    loop {
        if ml_next_in_tile(&lights) {
            total += ml_light_weight(lights.light, receiver);
        }
        if ml_is_last(lights) {
            break;
        }
    }
    return total;
}

// The level, with a fraction, whose texels are this many metres wide at a point of a cube.
fn ml_level_for_texel(sun: bool, point: vec3f, texel: f32) -> f32 {
    let wanted = ml_metres_per_uv(sun, point) / (texel * ml_grid(sun, 0u).scale);
    // Page numbers have 16 bits, and a sun's face has no edge.
    let finest_sun = min(ML_SUN_METRE_LEVEL + 19.0 - log2(length(point) + 1e-9), ML_FINEST_SUN_LEVEL);
    let level = min(log2(wanted) + 0.5, select(ML_FINEST_CUBE_LEVEL, finest_sun, sun));
    return max(level - bitcast<f32>(ml_lookup_word(0u)), 0.0);
}

// The level that a receiver uses, given the light's share of its unshadowed light. The fraction is
// the weight of the next finer level.
fn ml_page_level(light: u32, receiver: MlReceiver, share: f32) -> f32 {
    let sun = ml_is_sun(light);
    let point = ml_from_cube_center(light, receiver.position);
    let cosine = -dot(receiver.normal, select(normalize(point), ml_lights[light].axis, sun));
    let pixels = clamp(ML_FINEST_PIXELS * inverseSqrt(1.5 * share), ML_FINEST_PIXELS, ML_COARSEST_PIXELS);
    // Light that grazes a surface stretches each texel across it.
    let level = ml_level_for_texel(sun, point, receiver.footprint * pixels * sqrt(max(cosine, 1.0 / 10.0)));
    let blend = saturate((fract(level) - 1.0) / ML_LEVEL_BLEND + 1.0);
    return floor(level) + select(blend, 0.0, ml_has(ml_lights[light].flags, ML_SOFT));
}

// Blended surfaces have no share to go by.
const ML_BLENDED_PIXELS = 2.0;
