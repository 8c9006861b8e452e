// The counters and lists that one frame's kernels pass to each other.

const AGES = 4u;

struct WorkCounters {
    requests: u32,
    draws: u32,
    jobs: u32,
    crowded_pages: u32,
    visibility_words: u32,
    // In levels: each doubles the width of every texel.
    coarsening: f32,
    rounds: u32,
    slots_taken: u32,
    free_slots: array<u32, AGES>,
}

// WorkCounters as the kernels update it, and then the lists.
struct Work {
    requests: atomic<u32>,
    draws: atomic<u32>,
    jobs: atomic<u32>,
    crowded_pages: atomic<u32>,
    visibility_words: atomic<u32>,
    coarsening: f32,
    rounds: u32,
    slots_taken: atomic<u32>,
    free_slots: array<atomic<u32>, AGES>,
    lists: array<u32>,
}

@bind var<storage, read_write> work: Work;

// Requests are counted up to half the table's entries. Beyond that, only "too many" is known.
fn most_requests() -> u32 {
    return ml_paged.table_entries / 2u;
}

// Slots to draw.
fn draw_list() -> u32 {
    return 0u;
}

// Slots that no request kept: the empty ones, and then ever more recently used ones.
fn free_list(age: u32) -> u32 {
    return (1u + age) * ml_paged.slots;
}

// Entries of the page table.
fn request_list() -> u32 {
    return free_list(AGES);
}

// Slots whose jobs found no room. By then, the free lists have served.
fn crowded_list() -> u32 {
    return free_list(0u);
}

// Three words each: a slot, a cell, and a bit for each of its groups.
fn job_list() -> u32 {
    return request_list() + most_requests();
}
