// Draws every stale page of every light in one dispatch. A workgroup walks the caster tree for its own
// page and draws it in its own memory, so there is no clear, no binning and no global atomic.
//
// A page with much in it would hold up the frame, so its remaining groups become jobs for a second
// dispatch, which merges them in. If the job list is full, that one draws the whole page.
//
// Loops here test at their end. Mesa's software driver runs all of a loop's body before it leaves, so
// a test at the start would cost it a turn.

@bind var<storage, read> caster_cells: array<Bounds>;
@bind var<storage, read> caster_groups: array<CasterGroup>;
@bind var<storage, read_write> ml_atlas: array<atomic<u32>>;

// Meshlets that a page draws before it hands out jobs. With the largest group after them, this stays
// below the 65,535 loop iterations at which Mesa's software driver ends an invocation.
const MESHLETS_BEFORE_JOBS = 128u;
// A simpler copy of a group serves if it strays by no more than this many texels.
const SIMPLIFIED_TEXELS = 0.33;

struct Task {
    slot: u32,
    first_cell: u32,
    end_cell: u32,
    // A bit for each group of a cell. Zero if there is nothing to do.
    groups: u32,
}

var<workgroup> task: Task;
var<workgroup> votes: atomic<u32>;
var<workgroup> tally: u32;
var<workgroup> job_found_no_room: atomic<u32>;
// The first meshlet, and the number, of the copy to draw of each group of a cell.
var<workgroup> chosen: array<vec2u, LANES>;

// A bit for each lane that says yes.
fn ballot(yes: bool, lane: u32) -> u32 {
    if yes {
        atomicOr(&votes, 1u << lane);
    }
    workgroupBarrier();
    if lane == 0u {
        tally = atomicExchange(&votes, 0u);
    }
    return workgroupUniformLoad(&tally);
}

fn has_bit(bits: u32, lane: u32) -> bool {
    return ((bits >> lane) & 1u) != 0u;
}

fn meshlet_floats(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(caster_triangles[at], caster_triangles[at + 1u], caster_triangles[at + 2u]));
}

// Returns the meshlets that it drew.
fn draw_group(page: Page, index: u32, lane: u32) -> u32 {
    let rows = caster_groups[index].world_from_local;
    let world_from_local = transpose(mat3x4f(rows[0], rows[1], rows[2]));
    let turn = page.face_from_world * mat3x3f(world_from_local[0], world_from_local[1], world_from_local[2]);
    // The large numbers cancel first, which keeps vertices exact far from the origin.
    let face_from_local = mat4x3f(turn[0], turn[1], turn[2], page.face_from_world * (world_from_local[3] - page.center));
    let positions = caster_groups[index].positions;
    let mask = mask_at(select(NO_MASK, caster_groups[index].mask, MASKS));
    let meshlets = chosen[index % LANES];
    var seen = false;
    if lane < meshlets.y {
        let mine = meshlets.x + lane * MESHLET_WORDS;
        seen = texel_in(page, face_from_local * vec4f(meshlet_floats(mine), 1.0), spread(turn, meshlet_floats(mine + 3u))) >= 0.0;
    }
    let all_seen = ballot(seen, lane);
    if all_seen != 0u {
        var left = all_seen;
        loop {
            draw_meshlet(page, face_from_local, positions, mask, meshlets.x + firstTrailingBit(left) * MESHLET_WORDS, lane);
            left &= left - 1u;
            if left == 0u {
                break;
            }
        }
    }
    return countOneBits(all_seen);
}

// The meshlets of a group's simplest copy that is true enough for texels this wide.
fn choose_copy(index: u32, texel: f32) -> vec2u {
    let packed = caster_groups[index].meshlets;
    let counts = (vec4u(packed) >> vec4u(0u, 6u, 12u, 18u)) & vec4u(63u);
    let serves = vec4u(caster_groups[index].errors < vec4f(SIMPLIFIED_TEXELS * texel));
    let copy = dot(serves, vec4u(1u));
    let simplified = caster_groups[index].first_simplified + dot(serves.yzw, counts.yzw) * MESHLET_WORDS;
    return vec2u(select(simplified, caster_groups[index].first_meshlet, copy == 0u), (packed >> (6u * copy)) & 63u);
}

fn hand_out(slot: u32, cell: u32, groups: u32) {
    let job = atomicAdd(&work.jobs, 1u);
    if job < ml_paged.job_capacity {
        work.lists[job_list() + 3u * job] = slot;
        work.lists[job_list() + 3u * job + 1u] = cell;
        work.lists[job_list() + 3u * job + 2u] = groups;
    } else if atomicExchange(&job_found_no_room, 1u) == 0u {
        work.lists[crowded_list() + atomicAdd(&work.crowded_pages, 1u)] = slot;
    }
}

