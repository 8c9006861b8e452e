// Forward+ shading: sums a fragment's lights, and adds ambient and rim light.

struct MlLighting {
    sky: vec3f,
    rim_power: f32,
    ground: vec3f,
    rim: vec3f,
}

@bind var<uniform> ml_lighting: MlLighting;

// False where a pipeline knows that there is no rim light.
override ML_RIM: bool = true;

fn ml_ambient_lux(normal: vec3f) -> vec3f {
    return mix(ml_lighting.ground, ml_lighting.sky, 0.5 + 0.5 * normal.y);
}

// The radiance of a surface under indirect light of this many lux, such as a light map's.
fn manylight_indirect(surface: ManylightSurface, lux: vec3f) -> vec3f {
    return surface.base_color * lux / ML_PI;
}

fn ml_radiance(sums: ManylightSums, point: MlShadingPoint, surface: ManylightSurface) -> vec3f {
    // In glTF's model, the 4% that a dielectric reflects is not diffused.
    let diffused = select(1.0, 0.96 * (1.0 - surface.metallic), surface.model == MANYLIGHT_PBR);
    let reflectance = mix(vec3f(0.04), surface.base_color, surface.metallic);
    var radiance = manylight_indirect(surface, sums.diffuse * diffused + ml_ambient_lux(surface.normal) * surface.occlusion)
        + reflectance * sums.specular + sums.grazing;
    if ML_RIM {
        radiance += ml_lighting.rim * pow(max(1.0 - point.view_cosine, 1e-6), ml_lighting.rim_power);
    }
    return radiance;
}

// The radiance that a fragment sends to the camera, in candela a square metre, in linear RGB.
fn manylight_shade(fragment: ManylightFragment, surface: ManylightSurface) -> vec3f {
    let point = ml_shading_point(fragment.position, surface);
    var sums = ManylightSums();
    var resolved = ml_resolved_lights(fragment);
    while ml_next_resolved(&resolved) {
        ml_add_light(&sums, point, resolved.light, resolved.visibility);
    }
    let rest = ml_unresolved_lights(fragment);
    var tile = rest.tile;
    while ml_next_in_tile(&tile) {
        ml_add_light(&sums, point, tile.light, ml_look_up(fragment, rest, tile.light));
    }
    if surface.model == MANYLIGHT_HALF_LAMBERT {
        // The constant half is unshadowed, so blocked lights count too.
        var lights = ml_tile_lights(fragment.pixel, fragment.blended);
        while ml_next_in_tile(&lights) {
            sums.diffuse += ml_arrival(lights.light, fragment.position).lux;
        }
        sums.diffuse *= 0.5;
    }
    return ml_radiance(sums, point, surface);
}

// A vertex may be off the screen, where there is no tile, so it visits every light in range.
fn ml_light_vertex(position: vec3f, surface: ManylightSurface) -> ManylightSums {
    let point = ml_shading_point(position, surface);
    var sums = ManylightSums();
    for (var light = 0u; light < ml_light_slots(); light++) {
        let offset = (ml_lights[light].position - ml_view.position) - position;
        if dot(offset, offset) * ml_lights[light].inverse_range_squared < 1.0 {
            ml_add_light(&sums, point, light, 1.0);
        }
    }
    return sums;
}

// Gouraud shading's first half, for a vertex shader. Interpolate `diffuse` and `specular`.
fn manylight_light_vertex(world_position: vec3f, surface: ManylightSurface) -> ManylightSums {
    return ml_light_vertex(world_position - ml_view.position, surface);
}

// The share of a fragment's direct light that is not blocked.
fn manylight_unblocked_share(fragment: ManylightFragment, normal: vec3f) -> vec3f {
    let open = manylight_open_illuminance(fragment, normal);
    return select(vec3f(1.0), saturate(manylight_illuminance(fragment, normal) / open), open > vec3f());
}

// Gouraud shading's second half: the interpolated sums, times the fragment's unblocked share.
fn manylight_shade_gouraud(fragment: ManylightFragment, surface: ManylightSurface, diffuse: vec3f, specular: vec3f) -> vec3f {
    let share = manylight_unblocked_share(fragment, surface.normal);
    return ml_radiance(ManylightSums(diffuse * share, specular * share, vec3f()), ml_shading_point(fragment.position, surface), surface);
}
