// Draws every stale page of every light in one dispatch. A workgroup walks the caster tree for its own
// page and draws it in its own memory, so there is no clear, no binning and no global atomic.
//
// A page with much in it would hold up the frame, so its remaining groups become jobs for a second
// dispatch, which merges them in. If the job list is full, the workgroup draws them itself.

@bind var<storage, read> caster_cells: array<Bounds>;
@bind var<storage, read> caster_groups: array<CasterGroup>;
@bind var<storage, read_write> ml_atlas: array<atomic<u32>>;

// Meshlets that a page draws before it hands out jobs. With the largest group after them, this stays
// below the 65,535 loop iterations at which Mesa's software driver ends an invocation.
const MESHLETS_BEFORE_JOBS = 48u;
const MASKED_MESHLET_COST = 8u;

var<workgroup> votes: array<atomic<u32>, 2>;
var<workgroup> tally: vec2u;
var<workgroup> task: vec2u;

// A bit for each lane that says yes.
fn ballot(yes: bool, lane: u32) -> vec2u {
    if yes {
        atomicOr(&votes[lane / 32u], 1u << (lane % 32u));
    }
    workgroupBarrier();
    if lane == 0u {
        tally = vec2u(atomicExchange(&votes[0], 0u), atomicExchange(&votes[1], 0u));
    }
    return workgroupUniformLoad(&tally);
}

fn lowest(bits: vec2u) -> u32 {
    return select(32u + firstTrailingBit(bits.y), firstTrailingBit(bits.x), bits.x != 0u);
}

fn without_lowest(bits: vec2u) -> vec2u {
    return bits & (bits - select(vec2u(0u, 1u), vec2u(1u, 0u), bits.x != 0u));
}

fn meshlet_floats(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(caster_triangles[at], caster_triangles[at + 1u], caster_triangles[at + 2u]));
}

// Returns what it cost, in meshlets.
fn draw_group(page: Page, index: u32, lane: u32) -> u32 {
    let group = caster_groups[index];
    let world_from_local = transpose(mat3x4f(group.world_from_local[0], group.world_from_local[1], group.world_from_local[2]));
    let turn = page.face_from_world * mat3x3f(world_from_local[0], world_from_local[1], world_from_local[2]);
    // The large numbers cancel first, which keeps vertices exact far from the origin.
    let face_from_local = mat4x3f(turn[0], turn[1], turn[2], page.face_from_world * (world_from_local[3] - page.center));
    let mine = group.first_meshlet + min(lane, group.meshlets - 1u) * MESHLET_WORDS;
    let seen = page_sees(page, face_from_local * vec4f(meshlet_floats(mine), 1.0), spread(turn, meshlet_floats(mine + 4u)));
    var cost = 1u;
    for (var left = ballot(seen && lane < group.meshlets, lane); any(left != vec2u()); left = without_lowest(left)) {
        draw_meshlet(page, face_from_local, group.positions, group.mask, group.first_meshlet + lowest(left) * MESHLET_WORDS, lane);
        cost += select(MASKED_MESHLET_COST, 1u, group.mask == NO_MASK);
    }
    return cost;
}

fn hand_out(slot: u32, group: u32) -> bool {
    let job = atomicAdd(&work.jobs, 1u);
    if job < ml_paged.job_capacity {
        work.lists[job_list() + 2u * job] = slot;
        work.lists[job_list() + 2u * job + 1u] = group;
    }
    return job < ml_paged.job_capacity;
}

fn draw_cell(page: Page, slot: u32, cell: u32, cost_before: u32, lane: u32) -> u32 {
    let mine = cell * LANES + lane;
    let seen = page_sees_world(page, caster_groups[mine].center, caster_groups[mine].half_size);
    var left = ballot(seen, lane);
    var cost = cost_before;
    var offered = false;
    while any(left != vec2u()) {
        if cost >= MESHLETS_BEFORE_JOBS && !offered {
            left = ballot(seen && lane >= lowest(left) && !hand_out(slot, mine), lane);
            offered = true;
        }
        if all(left == vec2u()) {
            break;
        }
        cost += draw_group(page, cell * LANES + lowest(left), lane);
        left = without_lowest(left);
    }
    return cost;
}

fn texel_index(lane: u32, row: u32) -> u32 {
    return (run_top(lane, row / 4u) + row % 4u) * ML_PAGE + lane % ML_PAGE;
}

fn clear_page(lane: u32) {
    for (var i = lane; i < ML_PAGE * ML_PAGE; i += LANES) {
        atomicStore(&texels[i], ml_ordered_bits(ML_NOTHING));
    }
    column = array(vec4f(ML_NOTHING), vec4f(ML_NOTHING), vec4f(ML_NOTHING), vec4f(ML_NOTHING));
    atomicStore(&votes[lane % 2u], 0u);
    atomicStore(&large_queued, 0u);
}

fn store_run(slot: u32, lane: u32, run: u32, closeness: vec4f, merge: bool) {
    for (var row = 0u; row < 4u; row++) {
        let index = texel_index(lane, 4u * run + row);
        let bits = max(atomicLoad(&texels[index]), ml_ordered_bits(closeness[row]));
        if !merge {
            atomicStore(&ml_atlas[slot * ML_PAGE * ML_PAGE + index], bits);
        } else if bits != ml_ordered_bits(ML_NOTHING) {
            atomicMax(&ml_atlas[slot * ML_PAGE * ML_PAGE + index], bits);
        }
    }
}

fn store_page(slot: u32, lane: u32, merge: bool) {
    store_run(slot, lane, 0u, column[0], merge);
    store_run(slot, lane, 1u, column[1], merge);
    store_run(slot, lane, 2u, column[2], merge);
    store_run(slot, lane, 3u, column[3], merge);
}

const NO_TASK = 0xffffffffu;

@compute @workgroup_size(LANES)
fn draw_pages(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = id.y * ML_DISPATCH_WIDTH + id.x;
    clear_page(lane);
    if lane == 0u {
        task.x = select(NO_TASK, work.lists[draw_list() + index], index < atomicLoad(&work.draws));
    }
    let slot = workgroupUniformLoad(&task).x;
    if slot == NO_TASK {
        return;
    }
    let page = page_of(slots[slot].key);
    var cost = 0u;
    for (var first = 0u; first < ml_paged.cells; first += LANES) {
        let cell = caster_cells[min(first + lane, ml_paged.cells - 1u)];
        let seen = first + lane < ml_paged.cells && page_sees_world(page, cell.center, cell.half_size);
        for (var left = ballot(seen, lane); any(left != vec2u()); left = without_lowest(left)) {
            cost = draw_cell(page, slot, first + lowest(left), cost, lane);
        }
    }
    store_page(slot, lane, false);
}

@compute @workgroup_size(LANES)
fn draw_jobs(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = id.y * ML_DISPATCH_WIDTH + id.x;
    clear_page(lane);
    if lane == 0u {
        let listed = vec2u(work.lists[job_list() + 2u * index], work.lists[job_list() + 2u * index + 1u]);
        task = select(vec2u(NO_TASK), listed, index < min(atomicLoad(&work.jobs), ml_paged.job_capacity));
    }
    let job = workgroupUniformLoad(&task);
    if job.x != NO_TASK && draw_group(page_of(slots[job.x].key), job.y, lane) > 1u {
        store_page(job.x, lane, true);
    }
}
