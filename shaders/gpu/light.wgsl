// The light buffer, and the light that each lamp sends to a point. Positions are relative to the
// camera, on the world's axes, so that they stay exact far from the origin.

// The light flags that a pipeline handles. The code for the others compiles away.
override ML_LIGHT_FEATURES: u32 = 0xffffu;

struct MlLight {
    position: vec3f,
    // Zero for no range.
    inverse_range_squared: f32,
    // Candela, or lux for a sun.
    intensity: vec3f,
    flags: u32,
    axis: vec3f,
    // One less the cosine, which keeps narrow cones exact.
    outer_versine: f32,
    right: vec3f,
    inverse_ramp_width: f32,
    classic_falloff: vec3f,
    // Metres, or the tangent of a sun's angular radius.
    radius: f32,
    cone_floor: f32,
    cone_falloff: f32,
    slide_scale: f32,
    // Changes whenever the light's depth cube would.
    shadow_version: u32,
    profile_layer: u32,
    slide_layer: u32,
}

@bind var<storage, read> ml_lights: array<MlLight>;

// No branch or loop in any of our shaders depends on uniforms alone. Mesa 22.3's software driver would
// compile the shader again at each use, and never free the copy. A resource's size is safe.
fn ml_light_slots() -> u32 {
    return min(ml_view.light_slots, arrayLength(&ml_lights));
}

fn ml_has(flags: u32, flag: u32) -> bool {
    return (flags & flag & ML_LIGHT_FEATURES) != 0u;
}

fn ml_is_sun(light: u32) -> bool {
    return ml_has(ml_lights[light].flags, ML_SUN);
}
