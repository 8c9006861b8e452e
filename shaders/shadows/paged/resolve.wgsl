// Works out each light's visibility at each pixel, so that shading skips the lights that are blocked
// and reads one byte for the others.

@bind var<storage, read_write> ml_lookup: array<u32>;

// The lights of the forward+ tile that can light some pixel here, word for word.
var<workgroup> wanted: array<atomic<u32>, ML_MAX_LIGHTS / 32u>;
var<workgroup> wanted_count: atomic<u32>;
var<workgroup> list_start: u32;

// Adds up the lights' weights exactly as ml_total_weight does, and notes which ones count.
fn note_wanted_lights(tile: MlTileLights, receiver: MlReceiver) -> f32 {
    var total = 0.0;
    for (var entry = tile.entry; ml_tile_masks[entry].x != 0u; entry++) {
        let word = ml_tile_masks[entry];
        var mine = 0u;
        for (var bits = word.x; bits != 0u; bits &= bits - 1u) {
            let weight = ml_light_weight(word.y + firstTrailingBit(bits), receiver);
            total += weight;
            mine |= select(0u, bits & ~(bits - 1u), weight > 0.0);
        }
        let before = atomicOr(&wanted[entry - tile.entry], mine);
        if (mine & ~before) != 0u {
            atomicAdd(&wanted_count, countOneBits(mine & ~before));
        }
    }
    return total;
}

fn reserve_list(header: u32) -> u32 {
    let blocks = (atomicLoad(&wanted_count) + 3u) / 4u;
    let room = (ml_paged.lookup_end - ml_paged.tile_lists) / ML_BLOCK_WORDS;
    let first = atomicAdd(&work.visibility_blocks, blocks);
    let fits = blocks == 0u || first + blocks <= room;
    let start = select(ML_UNRESOLVED, ml_paged.tile_lists + min(first, room) * ML_BLOCK_WORDS, fits);
    ml_lookup[header] = start;
    ml_lookup[header + 1u] = select(0u, blocks, fits);
    return start;
}

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    atomicStore(&wanted[lane], 0u);
    atomicStore(&wanted[lane + 64u], 0u);
    atomicStore(&wanted_count, 0u);
    workgroupBarrier();
    let receiver = ml_receiver(id.xy, id.z);
    let tile = ml_tile_lights(id.xy, false);
    var total = 0.0;
    if receiver.needs_light {
        total = note_wanted_lights(tile, receiver);
    }
    workgroupBarrier();
    if lane == 0u {
        list_start = reserve_list(ml_tile_header(id.xy, id.z));
    }
    var block = workgroupUniformLoad(&list_start);
    let count = select(atomicLoad(&wanted_count), 0u, block == ML_UNRESOLVED);
    var word = 0u;
    var bits = atomicLoad(&wanted[0]);
    var lights = vec2u();
    var bytes = 0u;
    for (var listed = 0u; listed < count; listed++) {
        while bits == 0u {
            word++;
            bits = atomicLoad(&wanted[word]);
        }
        let light = ml_tile_masks[tile.entry + word].y + firstTrailingBit(bits);
        bits &= bits - 1u;
        let place = listed % 4u;
        lights |= select(vec2u(light, 0u), vec2u(0u, light), place >= 2u) << vec2u(16u * (place % 2u));
        if receiver.needs_light {
            bytes |= ml_visibility_byte(light, receiver, total) << (8u * place);
        }
        if place == 3u || listed + 1u == count {
            if lane < 2u {
                ml_lookup[block + lane] = select(lights.x, lights.y, lane == 1u);
            }
            ml_lookup[block + 2u + lane] = bytes;
            block += ML_BLOCK_WORDS;
            lights = vec2u();
            bytes = 0u;
        }
    }
}
