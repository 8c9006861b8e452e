// Reads the atlas.

@bind var<storage, read> ml_atlas: array<u32>;

fn ml_lookup_word(index: u32) -> u32 {
    return ml_lookup[index];
}

fn ml_taps(probe: MlProbe, level: u32, cell: vec2i) -> MlTaps {
    let page = ml_page_of(cell);
    let entry = ml_find_page(ml_page_key(probe.light, probe.face, level, page));
    let slot = select(ml_lookup[entry + 2u], 0u, entry == ML_NO_ENTRY);
    let within = vec2u(cell - page * i32(ML_PAGE_CELLS));
    let at = ((max(slot, 1u) - 1u) * ML_PAGE + within.y) * ML_PAGE + within.x;
    let bits = vec4u(ml_atlas[at], ml_atlas[at + 1u], ml_atlas[at + ML_PAGE], ml_atlas[at + ML_PAGE + 1u]);
    return MlTaps(ml_from_ordered_bits(bits), slot != 0u);
}

// The unblocked share of a light at a level, blended with the next level by its fraction.
fn ml_visibility_at(light: u32, receiver: MlReceiver, level: f32) -> f32 {
    var visibility = 0.0;
    var used = u32(level);
    loop {
        visibility += (1.0 - abs(f32(used) - level)) * ml_filtered_visibility(ml_probe(light, receiver, used), used);
        if !(f32(used) < level) {
            break;
        }
        used++;
    }
    return select(visibility, 1.0, ml_has(ml_lights[light].flags, ML_UNSHADOWED));
}

// The same for a receiver in the depth buffer, as a byte.
fn ml_visibility_byte(light: u32, receiver: MlReceiver, total_weight: f32) -> u32 {
    let weight = ml_light_weight(light, receiver);
    if !(weight > 0.0) {
        return 0u;
    }
    return u32(255.0 * saturate(ml_visibility_at(light, receiver, ml_page_level(light, receiver, weight / total_weight))) + 0.5);
}

fn ml_entry_under(probe: MlProbe, level: u32) -> u32 {
    let grid = ml_grid(probe.sun, level);
    let page = ml_page_of(vec2i(floor((probe.uv + grid.shift) * grid.scale)));
    return ml_find_page(ml_page_key(probe.light, probe.face, level, page));
}

// Resolved visibility is kept for tiles of 8 by 8 pixels, as a chain of blocks of up to four lights.
// Lights that are blocked in the whole tile are left out. A block is a link to the next, and two words
// of lights. If they reach the whole tile, the top four bits count them. If not, a word of four bytes
// follows for each pixel. A tile's header is a link too.
const ML_BLOCK_HEAD = 3u;
const ML_LAST_BLOCK = 0u;
// The header of a tile that found no room, and is looked up while shading.
const ML_UNRESOLVED = 1u;

fn ml_tile_header(pixel: vec2u, sample: u32) -> u32 {
    let tiles = (ml_view.size + 7u) / 8u;
    return ml_paged.tile_headers + (sample * tiles.y + pixel.y / 8u) * tiles.x + pixel.x / 8u;
}
