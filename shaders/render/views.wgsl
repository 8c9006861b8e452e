// The views that measure, rather than depict.

fn lights_in_tile(fragment: ManylightFragment) -> f32 {
    var lights = ml_tile_lights(fragment.pixel, fragment.blended);
    var count = 0.0;
    while ml_next_in_tile(&lights) {
        count += 1.0;
    }
    return count;
}

fn page_color(fragment: ManylightFragment) -> vec3f {
    let page = manylight_page(fragment);
    if VIEW == VIEW_SHADOW_PAGES {
        return select(0.1 + 0.9 * unpack4x8unorm(page.id).yzw, vec3f(0.02), page.id == 0u);
    }
    let reasons = (vec3u(page.redraws) & vec3u(LIGHT_MOVED, CASTER_CHANGED, NEWLY_NEEDED)) != vec3u();
    return select(vec3f(0.12), vec3f(1.0), reasons);
}

// `normal` is the interpolated one, before any normal map.
fn measured_color(fragment: ManylightFragment, surface: ManylightSurface, normal: vec3f) -> vec3f {
    if VIEW == VIEW_LUX {
        let lux = manylight_illuminance(fragment, normal);
        return select(false_color(lux_on_scale(ml_luminance(lux))), lux, LINEAR_OUTPUT);
    } else if VIEW == VIEW_LIGHT_COUNT {
        let count = lights_in_tile(fragment);
        return select(false_color(count_on_scale(count)), vec3f(count), LINEAR_OUTPUT);
    } else if VIEW == VIEW_NORMALS {
        return select(from_srgb(0.5 + 0.5 * surface.normal), surface.normal, LINEAR_OUTPUT);
    } else if VIEW == VIEW_ALBEDO {
        return surface.base_color;
    } else if VIEW == VIEW_SHADOW {
        let open = ml_luminance(manylight_open_illuminance(fragment, normal));
        return vec3f(saturate(ml_luminance(manylight_illuminance(fragment, normal)) / max(open, 1e-30)));
    }
    return page_color(fragment) * (0.35 + 0.65 * abs(dot(normal, ml_toward_camera(fragment.position))));
}
