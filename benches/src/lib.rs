//! What the benchmarks share: their sizes, and the scenes that they draw.

mod workload;

use std::time::Duration;

use criterion::Criterion;
pub use workload::{CYCLE_FRAMES, Motion, Workload};

/// Whether to keep to small cases: with `MANYLIGHT_QUICK` set, which suits a software adapter, and
/// under `cargo test`, which runs each case once.
pub fn is_quick() -> bool {
    std::env::var_os("MANYLIGHT_QUICK").is_some() || !std::env::args().any(|word| word == "--bench")
}

/// Criterion with few samples, since frames are slow and steady.
pub fn criterion() -> Criterion {
    let seconds = Duration::from_secs_f32(if is_quick() { 0.5 } else { 1.0 });
    Criterion::default()
        .sample_size(10)
        .warm_up_time(seconds / 4)
        .measurement_time(seconds)
        .configure_from_args()
}
