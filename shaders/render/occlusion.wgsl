// Leaves out of the main pass the instances that left nothing in the depth buffer. One can show only
// where the depths of its box meet those that a tile holds. A workgroup filters one draw.

const LANES = 256u;
// Covers the rounding of a surface that lies in a side of its box.
const DEPTH_SLACK = 1e-3;

struct TestedDraw {
    // An indexed indirect draw.
    indices: u32,
    instances: u32,
    first_index: u32,
    first_vertex: u32,
    first_instance: u32,
    // Its place in `listed` and in `shown`.
    first_listed: u32,
    // The mesh's own box.
    center: vec3f,
    half_size: vec3f,
}

@bind var<uniform> camera: Camera;
@bind var<storage, read> instances: array<Instance>;
@bind var<storage, read> ml_tile_depths: array<vec2f>;
@bind var<storage, read> listed: array<u32>;
@bind var<storage, read_write> draws: array<TestedDraw>;
@bind var<storage, read_write> shown: array<u32>;

// A bit for each instance of the draw.
var<workgroup> showing: atomic<u32>;

// Whether the instance may show in this lane's share of the tiles under it.
fn may_show(draw: TestedDraw, instance: u32, lane: u32) -> bool {
    let rows = instances[instance].world_from_local;
    let placed = transpose(mat3x4f(rows[0], rows[1], rows[2]));
    let clip_from_local = camera.clip_from_relative
        * mat4x4f(vec4f(placed[0], 0.0), vec4f(placed[1], 0.0), vec4f(placed[2], 0.0), vec4f(placed[3] - camera.position, 1.0));
    var low = vec3f(3e38);
    var high = vec3f(-3e38);
    for (var corner = 0u; corner < 8u; corner++) {
        let side = select(-draw.half_size, draw.half_size, (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u());
        let clip = clip_from_local * vec4f(draw.center + side, 1.0);
        if !(clip.w > 0.0) {
            return true;
        }
        let point = vec3f((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * vec2f(ml_view.size), clip.z / clip.w);
        low = min(low, point);
        high = max(high, point);
    }
    let last_tile = vec2f(ml_view.tiles - 1u);
    let first = vec2u(clamp((low.xy - 1.0) / f32(ML_TILE), vec2f(), last_tile));
    let size = vec2u(clamp((high.xy + 1.0) / f32(ML_TILE), vec2f(), last_tile)) - first + 1u;
    var meets = false;
    for (var i = lane; i < size.x * size.y && !meets; i += LANES) {
        let depths = ml_tile_depths[(first.y + i / size.x) * ml_view.tiles.x + first.x + i % size.x];
        meets = high.z >= depths.x * (1.0 - DEPTH_SLACK) && low.z <= depths.y * (1.0 + DEPTH_SLACK);
    }
    return meets;
}

@compute @workgroup_size(LANES)
fn filter_draw(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        atomicStore(&showing, 0u);
    }
    workgroupBarrier();
    let draw = draws[id.x];
    var mine = 0u;
    for (var i = 0u; i < draw.instances; i++) {
        mine |= u32(may_show(draw, listed[draw.first_listed + i], lane)) << i;
    }
    if mine != 0u {
        atomicOr(&showing, mine);
    }
    storageBarrier();
    workgroupBarrier();
    // Their order is kept, so that surfaces in one plane never take turns.
    let bits = atomicLoad(&showing);
    if lane < draw.instances && ((bits >> lane) & 1u) != 0u {
        shown[draw.first_listed + countOneBits(bits & ((1u << lane) - 1u))] = listed[draw.first_listed + lane];
    }
    if lane == 0u {
        draws[id.x].instances = countOneBits(bits);
    }
}
