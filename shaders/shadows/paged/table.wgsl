// The page table: a hash table that each frame fills afresh with the pages that it needs. A page that
// is merely still in the atlas is not in it, so no frame can depend on the frames before.

// The words of ml_lookup before the page table. The first holds the coarsening, in levels.
const ML_LOOKUP_HEADER = 4u;
// An entry of the page table is its key, its slot plus one, and the reach that this frame needs. Below
// the reach is why it was drawn in this frame.
const ML_ENTRY_WORDS = 4u;
const ML_NO_ENTRY = 0u;
// The table is at most half full, so no real run of entries comes near this length.
const ML_MOST_PROBES = 128u;

fn ml_hash(key: vec2u) -> u32 {
    var hash = key.x * 0x9e3779b1u + key.y * 0x85ebca6bu;
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    return hash ^ (hash >> 13u);
}

fn ml_entry_at(index: u32) -> u32 {
    return ML_LOOKUP_HEADER + ML_ENTRY_WORDS * (index & (ml_paged.table_entries - 1u));
}

// The entry of a page that this frame asked for.
fn ml_find_page(key: vec2u) -> u32 {
    let hash = ml_hash(key);
    var found = ML_NO_ENTRY;
    for (var probe = 0u; probe < ML_MOST_PROBES; probe++) {
        let entry = ml_entry_at(hash + probe);
        let held = vec2u(ml_lookup_word(entry), ml_lookup_word(entry + 1u));
        found = select(ML_NO_ENTRY, entry, all(held == key));
        if found != ML_NO_ENTRY || held.x == 0u {
            break;
        }
    }
    return found;
}
