// What a host's fragment shader calls. Each shadow method supplies two walks over the lights that
// reach a fragment: those whose visibility is already resolved, and those that need a lookup.

// False where a pipeline knows that the depth buffer has one sample.
override ML_MULTISAMPLED: bool = true;

struct ManylightFragment {
    // Relative to the camera.
    position: vec3f,
    pixel: vec2u,
    // The sample that owns this surface in this pixel.
    sample: u32,
    blended: bool,
    // A blended surface is in no depth buffer, so it describes itself.
    blended_receiver: MlReceiver,
}

// How far a sample's depth is from a fragment's plane, and the sample's owner.
fn ml_sample_fit(pixel: vec2u, sample: u32, plane: vec3f) -> vec2u {
    let texel = textureLoad(ml_receivers, pixel, sample, 0).xy;
    let gap = abs(bitcast<f32>(texel.x) - dot(plane, vec3f(ml_sample_offset(sample), 1.0)));
    return vec2u(bitcast<u32>(gap), texel.y >> 30u);
}

fn ml_better_fit(a: vec2u, b: vec2u) -> vec2u {
    return select(a, b, b.x < a.x);
}

fn ml_fragment(frag_coord: vec4f, position: vec3f, blended: bool) -> ManylightFragment {
    let pixel = vec2u(frag_coord.xy);
    let plane = vec3f(dpdx(frag_coord.z), dpdy(frag_coord.z), frag_coord.z);
    let normal = ml_face_normal(position);
    let facing = faceForward(normal, -ml_toward_camera(position), normal);
    let own = MlReceiver(position, ml_view.pixel_size / frag_coord.w, facing, true);
    var sample = 0u;
    if ML_MULTISAMPLED && !blended && textureNumLayers(ml_receivers) > 1u {
        let upper = ml_better_fit(ml_sample_fit(pixel, 0u, plane), ml_sample_fit(pixel, 1u, plane));
        let lower = ml_better_fit(ml_sample_fit(pixel, 2u, plane), ml_sample_fit(pixel, 3u, plane));
        sample = ml_better_fit(upper, lower).y;
    }
    return ManylightFragment(position, pixel, sample, blended, own);
}

fn ml_receiver_of(fragment: ManylightFragment) -> MlReceiver {
    if fragment.blended {
        return fragment.blended_receiver;
    }
    return ml_receiver(fragment.pixel, fragment.sample);
}

// A fragment of a surface that is in the depth buffer. Call this in uniform control flow.
fn manylight_fragment(frag_coord: vec4f, world_position: vec3f) -> ManylightFragment {
    return ml_fragment(frag_coord, world_position - ml_view.position, false);
}

// A fragment of a blended surface, whose bounds the view was given.
fn manylight_blended_fragment(frag_coord: vec4f, world_position: vec3f) -> ManylightFragment {
    return ml_fragment(frag_coord, world_position - ml_view.position, true);
}

// The lux in red, green and blue that all lights give a fragment with this unit normal, after shadows.
fn manylight_illuminance(fragment: ManylightFragment, normal: vec3f) -> vec3f {
    var lux = vec3f();
    var resolved = ml_resolved_lights(fragment);
    while ml_next_resolved(&resolved) {
        lux += resolved.visibility * ml_open_lux(resolved.light, fragment.position, normal);
    }
    let rest = ml_unresolved_lights(fragment);
    var tile = rest.tile;
    while ml_next_in_tile(&tile) {
        lux += ml_look_up(fragment, rest, tile.light) * ml_open_lux(tile.light, fragment.position, normal);
    }
    return lux;
}

// The same with nothing in the way.
fn manylight_open_illuminance(fragment: ManylightFragment, normal: vec3f) -> vec3f {
    var lux = vec3f();
    var lights = ml_tile_lights(fragment.pixel, fragment.blended);
    while ml_next_in_tile(&lights) {
        lux += ml_open_lux(lights.light, fragment.position, normal);
    }
    return lux;
}

// The share of one light that is not blocked, from 0 to 1, for hosts with a light loop of their own.
// `light` is its handle's index. Where the light does not reach, the result means nothing.
fn manylight_shadow(fragment: ManylightFragment, light: u32) -> f32 {
    var resolved = ml_resolved_lights(fragment);
    while ml_next_resolved(&resolved) {
        if resolved.light == light {
            return resolved.visibility;
        }
    }
    let rest = ml_unresolved_lights(fragment);
    if rest.tile.word.x == 0u {
        return 0.0;
    }
    return ml_look_up(fragment, rest, light);
}
