// Enters the pages that visible surfaces need in this frame's page table.

@bind var<storage, read_write> ml_lookup: array<atomic<u32>>;

// A coarsening so large that every light is down to one page a face.
const COARSEST = 64.0;

fn ml_lookup_word(index: u32) -> u32 {
    return atomicLoad(&ml_lookup[index]);
}

// Each word of a key is claimed on its own. Whoever matches the first competes for the second, and
// the loser moves on, so an entry always ends up with one requester's whole key.
fn entry_for(key: vec2u) -> u32 {
    let hash = ml_hash(key);
    var probe = 0u;
    while probe < ML_MOST_PROBES {
        let entry = ml_entry_at(hash + probe);
        let held = vec2u(ml_lookup_word(entry), ml_lookup_word(entry + 1u));
        if all(held == key) {
            return entry;
        }
        if any((held != key) & (held != vec2u())) {
            probe++;
            continue;
        }
        if atomicLoad(&work.requests) >= most_requests() {
            return ML_NO_ENTRY;
        }
        let second = held.x != 0u;
        let claim = atomicCompareExchangeWeak(&ml_lookup[entry + u32(second)], 0u, select(key.x, key.y, second));
        if second && claim.exchanged {
            let index = atomicAdd(&work.requests, 1u);
            if index < most_requests() {
                work.lists[request_list() + index] = entry;
            }
            return entry;
        }
    }
    atomicMax(&work.requests, most_requests());
    return ML_NO_ENTRY;
}

// `depth` is the receiver's, along the face's axis. Nothing behind the last receiver need be drawn.
fn request(key: vec2u, depth: f32) {
    let entry = entry_for(key);
    // The margin undoes its lift, so that a picture of the page shows the receiver too.
    let reach = ml_ordered_bits(depth + 0.01 * abs(depth)) | ML_BELOW_REACH;
    if entry != ML_NO_ENTRY && reach > ml_lookup_word(entry + 3u) {
        atomicMax(&ml_lookup[entry + 3u], reach);
    }
}

// Asks for the pages under a rectangle of uv, with a margin in texels.
fn request_area(light: u32, face: u32, level: u32, low: vec2f, high: vec2f, margin: f32, depth: f32) {
    let sun = ml_is_sun(light);
    let grid = ml_grid(sun, level);
    var first = vec2i(floor(((low + grid.shift) * grid.scale - margin) / f32(ML_PAGE_CELLS)));
    var last = vec2i(floor(((high + grid.shift) * grid.scale + margin) / f32(ML_PAGE_CELLS)));
    // Only soft shadows look past the edge of a face, and not when memory is at its shortest.
    if !sun && (!ml_has(ml_lights[light].flags, ML_SOFT) || work.coarsening >= COARSEST) {
        first = max(first, vec2i());
        last = min(last, vec2i((1 << level) - 1));
    }
    var page = first;
    if all(first <= last) {
        loop {
            request(ml_page_key(light, face, level, page), depth);
            if all(page == last) {
                break;
            }
            page = select(page + vec2i(1, 0), vec2i(first.x, page.y + 1), page.x == last.x);
        }
    }
}

// The same for all that the light's filter can read there, for receivers between two depths.
fn request_filtered(light: u32, face: u32, level: u32, area: vec4f, margin: f32, depths: vec2f) {
    var octaves = 1u;
    var reach = margin;
    if ml_has(ml_lights[light].flags, ML_SOFT) {
        octaves = min(ml_soft_octaves(light, 1.001 / depths.x, ml_grid(ml_is_sun(light), level).scale), level + 1u);
        // A disc stretches by the square root of three at a face's corner.
        reach += ML_SOFT_TEXELS * 1.75;
    }
    loop {
        octaves--;
        request_area(light, face, level - octaves, area.xy, area.zw, reach, depths.y);
        if octaves == 0u {
            break;
        }
    }
}

fn request_for_receiver(light: u32, receiver: MlReceiver, level: f32) {
    var used = u32(level);
    loop {
        let probe = ml_probe(light, receiver, used);
        // The margin covers rounding that differs between this kernel and those that read.
        request_filtered(light, probe.face, used, probe.uv.xyxy, 0.05, vec2f(ml_depth_of(probe)));
        if !(f32(used) < level) {
            break;
        }
        used++;
    }
}

@compute @workgroup_size(8, 8)
fn for_pixels(@builtin(global_invocation_id) id: vec3u) {
    let receiver = ml_receiver(id.xy, id.z);
    if !receiver.needs_light {
        return;
    }
    var lights = ml_tile_lights(id.xy, false);
    let total = ml_total_weight(lights, receiver);
    loop {
        // A loop of its own, so that neighbours meet again at the costly part.
        var weight = 0.0;
        loop {
            if ml_next_in_tile(&lights) && !ml_has(ml_lights[lights.light].flags, ML_UNSHADOWED) {
                weight = ml_light_weight(lights.light, receiver);
            }
            if weight > 0.0 || ml_is_last(lights) {
                break;
            }
        }
        if weight > 0.0 {
            request_for_receiver(lights.light, receiver, ml_page_level(lights.light, receiver, weight / total));
        }
        if ml_is_last(lights) {
            break;
        }
    }
}

// A box may span this many pages of a face along each side before it takes a coarser level.
const MOST_PAGES_ACROSS = 12.0;

fn request_box(light: u32, face: u32, center: vec3f, half_size: vec3f, footprint: f32) {
    let sun = ml_is_sun(light);
    let middle = ml_to_face(light, face, center);
    let size = abs(ml_to_face(light, face, vec3f(half_size.x, 0.0, 0.0)))
        + abs(ml_to_face(light, face, vec3f(0.0, half_size.y, 0.0)))
        + abs(ml_to_face(light, face, vec3f(0.0, 0.0, half_size.z)));
    let far = select(middle.z + size.z, 1.0, sun);
    if far <= 0.0 {
        return;
    }
    let near = select(max(middle.z - size.z, 1e-4 * far), 1.0, sun);
    let sides = vec4f(middle.xy - size.xy, middle.xy + size.xy);
    var area = vec4f(min(sides.xy / near, sides.xy / far), max(sides.zw / near, sides.zw / far));
    if !sun {
        area = vec4f(max(area.xy, vec2f(-1.1)), min(area.zw, vec2f(1.1)));
    }
    if any(area.xy > area.zw) {
        return;
    }
    let pages = max(area.z - area.x, area.w - area.y) * ml_grid(sun, 0u).scale / f32(ML_PAGE_CELLS);
    let wanted = ml_level_for_texel(sun, abs(middle) + 0.5 * size, footprint * ML_BLENDED_PIXELS);
    let level = u32(max(min(wanted, log2(MOST_PAGES_ACROSS / max(pages, 1e-30))), 0.0));
    // The margin covers the receiver's lift along its normal.
    request_filtered(light, face, level, area, 1.5, vec2f(near, middle.z + size.z));
}

@compute @workgroup_size(64)
fn for_blended_boxes(@builtin(global_invocation_id) id: vec3u) {
    let light = id.y;
    let flags = ml_lights[light].flags;
    if id.x >= ml_view.blended_boxes || (flags & (ML_SHINES | ML_UNSHADOWED)) != ML_SHINES {
        return;
    }
    let space = ml_blended_boxes[id.x];
    let center = ml_from_cube_center(light, space.center);
    let gap = max(abs(center) - space.half_size, vec3f());
    if dot(gap, gap) * ml_lights[light].inverse_range_squared < 1.0 && (id.z == 0u || !ml_is_sun(light)) {
        request_box(light, id.z, center, space.half_size, space.footprint);
    }
}
