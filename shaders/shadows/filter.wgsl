// Compares a receiver with a depth cube: four taps for a point, and a search for blockers and a
// wider filter for a light with a radius.

// A blocker is nearer to the light than the receiver's own plane is, and by this many texels than the
// receiver itself. The plane alone would not do: past a crease, it runs under the next surface.
const ML_LEAST_LEAD = 0.8;
const ML_SEARCH_TAPS = 8u;
const ML_SOFT_TAPS = 32u;
const ML_GOLDEN_ANGLE = 2.39996323;

struct MlTaps {
    // Row by row.
    closeness: vec4f,
    // False if the method holds no depth there.
    found: bool,
}

struct MlComparison {
    // How much closer to the light each tap is than the receiver's plane; positive blocks.
    lead: vec4f,
    closeness: vec4f,
    // Bilinear, or zero if the taps were not found.
    weights: vec4f,
}

fn ml_compare(probe: MlProbe, level: u32, offset: vec2f) -> MlComparison {
    let grid = ml_grid(probe.sun, level);
    let place = (probe.uv + offset + grid.shift) * grid.scale;
    let along = fract(place);
    let taps = ml_taps(probe, level, vec2i(floor(place)));
    let step = probe.slope / grid.scale;
    let rise = dot(probe.slope, offset) - dot(step, along) + vec4f(0.0, step.x, step.y, step.x + step.y);
    let least = ML_LEAST_LEAD * probe.closeness_per_uv / grid.scale;
    let plane = probe.closeness + max(rise, vec4f(least)) + 2e-6 * abs(probe.closeness);
    let across = vec2f(1.0 - along.x, along.x);
    let weights = vec4f(across * (1.0 - along.y), across * along.y);
    return MlComparison(taps.closeness - plane, taps.closeness, select(vec4f(), weights, taps.found));
}

fn ml_hard_visibility(probe: MlProbe, level: u32) -> f32 {
    let taps = ml_compare(probe, level, vec2f());
    return dot(taps.weights, vec4f(taps.lead <= vec4f()));
}

// Takes a point of the unit disc that faces the receiver to a step in uv.
fn ml_uv_from_disc(probe: MlProbe) -> mat2x2f {
    if probe.sun {
        return mat2x2f(1.0, 0.0, 0.0, 1.0);
    }
    let stretch = 1.0 / (1.0 + sqrt(1.0 + dot(probe.uv, probe.uv)));
    return mat2x2f(vec2f(1.0, 0.0) + probe.uv * probe.uv.x * stretch, vec2f(0.0, 1.0) + probe.uv * probe.uv.y * stretch);
}

// A ray to the rim of the light passes a blocker at `radius * (its closeness - the receiver's)` in uv.
// Taps farther out than that are not between the two, whatever their depth.
fn ml_blocks_from(taps: MlComparison, probe: MlProbe, radius: f32, distance: f32) -> vec4f {
    return vec4f((taps.lead > vec4f()) & (radius * (taps.closeness - probe.closeness) >= vec4f(distance)));
}

// The mean lead in closeness of the blockers around a receiver, or zero if there are none.
fn ml_blocker_lead(probe: MlProbe, level: u32, octaves: u32, radius: f32) -> f32 {
    let uv_from_disc = ml_uv_from_disc(probe);
    let texel = 1.0 / ml_grid(probe.sun, level).scale;
    var sum = vec2f();
    for (var tap = 0u; tap <= octaves * ML_SEARCH_TAPS; tap++) {
        let octave = (max(tap, 1u) - 1u) / ML_SEARCH_TAPS;
        let spiral = ML_SOFT_TEXELS * texel * exp2(f32(tap) / f32(ML_SEARCH_TAPS) - 1.0);
        let distance = select(spiral, 0.0, tap == 0u);
        let angle = f32(tap) * ML_GOLDEN_ANGLE;
        let taps = ml_compare(probe, level - min(octave, level), uv_from_disc * vec2f(cos(angle), sin(angle)) * distance);
        // The slack keeps a penumbra's outer part, where few taps land on the blocker.
        let slack = 0.4 * max(distance - ML_SOFT_TEXELS * texel, 0.0);
        let weights = taps.weights * ml_blocks_from(taps, probe, radius, slack);
        sum += vec2f(dot(weights, max(taps.closeness - probe.closeness, vec4f())), dot(weights, vec4f(1.0)));
    }
    return sum.x / max(sum.y, 1e-9);
}

fn ml_soft_visibility(probe: MlProbe, level: u32) -> f32 {
    let scale = ml_grid(probe.sun, level).scale;
    var radius = ml_lights[probe.light].radius;
    if !probe.sun {
        // A sphere's outline is wider than its radius, seen from close by.
        let sine = radius * probe.closeness * inverseSqrt(1.0 + dot(probe.uv, probe.uv));
        radius *= inverseSqrt(max(1.0 - sine * sine, 0.25));
    }
    let octaves = ml_soft_octaves(probe.light, probe.closeness, scale);
    let reach = ML_SOFT_TEXELS / scale;
    let penumbra = min(radius * ml_blocker_lead(probe, level, octaves, radius), reach * exp2(f32(octaves - 1u)));
    let octave = min(u32(ceil(log2(max(penumbra / reach, 1.0)))), min(octaves - 1u, level));
    let uv_from_disc = ml_uv_from_disc(probe);
    let count = select(ML_SOFT_TAPS, 1u, penumbra * scale < 0.25);
    var sum = vec2f();
    for (var tap = 0u; tap < count; tap++) {
        let distance = penumbra * sqrt((f32(tap) + 0.5) / f32(ML_SOFT_TAPS));
        let angle = f32(tap) * ML_GOLDEN_ANGLE;
        let taps = ml_compare(probe, level - octave, uv_from_disc * vec2f(cos(angle), sin(angle)) * distance);
        let slack = 0.25 * distance - exp2(f32(octave)) / scale;
        sum += vec2f(dot(taps.weights, 1.0 - ml_blocks_from(taps, probe, radius, slack)), dot(taps.weights, vec4f(1.0)));
    }
    return sum.x / max(sum.y, 1e-9);
}

fn ml_filtered_visibility(probe: MlProbe, level: u32) -> f32 {
    if ml_has(ml_lights[probe.light].flags, ML_SOFT) {
        return ml_soft_visibility(probe, level);
    }
    return ml_hard_visibility(probe, level);
}
