// Gives each requested page a slot: the one that it already has, or the one unused for longest.

struct LightCounters {
    pages: u32,
    drawn: u32,
    reasons: u32,
}

// LightCounters for each light.
@bind var<storage, read_write> light_counters: array<array<atomic<u32>, 3>>;
// Where casters came, went or moved since the last frame.
@bind var<storage, read> changed_boxes: array<Bounds>;

// Why a slot's page no longer shows the scene, or zero if it does.
fn staleness(slot: Slot) -> u32 {
    let light = light_of(slot.key);
    if slot.shadow_version != ml_lights[light].shadow_version {
        return LIGHT_MOVED;
    }
    let page = page_of(slot);
    if page.sun && (ml_paged.invalidated & 2u) != 0u {
        return NEWLY_NEEDED;
    }
    var changed = (ml_paged.invalidated & 1u) != 0u;
    // See ml_light_slots.
    for (var i = 0u; i < min(ml_paged.changed_boxes, arrayLength(&changed_boxes)) && !changed; i++) {
        changed = page_sees(page, changed_boxes[i]);
    }
    return select(0u, CASTER_CHANGED, changed);
}

// `drawn_to` is the reach of what the slot holds.
fn occupy(index: u32, key: vec2u, entry: u32, stale: u32, drawn_to: u32) {
    let light = light_of(key);
    let needed = ml_lookup_word(entry + 3u);
    let reason = select(stale, NEWLY_NEEDED, stale == 0u && needed > drawn_to);
    let reach = select(needed, drawn_to, reason == 0u);
    slots[index] = Slot(key, ml_lights[light].shadow_version, (reach & ~ML_BELOW_REACH) | (ml_paged.frame & ML_BELOW_REACH));
    atomicStore(&ml_lookup[entry + 2u], index + 1u);
    atomicStore(&ml_lookup[entry + 3u], (needed & ~ML_BELOW_REACH) | reason);
    atomicAdd(&light_counters[light][0], 1u);
    if reason != 0u {
        work.lists[draw_list() + atomicAdd(&work.draws, 1u)] = index;
        atomicAdd(&light_counters[light][1], 1u);
        atomicOr(&light_counters[light][2], reason);
    }
}

@compute @workgroup_size(64)
fn keep_pages(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= ml_paged.slots {
        return;
    }
    let slot = slots[id.x];
    var age = 0u;
    if slot.key.x != 0u {
        let reason = staleness(slot);
        let entry = ml_find_page(slot.key);
        if entry != ML_NO_ENTRY {
            occupy(id.x, slot.key, entry, reason, slot.reach_and_use | ML_BELOW_REACH);
            return;
        }
        if reason == 0u {
            let unused_frames = (ml_paged.frame - slot.reach_and_use) & ML_BELOW_REACH;
            age = 1u + u32(unused_frames < 256u) + u32(unused_frames < 16u);
        } else {
            slots[id.x].key = vec2u();
        }
    }
    work.lists[free_list(age) + atomicAdd(&work.free_slots[age], 1u)] = id.x;
}

@compute @workgroup_size(64)
fn place_new_pages(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= min(atomicLoad(&work.requests), most_requests()) {
        return;
    }
    let entry = work.lists[request_list() + id.x];
    if ml_lookup_word(entry + 2u) != 0u {
        return;
    }
    let key = vec2u(ml_lookup_word(entry), ml_lookup_word(entry + 1u));
    var turn = atomicAdd(&work.slots_taken, 1u);
    for (var age = 0u; age < AGES; age++) {
        let free = atomicLoad(&work.free_slots[age]);
        if turn < free {
            occupy(work.lists[free_list(age) + turn], key, entry, NEWLY_NEEDED, 0u);
            return;
        }
        turn -= free;
    }
    atomicOr(&light_counters[light_of(key)][2], NO_ROOM);
}