// Takes and returns the page's cost so far, in meshlets.
fn draw_cell(page: Page, own: Task, cell: u32, cost_before: u32, lane: u32) -> u32 {
    let mine = cell * LANES + lane;
    let texel = texel_in_world(page, caster_groups[mine].center, caster_groups[mine].half_size);
    let seen = texel >= 0.0 && has_bit(own.groups, lane);
    var meshlets = vec2u();
    var deferred = false;
    if seen {
        meshlets = choose_copy(mine, texel);
        chosen[lane] = meshlets;
        deferred = !JOBS && (cost_before >= MESHLETS_BEFORE_JOBS || caster_groups[mine].mask != NO_MASK);
    }
    var left = ballot(seen && !deferred, lane);
    var cost = cost_before;
    if left != 0u {
        loop {
            cost += max(draw_group(page, cell * LANES + firstTrailingBit(left), lane), 1u);
            left &= left - 1u;
            if left == 0u || (!JOBS && cost >= MESHLETS_BEFORE_JOBS) {
                break;
            }
        }
    }
    if !JOBS {
        // Groups of one meshlet share a job.
        deferred = deferred || has_bit(left, lane);
        let tiny = ballot(deferred && meshlets.y == 1u, lane);
        if deferred && (meshlets.y > 1u || lane == firstTrailingBit(tiny)) {
            hand_out(own.slot, cell, select(tiny, 1u << lane, meshlets.y > 1u));
        }
    }
    return cost;
}

fn draw_cells(own: Task, lane: u32) {
    let page = page_of(slots[own.slot]);
    var cost = 0u;
    var first = own.first_cell;
    loop {
        var left = ballot(first + lane < own.end_cell && page_sees(page, caster_cells[first + lane]), lane);
        if left != 0u {
            loop {
                cost = draw_cell(page, own, first + firstTrailingBit(left), cost, lane);
                left &= left - 1u;
                if left == 0u {
                    break;
                }
            }
        }
        first += LANES;
        if first >= own.end_cell {
            break;
        }
    }
}

fn task_at(index: u32) -> Task {
    if !JOBS {
        return Task(work.lists[draw_list() + index], 0u, ml_paged.cells, select(0u, ~0u, index < atomicLoad(&work.draws)));
    }
    let crowded = atomicLoad(&work.crowded_pages);
    if index < crowded {
        return Task(work.lists[crowded_list() + index], 0u, ml_paged.cells, ~0u);
    }
    let at = job_list() + 3u * (index - crowded);
    let listed = index - crowded < min(atomicLoad(&work.jobs), ml_paged.job_capacity);
    return Task(work.lists[at], work.lists[at + 1u], work.lists[at + 1u] + 1u, select(0u, work.lists[at + 2u], listed));
}

fn store_run(slot: u32, lane: u32, run: u32, closeness: vec4f) {
    for (var row = 0u; row < 4u; row++) {
        let index = (4u * run + row) * ML_PAGE + lane;
        let bits = atomicLoad(&texels[index]);
        if !JOBS {
            atomicStore(&ml_atlas[slot * ML_PAGE * ML_PAGE + index], max(bits, ml_ordered_bits(closeness[row])));
        } else if bits != 0u {
            atomicMax(&ml_atlas[slot * ML_PAGE * ML_PAGE + index], bits);
        }
    }
}

@compute @workgroup_size(LANES)
fn draw(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        task = task_at(id.y * ML_DISPATCH_WIDTH + id.x);
        atomicStore(&votes, 0u);
        atomicStore(&large_queued, 0u);
        atomicStore(&job_found_no_room, 0u);
    }
    let own = workgroupUniformLoad(&task);
    if own.groups == 0u {
        return;
    }
    for (var row = 0u; row < ML_PAGE; row++) {
        atomicStore(&texels[row * ML_PAGE + lane], 0u);
    }
    let empty = vec4f(ML_NOTHING);
    column = array(empty, empty, empty, empty, empty, empty, empty, empty);
    draw_cells(own, lane);
    store_run(own.slot, lane, 0u, column[0]);
    store_run(own.slot, lane, 1u, column[1]);
    store_run(own.slot, lane, 2u, column[2]);
    store_run(own.slot, lane, 3u, column[3]);
    store_run(own.slot, lane, 4u, column[4]);
    store_run(own.slot, lane, 5u, column[5]);
    store_run(own.slot, lane, 6u, column[6]);
    store_run(own.slot, lane, 7u, column[7]);
}
