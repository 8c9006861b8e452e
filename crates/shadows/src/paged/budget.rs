//! Divides a memory budget between the atlas, its page table and its work lists. This needs no GPU.

use manylight_gpu::{Error, MAX_LIGHTS, plumbing::Bounds};
use manylight_shaders::constants::ML_PAGE;

use super::counters::{LightCounters, WorkCounters};

pub(super) const PAGE_BYTES: u64 = (ML_PAGE * ML_PAGE * 4) as u64;
pub(super) const SLOT_BYTES: u64 = 16;
pub(super) const MOST_CHANGED_BOXES: usize = 256;
pub(super) const LIGHT_COUNTER_BYTES: u64 = MAX_LIGHTS as u64 * size_of::<LightCounters>() as u64;
pub(super) const DISPATCH_BYTES: u64 = 64;
/// Requests are counted up to half the table, so up to three times what fits, to judge the excess.
const ENTRIES_PER_SLOT: u64 = 6;
/// One page for each face, when all else has been given up.
const LEAST_PAGES_PER_LIGHT: u32 = 6;
/// Keeps every dispatch over slots or entries within 65,535 workgroups.
const MOST_SLOTS: u64 = 1 << 19;

/// The capacities of [`PagedShadows`](crate::PagedShadows). No value makes a shadow go missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PagedConfig {
    /// The most that the atlas, its page table and its work lists take, in MiB. A frame that needs
    /// more coarsens all its shadows alike. The atlas also stays within one storage binding.
    pub memory_mib: u32,
    /// The most pieces into which a frame splits its crowded pages. Beyond it, they are drawn again, whole,
    /// which is slower. The list never takes more than a 32nd of the memory.
    pub most_jobs: u32,
    /// Room for this many lights with a shadow's edge in the mean tile, at a byte a pixel each.
    /// Beyond it, the fragment shader looks shadows up itself, which is slower.
    pub resolved_lights: u32,
}

impl Default for PagedConfig {
    fn default() -> Self {
        Self { memory_mib: 256, most_jobs: 1 << 20, resolved_lights: 24 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    config: PagedConfig,
    largest_binding: u64,
    pub slots: u32,
    pub table_entries: u32,
    pub jobs: u32,
}

impl Budget {
    pub fn new(config: PagedConfig, largest_binding: u64) -> Self {
        let bytes = u64::from(config.memory_mib) << 20;
        let jobs = (bytes / 32 / 12).min(config.most_jobs.into()).min(1 << 22) as u32;
        let mut budget = Self { config, largest_binding, slots: 0, table_entries: 256, jobs };
        // The table's size is a power of two, so this sizes it for the most slots there could be.
        let most_slots = (bytes.min(largest_binding) / PAGE_BYTES).min(MOST_SLOTS);
        budget.table_entries = (most_slots * ENTRIES_PER_SLOT).next_power_of_two().max(256) as u32;
        let per_slot = Self { slots: 1, ..budget }.bytes() - budget.bytes();
        budget.slots = (bytes.saturating_sub(budget.bytes()) / per_slot).min(most_slots) as u32;
        budget
    }

    /// The words of the lookup buffer up to the end of the page table.
    pub fn table_words(&self) -> u32 {
        4 + 4 * self.table_entries
    }

    /// The counters, the draw list, four free lists, the requests, and the jobs.
    pub fn work_bytes(&self) -> u64 {
        size_of::<WorkCounters>() as u64
            + 4 * u64::from(5 * self.slots + self.table_entries / 2 + 3 * self.jobs)
    }

    pub fn bytes(&self) -> u64 {
        let fixed = LIGHT_COUNTER_BYTES
            + DISPATCH_BYTES
            + (MOST_CHANGED_BOXES * size_of::<Bounds>()) as u64;
        u64::from(self.slots) * (PAGE_BYTES + SLOT_BYTES)
            + 4 * u64::from(self.table_words())
            + self.work_bytes()
            + fixed
    }

    /// Refuses more lights than could each have their coarsest shadow.
    pub fn check(&self, lights: u32) -> Result<(), Error> {
        let pages = lights * LEAST_PAGES_PER_LIGHT;
        if pages <= self.slots {
            return Ok(());
        }
        Error::check_limit(
            "bytes of shadow atlas",
            u64::from(pages) * PAGE_BYTES,
            self.largest_binding,
        )?;
        let enough = |memory_mib: &u32| {
            Self::new(PagedConfig { memory_mib: *memory_mib, ..self.config }, self.largest_binding)
                .slots
                >= pages
        };
        let given_mib = self.config.memory_mib;
        Err(Error::ShadowMemoryTooSmall {
            lights,
            given_mib,
            needed_mib: (given_mib..u32::MAX).find(enough).unwrap_or(u32::MAX),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(memory_mib: u32, largest_binding: u64) -> Budget {
        Budget::new(PagedConfig { memory_mib, ..PagedConfig::default() }, largest_binding)
    }

    #[test]
    fn every_budget_is_kept_and_mostly_spent_on_pages() {
        for mib in (1..600).chain([2000]) {
            let (budget, bytes) = (budget(mib, 1 << 31), u64::from(mib) << 20);
            assert!(budget.bytes() <= bytes, "{mib}");
            assert!(u64::from(budget.slots) * PAGE_BYTES > bytes * 85 / 100, "{mib}");
        }
    }

    #[test]
    fn the_default_holds_every_light_under_default_limits() {
        assert_eq!(budget(256, 128 << 20).check(MAX_LIGHTS), Ok(()));
    }

    #[test]
    fn too_little_memory_names_what_would_do() {
        let Err(Error::ShadowMemoryTooSmall { needed_mib, .. }) = budget(1, 128 << 20).check(400)
        else {
            panic!("1 MiB cannot hold 2,400 pages");
        };
        assert!(budget(needed_mib, 128 << 20).check(400).is_ok());
        assert!(budget(needed_mib - 1, 128 << 20).check(400).is_err());
    }
}
