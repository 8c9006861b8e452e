// What each slot of the atlas holds, and the space that its page looks at.

struct Slot {
    // Zero if it is empty.
    key: vec2u,
    shadow_version: u32,
    // The depth to which its casters are drawn, as ordered bits. The lowest 20 are the frame that
    // last used it.
    reach_and_use: u32,
}

@bind var<storage, read_write> slots: array<Slot>;

// Casters count as touching a sample from this many texels away, which closes rounding cracks.
const DILATION = 1.0 / 64.0;

struct Page {
    sun: bool,
    face_from_world: mat3x3f,
    center: vec3f,
    inverse_range_squared: f32,
    // The uv of its first sample, and its samples for each unit of uv.
    corner: vec2f,
    scale: f32,
    // What lies deeper along the face's axis can shadow none of its receivers.
    reach: f32,
}

fn light_of(key: vec2u) -> u32 {
    return key.x & 0xffffu;
}

fn page_of(slot: Slot) -> Page {
    let key = slot.key;
    let light = light_of(key);
    let face = (key.x >> 24u) & 7u;
    let sun = ml_is_sun(light);
    let grid = ml_grid(sun, (key.x >> 16u) & 0xffu);
    let first = (vec2f(vec2u(key.y & 0xffffu, key.y >> 16u)) - 32768.0) * f32(ML_PAGE_CELLS);
    let face_from_world = mat3x3f(
        ml_to_face(light, face, vec3f(1.0, 0.0, 0.0)),
        ml_to_face(light, face, vec3f(0.0, 1.0, 0.0)),
        ml_to_face(light, face, vec3f(0.0, 0.0, 1.0)),
    );
    let corner = (first - grid.shift * grid.scale) / grid.scale;
    let reach = ml_from_ordered_bits(vec4u(slot.reach_and_use | ML_BELOW_REACH)).x;
    return Page(sun, face_from_world, ml_cube_center(light), ml_lights[light].inverse_range_squared, corner, grid.scale, reach);
}

fn spread(turn: mat3x3f, half_size: vec3f) -> vec3f {
    return mat3x3f(abs(turn[0]), abs(turn[1]), abs(turn[2])) * half_size;
}

// The metres across the page's smallest texel in a box on the face's axes, or -1 if the box cannot
// show in the page. The test is exact: each side of the page's frustum bounds the depths at which the
// two overlap, and some depth must be left.
fn texel_in(page: Page, center: vec3f, half_size: vec3f) -> f32 {
    let low = center - half_size;
    let high = center + half_size;
    let margin = 4.0 * DILATION;
    let slopes = vec4f(page.corner + (f32(ML_PAGE_CELLS) + margin) / page.scale, margin / page.scale - page.corner);
    let needs = vec4f(low.xy, -high.xy);
    if page.sun {
        return select(-1.0, 1.0 / page.scale, all(slopes >= needs) && low.z <= page.reach);
    }
    let depths = needs / select(slopes, vec4f(1e-12), slopes == vec4f());
    let nearest = select(vec4f(), depths, slopes >= vec4f());
    let farthest = select(depths, vec4f(high.z), slopes >= vec4f());
    let enter = max(max(max(nearest.x, nearest.y), max(nearest.z, nearest.w)), max(low.z, 0.0));
    let leave = min(min(min(farthest.x, farthest.y), min(farthest.z, farthest.w)), min(high.z, page.reach));
    let gap = max(abs(center) - half_size, vec3f());
    return select(-1.0, enter / page.scale, enter <= leave * 1.00001 && dot(gap, gap) * page.inverse_range_squared < 1.1);
}

fn texel_in_world(page: Page, center: vec3f, half_size: vec3f) -> f32 {
    let texel = texel_in(page, page.face_from_world * (center - page.center), spread(page.face_from_world, half_size));
    return select(-1.0, texel, half_size.x >= 0.0);
}

fn page_sees(page: Page, bounds: Bounds) -> bool {
    return texel_in_world(page, bounds.center, bounds.half_size) >= 0.0;
}
