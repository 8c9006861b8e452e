// Pages: their keys, their grids and what they store.
//
// A page holds 32 by 32 samples around 31 by 31 cells. It shares its border with its neighbours, so
// the four taps of a cell are always in one page, also at the edge of a face.

const ML_PAGE_CELLS = ML_PAGE - 1u;
// 127,000 texels across a face, where 32-bit floats still place a vertex within a hundredth of one.
const ML_FINEST_CUBE_LEVEL = 12.0;
// A sun's texel is one metre at this level, and half as wide at each after it.
const ML_SUN_METRE_LEVEL = 24.0;
const ML_FINEST_SUN_LEVEL = 48.0;

struct MlPaged {
    sun_center: vec3f,
    frame: u32,
    table_entries: u32,
    slots: u32,
    // Where in ml_lookup the tiles' headers start, where their lists do, and where those end.
    tile_headers: u32,
    tile_lists: u32,
    lookup_end: u32,
    changed_boxes: u32,
    // Bit 0: any caster may have changed. Bit 1: the suns' centre moved.
    invalidated: u32,
    cells: u32,
    job_capacity: u32,
}

@bind var<uniform> ml_paged: MlPaged;

fn ml_sun_center() -> vec3f {
    return ml_paged.sun_center;
}

fn ml_grid(sun: bool, level: u32) -> MlGrid {
    let doubling = bitcast<f32>((127u + level) << 23u);
    return MlGrid(doubling * select(0.5 * f32(ML_PAGE_CELLS), 1.0 / 16777216.0, sun), select(1.0, 0.0, sun));
}

// Neither word of a key is ever zero, which marks an empty entry.
fn ml_page_key(light: u32, face: u32, level: u32, page: vec2i) -> vec2u {
    let place = vec2u(clamp(page + 32768, vec2i(1), vec2i(65535)));
    return vec2u(1u << 31u | face << 24u | level << 16u | light, place.x | place.y << 16u);
}

fn ml_page_of(cell: vec2i) -> vec2i {
    return vec2i(floor((vec2f(cell) + 0.5) / f32(ML_PAGE_CELLS)));
}

// Floats of either sign, as integers in the same order, for atomicMax.
fn ml_ordered_bits(value: f32) -> u32 {
    return bitcast<u32>(value) ^ (u32(bitcast<i32>(value) >> 31u) | 0x80000000u);
}

fn ml_from_ordered_bits(bits: vec4u) -> vec4f {
    return bitcast<vec4f>(bits ^ (vec4u(bitcast<vec4i>(~bits) >> vec4u(31u)) | vec4u(0x80000000u)));
}

// A page's reach is the depth of its farthest receiver, in the top 12 of its ordered bits. Rounding up
// by as much as an eighth keeps it valid while the camera sees a little more.
const ML_BELOW_REACH = 0xfffffu;

// The closeness of a texel that no caster covers.
const ML_NOTHING = -1e30;
