//! Turns the kernels' counters into statistics.

use manylight_shaders::constants::*;

use super::budget::Budget;
use crate::{AtlasStatistics, LightStatistics, RedrawReason, ShadowStatistics};

const PAGE_TEXELS: u64 = (ML_PAGE * ML_PAGE) as u64;

manylight_gpu::shader_struct! {
    pub(super) struct WorkCounters as "WorkCounters" {
        requests: u32,
        draws: u32,
        jobs: u32,
        crowded_pages: u32,
        visibility_words: u32,
        coarsening: f32,
        rounds: u32,
        slots_taken: u32,
        free_slots: [u32; 4],
    }
}

manylight_gpu::shader_struct! {
    pub(super) struct LightCounters as "LightCounters" {
        pages: u32,
        drawn: u32,
        reasons: u32,
    }
}

/// The room that a frame had for resolved visibility.
#[derive(Clone, Copy, Default)]
pub(super) struct VisibilityRoom {
    pub words: u32,
    pub bytes: u64,
}

/// `bytes` holds the work counters, and then each light's.
pub(super) fn statistics(bytes: &[u8], budget: &Budget, room: VisibilityRoom) -> ShadowStatistics {
    let (work, lights) = bytes.split_at(size_of::<WorkCounters>());
    let (work, lights): (&WorkCounters, &[LightCounters]) =
        (bytemuck::from_bytes(work), bytemuck::cast_slice(lights));
    let atlas = AtlasStatistics {
        pages_used: work.requests.min(budget.slots),
        page_capacity: budget.slots,
        texels_drawn: u64::from(work.draws) * PAGE_TEXELS,
        coarsening: if work.rounds == COARSENING_ROUNDS {
            f32::INFINITY
        } else {
            work.coarsening.exp2()
        },
        lights_without_shadow: lights.iter().filter(|light| light.reasons & NO_ROOM != 0).count()
            as u32,
        jobs: work.jobs.min(budget.jobs),
        jobs_without_room: work.jobs.saturating_sub(budget.jobs),
        visibility_overflowed: work.visibility_words > room.words,
        memory_bytes: budget.bytes(),
        visibility_bytes: room.bytes,
    };
    let reasons = [
        (LIGHT_MOVED, RedrawReason::LightMoved),
        (CASTER_CHANGED, RedrawReason::CasterChanged),
        (NEWLY_NEEDED, RedrawReason::NewlyNeeded),
    ];
    let light = |counters: &LightCounters| LightStatistics {
        pages: counters.pages,
        texels_drawn: u64::from(counters.drawn) * PAGE_TEXELS,
        reason: reasons
            .iter()
            .find(|(bit, _)| counters.reasons & bit != 0)
            .map(|(_, reason)| *reason),
    };
    ShadowStatistics { atlas, lights: lights.iter().map(light).collect() }
}
