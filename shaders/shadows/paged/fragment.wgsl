// The paged method, as a fragment shader sees it.

@bind var<storage, read> ml_lookup: array<u32>;

struct MlResolvedLights {
    light: u32,
    visibility: f32,
    next_block: u32,
    lane: u32,
    // The current block's lights, and the bytes of those not yet visited.
    lights: vec2u,
    bytes: u32,
}

struct MlUnresolvedLights {
    tile: MlTileLights,
    total_weight: f32,
}

fn ml_resolved_lights(fragment: ManylightFragment) -> MlResolvedLights {
    var lights = MlResolvedLights();
    if !fragment.blended {
        lights.next_block = ml_lookup[ml_tile_header(fragment.pixel, fragment.sample)];
        lights.lane = ML_BLOCK_HEAD + (fragment.pixel.y % 8u) * 8u + fragment.pixel.x % 8u;
    }
    return lights;
}

// Skips the lights that are wholly blocked at this pixel.
fn ml_next_resolved(walk: ptr<function, MlResolvedLights>) -> bool {
    if (*walk).bytes == 0u && (*walk).next_block > ML_UNRESOLVED {
        loop {
            let block = (*walk).next_block;
            (*walk).next_block = ml_lookup[block];
            (*walk).lights = vec2u(ml_lookup[block + 1u], ml_lookup[block + 2u]);
            let wholly_lit = (*walk).lights.y >> 28u;
            (*walk).bytes = 0xffffffffu >> ((32u - 8u * wholly_lit) & 31u);
            if wholly_lit == 0u {
                (*walk).bytes = ml_lookup[block + (*walk).lane];
            }
            if (*walk).bytes != 0u || (*walk).next_block == ML_LAST_BLOCK {
                break;
            }
        }
    }
    let bytes = (*walk).bytes;
    let shift = firstTrailingBit(bytes) & 24u;
    (*walk).visibility = f32((bytes >> shift) & 0xffu) / 255.0;
    (*walk).light = (select((*walk).lights.x, (*walk).lights.y, shift >= 16u) >> ((2u * shift) & 16u)) & (ML_MAX_LIGHTS - 1u);
    (*walk).bytes = bytes & (0xffffff00u << shift);
    return bytes != 0u;
}

fn ml_unresolved_lights(fragment: ManylightFragment) -> MlUnresolvedLights {
    var lights = MlUnresolvedLights();
    if fragment.blended {
        lights.tile = ml_tile_lights(fragment.pixel, true);
    } else if ml_lookup[ml_tile_header(fragment.pixel, fragment.sample)] == ML_UNRESOLVED {
        lights.tile = ml_tile_lights(fragment.pixel, false);
        lights.total_weight = ml_total_weight(lights.tile, ml_receiver_of(fragment));
    }
    return lights;
}

// A blended surface's pages were asked for by its box, at a level near its own. This finds the
// nearest level that is there, and that reaches it.
fn ml_blended_level(light: u32, receiver: MlReceiver) -> u32 {
    let point = ml_from_cube_center(light, receiver.position);
    let wanted = i32(ml_level_for_texel(ml_is_sun(light), point, receiver.footprint * ML_BLENDED_PIXELS));
    var level = 0u;
    for (var attempt = 0; attempt < 2 * i32(ML_FINEST_CUBE_LEVEL) + 2; attempt++) {
        level = u32(max(wanted + select(-attempt / 2, attempt / 2 + 1, attempt % 2 == 1), 0));
        let probe = ml_probe(light, receiver, level);
        let entry = ml_entry_under(probe, level);
        if entry != ML_NO_ENTRY && (ml_lookup[entry + 3u] | ML_BELOW_REACH) >= ml_ordered_bits(ml_depth_of(probe)) {
            break;
        }
    }
    return level;
}

fn ml_look_up(fragment: ManylightFragment, lights: MlUnresolvedLights, light: u32) -> f32 {
    let receiver = ml_receiver_of(fragment);
    if !fragment.blended {
        return f32(ml_visibility_byte(light, receiver, lights.total_weight)) / 255.0;
    }
    if !(ml_light_weight(light, receiver) > 0.0) {
        return 0.0;
    }
    return ml_visibility_at(light, receiver, f32(ml_blended_level(light, receiver)));
}

struct ManylightPage {
    // Tells pages apart. Zero if the fragment uses none.
    id: u32,
    // A bit for each reason that a page under the fragment was drawn in this frame.
    redraws: u32,
}

// The page of the strongest light at a fragment in the depth buffer, for debugging views.
fn manylight_page(fragment: ManylightFragment) -> ManylightPage {
    let receiver = ml_receiver(fragment.pixel, fragment.sample);
    var lights = ml_tile_lights(fragment.pixel, false);
    let total = ml_total_weight(lights, receiver);
    var page = ManylightPage();
    var strongest = 0.0;
    while ml_next_in_tile(&lights) {
        let weight = ml_light_weight(lights.light, receiver);
        let level = u32(ml_page_level(lights.light, receiver, weight / total));
        let entry = ml_entry_under(ml_probe(lights.light, receiver, level), level);
        if weight > 0.0 && entry != ML_NO_ENTRY {
            page.redraws |= ml_lookup[entry + 3u] & ML_BELOW_REACH;
            page.id = select(page.id, ml_hash(vec2u(ml_lookup[entry], ml_lookup[entry + 1u])) | 1u, weight > strongest);
            strongest = max(strongest, weight);
        }
    }
    return page;
}
