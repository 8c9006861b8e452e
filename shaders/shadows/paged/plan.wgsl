// Sizes the next dispatches on the GPU, so that nothing waits for a read-back.

struct Dispatches {
    clear_table: vec4u,
    for_pixels: vec4u,
    for_blended_boxes: vec4u,
    draw: vec4u,
}

@bind var<storage, read_write> dispatches: Dispatches;

// If the requests do not fit in the atlas, coarsens every shadow by one factor and asks again. The
// step grows smoothly with the excess, so that a moving camera sees no jump.
@compute @workgroup_size(1)
fn plan_round() {
    let requests = min(atomicLoad(&work.requests), most_requests());
    let again = u32(requests > ml_paged.slots);
    dispatches.clear_table = again * vec4u(ml_paged.table_entries / 256u, 1u, 1u, 0u);
    dispatches.for_pixels = again * vec4u((ml_view.size + 7u) / 8u, ml_view.samples, 0u);
    dispatches.for_blended_boxes = again * vec4u((ml_view.blended_boxes + 63u) / 64u, ml_view.light_slots, 6u, 0u);
    if again == 1u {
        work.rounds++;
        // A level saves about half the pages, and ever fewer as lights near one page a face. The first
        // step is meant to be enough, because needing one more round is the only jump.
        let excess = log2(f32(requests) / f32(ml_paged.slots)) + 0.02 * f32(work.rounds);
        let step = excess * 1.15 * f32(work.rounds);
        work.coarsening = select(work.coarsening + step, COARSEST, work.rounds == COARSENING_ROUNDS);
        atomicStore(&ml_lookup[0], bitcast<u32>(work.coarsening));
        atomicStore(&work.requests, 0u);
    }
}

@compute @workgroup_size(256)
fn clear_table(@builtin(global_invocation_id) id: vec3u) {
    atomicStore(&ml_lookup[ml_entry_at(id.x)], 0u);
    atomicStore(&ml_lookup[ml_entry_at(id.x) + 1u], 0u);
    atomicStore(&ml_lookup[ml_entry_at(id.x) + 3u], 0u);
}

fn folded(workgroups: u32) -> vec4u {
    return vec4u(min(workgroups, ML_DISPATCH_WIDTH), (workgroups + ML_DISPATCH_WIDTH - 1u) / ML_DISPATCH_WIDTH, 1u, 0u);
}

@compute @workgroup_size(1)
fn plan_pages() {
    dispatches.draw = folded(atomicLoad(&work.draws));
}

@compute @workgroup_size(1)
fn plan_jobs() {
    dispatches.draw = folded(min(atomicLoad(&work.jobs), ml_paged.job_capacity) + atomicLoad(&work.crowded_pages));
}
