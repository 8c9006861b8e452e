// Falloff, cones, lamp profiles and projected pictures.

const ML_PI = 3.14159265;

@bind var ml_profiles: texture_2d_array<f32>;
@bind var ml_slides: texture_2d_array<f32>;
@bind var ml_lamp_sampler: sampler;

struct MlArrival {
    // The unit vector to the light.
    toward: vec3f,
    // On a surface that faces the light, with nothing in the way.
    lux: vec3f,
}

fn ml_cone_share(light: u32, flags: u32, toward: vec3f) -> f32 {
    let chord = toward + ml_lights[light].axis;
    let inside = ml_lights[light].outer_versine - 0.5 * dot(chord, chord);
    let ramp = saturate(inside * ml_lights[light].inverse_ramp_width);
    if ml_has(flags, ML_CLASSIC_CONE) {
        let eased = pow(max(ramp, 1e-20), ml_lights[light].cone_falloff);
        return select(0.0, mix(ml_lights[light].cone_floor, 1.0, eased), inside > 0.0);
    }
    return ramp * ramp;
}

// The direction in which light leaves the lamp: along its right, its up, and its axis.
fn ml_leaving(light: u32, toward: vec3f) -> vec3f {
    let right = ml_lights[light].right;
    let axis = ml_lights[light].axis;
    return -toward * mat3x3f(right, cross(right, axis), axis);
}

fn ml_profile_share(light: u32, leaving: vec3f) -> f32 {
    let vertical = atan2(length(leaving.xy), leaving.z) / ML_PI;
    let horizontal = fract(atan2(leaving.y, leaving.x + 1e-20) / (2.0 * ML_PI));
    let size = vec2f(textureDimensions(ml_profiles));
    let uv = (vec2f(vertical, horizontal) * (size - 1.0) + 0.5) / size;
    return textureSampleLevel(ml_profiles, ml_lamp_sampler, uv, ml_lights[light].profile_layer, 0.0).r;
}

fn ml_slide_color(light: u32, leaving: vec3f) -> vec3f {
    let uv = 0.5 + vec2f(0.5, -0.5) * leaving.xy * ml_lights[light].slide_scale / max(leaving.z, 1e-6);
    return textureSampleLevel(ml_slides, ml_lamp_sampler, uv, ml_lights[light].slide_layer, 0.0).rgb;
}

fn ml_arrival(light: u32, position: vec3f) -> MlArrival {
    let flags = ml_lights[light].flags;
    let offset = (ml_lights[light].position - ml_view.position) - position;
    let distance_squared = max(dot(offset, offset), 1e-12);
    let inverse_distance = inverseSqrt(distance_squared);
    let reach = distance_squared * ml_lights[light].inverse_range_squared;
    var toward = offset * inverse_distance;
    var share = saturate(1.0 - reach * reach) * inverse_distance * inverse_distance;
    if ml_has(flags, ML_CLASSIC_FALLOFF) {
        let powers = vec3f(1.0, distance_squared * inverse_distance, distance_squared);
        share = select(0.0, 1.0 / dot(ml_lights[light].classic_falloff, powers), reach < 1.0);
    }
    if ml_has(flags, ML_SUN) {
        toward = -ml_lights[light].axis;
        share = 1.0;
    }
    if ml_has(flags, ML_SPOT) {
        share *= ml_cone_share(light, flags, toward);
    }
    if ml_has(flags, ML_PROFILE) {
        share *= ml_profile_share(light, ml_leaving(light, toward));
    }
    var lux = ml_lights[light].intensity * share;
    if ml_has(flags, ML_SLIDE) {
        lux *= ml_slide_color(light, ml_leaving(light, toward));
    }
    return MlArrival(toward, lux);
}

// The lux on a surface with this unit normal, with nothing in the way.
fn ml_open_lux(light: u32, position: vec3f, normal: vec3f) -> vec3f {
    let arrival = ml_arrival(light, position);
    return arrival.lux * max(dot(normal, arrival.toward), 0.0);
}

fn ml_luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}
