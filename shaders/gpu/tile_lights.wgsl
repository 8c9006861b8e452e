// Walks the lights of a forward+ tile, in the order of their slots.

@bind var<storage, read> ml_tile_masks: array<vec2u>;

struct MlTileLights {
    light: u32,
    entry: u32,
    // The lights not yet visited in the current word, and the light of its lowest bit.
    word: vec2u,
}

fn ml_tile_lights(pixel: vec2u, blended: bool) -> MlTileLights {
    let tile = min(pixel / ML_TILE, ml_view.tiles - 1u);
    let entry = (select(0u, ml_view.blended_tiles, blended) + tile.y * ml_view.tiles.x + tile.x) * ml_view.tile_stride;
    return MlTileLights(0u, entry, ml_tile_masks[entry]);
}

// The hottest loops ask this at their end. Mesa's software driver runs all of a loop's body before it
// leaves, so a test at the start would cost it a turn.
fn ml_is_last(lights: MlTileLights) -> bool {
    return lights.word.x == 0u;
}

fn ml_next_in_tile(lights: ptr<function, MlTileLights>) -> bool {
    let bits = (*lights).word.x;
    (*lights).light = (*lights).word.y + firstTrailingBit(bits);
    (*lights).word.x = bits & (bits - 1u);
    if bits != 0u && (*lights).word.x == 0u {
        (*lights).entry++;
        (*lights).word = ml_tile_masks[(*lights).entry];
    }
    return bits != 0u;
}
