// Forward+ culling: one workgroup finds the lights that can reach one tile of the image.
//
// A tile keeps a bit for every light, so no list can overflow. Only the words that are not zero are
// stored, each with the first light that it stands for, and a zero word ends the list.

const LANES = 64u;
const WORDS = ML_MAX_LIGHTS / 32u;

@bind var<storage, read_write> ml_tile_masks: array<vec2u>;
// The least and the greatest depth drawn in each tile. The greatest is 0 if nothing was.
@bind var<storage, read_write> ml_tile_depths: array<vec2f>;

// Depth bits, which order as the depths do: the greatest, and the complement of the least.
var<workgroup> depth_bounds: array<atomic<u32>, 2>;
var<workgroup> masks: array<atomic<u32>, WORDS>;

// A capsule around the part of a tile's frustum between two depths.
struct Capsule {
    start: vec3f,
    along: vec3f,
    radius: f32,
}

fn capsule(tile: vec2u, near_depth: f32, far_depth: f32) -> Capsule {
    let center = (vec2f(tile) + 0.5) * f32(ML_TILE);
    let start = ml_unproject(center, near_depth).xyz;
    let end = ml_unproject(center, far_depth).xyz;
    let corner = ml_unproject(center + 0.55 * f32(ML_TILE), far_depth).xyz;
    return Capsule(start, end - start, distance(corner, end) + 1e-5 * length(end));
}

fn cone_reaches(light: u32, apex: vec3f, space: Capsule) -> bool {
    let offset = space.start + 0.5 * space.along - apex;
    let radius = space.radius + 0.5 * length(space.along);
    let axis = ml_lights[light].axis;
    let versine = ml_lights[light].outer_versine;
    let sine = sqrt(versine * (2.0 - versine));
    return (1.0 - versine) * length(cross(offset, axis)) - sine * dot(offset, axis) <= radius;
}

fn reaches(light: u32, space: Capsule) -> bool {
    let flags = ml_lights[light].flags;
    let position = ml_lights[light].position - ml_view.position;
    let offset = position - space.start;
    let nearest = space.along * saturate(dot(offset, space.along) / max(dot(space.along, space.along), 1e-30));
    let gap = max(distance(offset, nearest) - space.radius, 0.0);
    var reached = (flags & ML_SHINES) != 0u && gap * gap * ml_lights[light].inverse_range_squared < 1.0;
    if ml_has(flags, ML_SPOT) {
        reached = reached && cone_reaches(light, position, space);
    }
    return reached;
}

// The least and the greatest depth drawn in a tile.
fn tile_depths(tile: vec2u, lane: u32) -> vec2f {
    var bounds = vec2u();
    let corner = tile * ML_TILE + 2u * vec2u(lane % 8u, lane / 8u);
    for (var i = 0u; i < 4u * textureNumLayers(ml_receivers); i++) {
        let pixel = min(corner + vec2u(i & 1u, (i >> 1u) & 1u), ml_view.size - 1u);
        let bits = textureLoad(ml_receivers, pixel, i / 4u, 0).x;
        if bitcast<f32>(bits) != ml_view.far_depth {
            bounds = max(bounds, vec2u(bits, ~bits));
        }
    }
    atomicMax(&depth_bounds[0], bounds.x);
    atomicMax(&depth_bounds[1], bounds.y);
    workgroupBarrier();
    return bitcast<vec2f>(vec2u(~atomicLoad(&depth_bounds[1]), atomicLoad(&depth_bounds[0])));
}

fn store_list(list: u32, lane: u32, space: Capsule, occupied: bool) {
    for (var light = lane; light < select(0u, ml_light_slots(), occupied); light += LANES) {
        if reaches(light, space) {
            atomicOr(&masks[light / 32u], 1u << (light % 32u));
        }
    }
    workgroupBarrier();
    if lane == 0u {
        var entry = list * ml_view.tile_stride;
        for (var word = 0u; word * 32u < ml_light_slots(); word++) {
            let bits = atomicLoad(&masks[word]);
            ml_tile_masks[entry] = vec2u(bits, word * 32u);
            entry += u32(bits != 0u);
        }
        ml_tile_masks[entry] = vec2u();
    }
}

fn clear(lane: u32) {
    atomicStore(&depth_bounds[lane % 2u], 0u);
    for (var word = lane; word * 32u < ml_light_slots(); word += LANES) {
        atomicStore(&masks[word], 0u);
    }
    workgroupBarrier();
}

@compute @workgroup_size(LANES)
fn for_opaque(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
    clear(lane);
    let depths = tile_depths(tile.xy, lane);
    let ordered = select(depths, depths.yx, ml_view.far_depth == 0.0);
    let occupied = atomicLoad(&depth_bounds[1]) != 0u;
    if lane == 0u {
        ml_tile_depths[tile.y * ml_view.tiles.x + tile.x] = select(vec2f(1.0, 0.0), depths, occupied);
    }
    store_list(tile.y * ml_view.tiles.x + tile.x, lane, capsule(tile.xy, ordered.x, ordered.y), occupied);
}

// Blended surfaces leave no depth, so their lists span the boxes that hold them.
@compute @workgroup_size(LANES)
fn for_blended(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
    clear(lane);
    var space = capsule(tile.xy, 1.0 - ml_view.far_depth, 0.5);
    let direction = normalize(space.along);
    let spread = (space.radius - capsule(tile.xy, 0.5, 1.0 - ml_view.far_depth).radius) / length(space.along);
    var span = vec2f(3e38, 0.0);
    for (var i = 0u; i < ml_blended_box_count(); i++) {
        let center = ml_blended_boxes[i].center - space.start;
        let margin = space.radius + spread * (length(center) + length(ml_blended_boxes[i].half_size));
        let reach = (ml_blended_boxes[i].half_size + margin) / max(abs(direction), vec3f(1e-9));
        let middle = center / select(direction, vec3f(1e-9), abs(direction) < vec3f(1e-9));
        let enter = max(max(middle.x - reach.x, middle.y - reach.y), max(middle.z - reach.z, 0.0));
        let leave = min(min(middle.x + reach.x, middle.y + reach.y), middle.z + reach.z);
        if enter <= leave {
            span = vec2f(min(span.x, enter), max(span.y, leave));
        }
    }
    space = Capsule(space.start + direction * span.x, direction * (span.y - span.x), space.radius + spread * span.y);
    store_list(ml_view.blended_tiles + tile.y * ml_view.tiles.x + tile.x, lane, space, span.x <= span.y);
}
