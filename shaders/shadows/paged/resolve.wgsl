// Works out each light's visibility at each pixel, so that shading skips the lights that are blocked
// and reads at most one byte for the others.

@bind var<storage, read_write> ml_lookup: array<u32>;

// The lights of the forward+ tile that can light some pixel here, word for word.
var<workgroup> wanted: array<atomic<u32>, ML_MAX_LIGHTS / 32u>;
var<workgroup> wanted_count: atomic<u32>;
// SOME_LIGHT and SOME_SHADE for two lights in turn, so that one is cleared while the other is in use.
var<workgroup> votes: array<atomic<u32>, 2>;
// Where the newest block starts, or ML_UNRESOLVED once one has found no room.
var<workgroup> newest_block: u32;

const SOME_LIGHT = 1u;
const SOME_SHADE = 2u;

// Up to four lights that wait for a block.
struct Pending {
    lights: vec2u,
    count: u32,
    bytes: u32,
}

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

fn with_light(pending: Pending, light: u32, byte: u32) -> Pending {
    let placed = select(vec2u(light, 0u), vec2u(0u, light), pending.count >= 2u) << vec2u(16u * (pending.count % 2u));
    return Pending(pending.lights | placed, pending.count + 1u, pending.bytes | (byte << (8u * pending.count)));
}

// Adds a block to the tile's chain, whose last link is at `newest_block`. One lane does this.
fn append_block(lights: vec2u, words: u32) {
    if newest_block != ML_UNRESOLVED {
        let block = ml_paged.tile_lists + atomicAdd(&work.visibility_words, words);
        if block + words <= ml_paged.lookup_end {
            ml_lookup[newest_block] = block;
            ml_lookup[block + 1u] = lights.x;
            ml_lookup[block + 2u] = lights.y;
        }
        newest_block = select(ML_UNRESOLVED, block, block + words <= ml_paged.lookup_end);
    }
}

// What any lane says of a light.
fn tally(vote: u32, listed: u32, lane: u32) -> u32 {
    if (vote & ~atomicLoad(&votes[listed % 2u])) != 0u {
        atomicOr(&votes[listed % 2u], vote);
    }
    if lane == 0u {
        atomicStore(&votes[(listed + 1u) % 2u], 0u);
    }
    return workgroupUniformLoad(&votes[listed % 2u]);
}

// Lists `count` wanted lights, at least one.
fn list_lights(tile: MlTileLights, receiver: MlReceiver, total: f32, count: u32, lane: u32) {
    var word = 0u;
    var bits = atomicLoad(&wanted[0]);
    var lit = Pending();
    var shaded = Pending();
    var listed = 0u;
    loop {
        while bits == 0u {
            word++;
            bits = atomicLoad(&wanted[word]);
        }
        let light = ml_tile_masks[tile.entry + word].y + firstTrailingBit(bits);
        bits &= bits - 1u;
        var byte = 0u;
        var vote = 0u;
        if receiver.needs_light {
            byte = ml_visibility_byte(light, receiver, total);
            vote = select(0u, SOME_LIGHT, byte > 0u) | select(0u, SOME_SHADE, byte < 255u);
        }
        let verdict = tally(vote, listed, lane);
        listed++;
        if verdict == SOME_LIGHT {
            lit = with_light(lit, light, 0u);
        } else if verdict == (SOME_LIGHT | SOME_SHADE) {
            shaded = with_light(shaded, light, byte);
        }
        let full = select(4u, 1u, listed == count);
        if lit.count >= full {
            if lane == 0u {
                append_block(lit.lights | vec2u(0u, lit.count << 28u), ML_BLOCK_HEAD);
            }
            lit = Pending();
        }
        if shaded.count >= full {
            if lane == 0u {
                append_block(shaded.lights, ML_BLOCK_HEAD + 64u);
            }
            let block = workgroupUniformLoad(&newest_block);
            if block == ML_UNRESOLVED {
                break;
            }
            ml_lookup[block + ML_BLOCK_HEAD + lane] = shaded.bytes;
            shaded = Pending();
        }
        if listed == count {
            break;
        }
    }
}

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    atomicStore(&wanted[lane], 0u);
    atomicStore(&wanted[lane + 64u], 0u);
    if lane == 0u {
        atomicStore(&wanted_count, 0u);
        atomicStore(&votes[0], 0u);
        newest_block = ml_tile_header(id.xy, id.z);
    }
    workgroupBarrier();
    let receiver = ml_receiver(id.xy, id.z);
    let tile = ml_tile_lights(id.xy, false);
    var total = 0.0;
    if receiver.needs_light {
        total = note_wanted_lights(tile, receiver);
    }
    let count = workgroupUniformLoad(&wanted_count);
    if count > 0u {
        list_lights(tile, receiver, total, count, lane);
    }
    if lane == 0u {
        let resolved = newest_block != ML_UNRESOLVED;
        ml_lookup[select(ml_tile_header(id.xy, id.z), newest_block, resolved)] = select(ML_UNRESOLVED, ML_LAST_BLOCK, resolved);
    }
}
