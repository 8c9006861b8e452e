//! The paged atlas.
//!
//! Each light owns a virtual depth cube, with levels up to 127,000 texels a side, cut into pages of
//! 32 by 32. Only the pages that visible surfaces look at get a slot in one shared atlas, after Olsson
//! et al., "Efficient Virtual Shadow Maps for Many Lights" (2014). Every decision is made on the GPU
//! within the frame, so the CPU's work does not grow with lights, pages or triangles.
//!
//! Pages are drawn in compute. The hardware rasteriser would need a viewport or clip distances for
//! each of tens of thousands of pages, and WGSL can choose neither a layer nor a viewport.

mod budget;
mod counters;
mod kernels;
mod pictures;

use budget::Budget;
pub use budget::PagedConfig;
use counters::{LightCounters, VisibilityRoom, WorkCounters};
use glam::Vec3;
use kernels::{Inputs, Kernels};
use manylight_gpu::{
    Casters, Error, Stage, View, ViewFrame,
    plumbing::{self, Bounds, GpuVec, Readback, Resources, core::Cursor},
    wgpu::{self, BufferUsages},
};
use manylight_shaders::Shadows;
pub use pictures::AtlasPicture;
use pictures::Pictures;

use crate::ShadowStatistics;

/// Suns' pages are numbered from a point near the camera, which moves in steps of this many metres.
const SUN_CENTER_STEP: f32 = 256.0;
/// For four lights that shade part of a tile: a link, the lights, and a word for each of 64 pixels.
/// Three more leave room for four that light all of it.
const BLOCK_WORDS: u64 = 70;

manylight_gpu::shader_struct! {
    struct PagedUniform as "MlPaged" {
        sun_center: Vec3,
        frame: u32,
        table_entries: u32,
        slots: u32,
        tile_headers: u32,
        tile_lists: u32,
        lookup_end: u32,
        changed_boxes: u32,
        invalidated: u32,
        cells: u32,
        job_capacity: u32,
        _end: [u32; 3],
    }
}

/// Shadows for every light that one [`View`] sees. Each camera has its own.
pub struct PagedShadows {
    device: wgpu::Device,
    queue: wgpu::Queue,
    config: PagedConfig,
    budget: Budget,
    uniform: PagedUniform,
    uniform_buffer: wgpu::Buffer,
    /// The page table, and then each pixel's resolved visibility. They share a buffer because a
    /// host's fragment shader has few bindings to spare.
    lookup: wgpu::Buffer,
    work: wgpu::Buffer,
    light_counters: wgpu::Buffer,
    dispatches: wgpu::Buffer,
    changed_boxes: GpuVec<Bounds>,
    casters_read: Cursor,
    kernels: Kernels,
    pictures: Pictures,
    readback: Readback<VisibilityRoom>,
    resources: Resources,
}

impl PagedShadows {
    /// An empty atlas. It needs no optional feature and no raised limit.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, config: PagedConfig) -> Self {
        let budget = Budget::new(config, plumbing::largest_storage(device));
        let storage = |label, size, usage| {
            plumbing::buffer(device, label, size, BufferUsages::STORAGE | usage)
        };
        let slots = u64::from(budget.slots.max(1));
        let mut shadows = Self {
            device: device.clone(),
            queue: queue.clone(),
            config,
            budget,
            uniform: PagedUniform {
                table_entries: budget.table_entries,
                slots: budget.slots,
                job_capacity: budget.jobs,
                ..Default::default()
            },
            uniform_buffer: plumbing::uniform_buffer::<PagedUniform>(device),
            lookup: storage("page table", 4, BufferUsages::empty()),
            work: storage("shadow work lists", budget.work_bytes(), BufferUsages::COPY_SRC),
            light_counters: storage(
                "light counters",
                budget::LIGHT_COUNTER_BYTES,
                BufferUsages::COPY_SRC,
            ),
            dispatches: storage(
                "shadow dispatches",
                budget::DISPATCH_BYTES,
                BufferUsages::INDIRECT,
            ),
            changed_boxes: GpuVec::new(device, BufferUsages::STORAGE, budget::MOST_CHANGED_BOXES),
            casters_read: Cursor::default(),
            kernels: Kernels::new(device),
            pictures: Pictures::default(),
            readback: Readback::new(device),
            resources: Resources::default(),
        };
        let resources = &mut shadows.resources;
        resources.set(
            "ml_atlas",
            &storage("shadow atlas", slots * budget::PAGE_BYTES, BufferUsages::empty()),
        );
        resources.set(
            "slots",
            &storage("atlas slots", slots * budget::SLOT_BYTES, BufferUsages::empty()),
        );
        resources.set("ml_paged", &shadows.uniform_buffer);
        resources.set("work", &shadows.work);
        resources.set("light_counters", &shadows.light_counters);
        resources.set("dispatches", &shadows.dispatches);
        resources.set("changed_boxes", shadows.changed_boxes.buffer());
        shadows
    }

    /// Brings the shadows up to date for the frame that `view` has just recorded.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        casters: &mut Casters,
    ) -> Result<(), Error> {
        self.record_in_steps(encoder, view, casters, |_, _| ())
    }

    /// The same, calling `after` with the name of each step once it is recorded, to place timestamps.
    pub fn record_in_steps(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        casters: &mut Casters,
        mut after: impl FnMut(&mut wgpu::CommandEncoder, &'static str),
    ) -> Result<(), Error> {
        let frame = view.frame()?;
        self.budget.check(frame.lights.shadowed)?;
        let room = self.reserve_lookup(frame)?;
        let casters = casters.upload(encoder, &mut self.casters_read);
        let changes = plumbing::merged(
            casters.changes.unwrap_or_default().to_vec(),
            budget::MOST_CHANGED_BOXES,
        );
        self.changed_boxes
            .rewrite(|boxes| *boxes = changes.into_iter().map(Bounds::from).collect());
        self.changed_boxes.upload(encoder);

        let sun_center = (frame.position / SUN_CENTER_STEP).round() * SUN_CENTER_STEP;
        self.uniform = PagedUniform {
            sun_center,
            frame: self.uniform.frame.wrapping_add(1),
            changed_boxes: self.changed_boxes.items().len() as u32,
            invalidated: u32::from(casters.changes.is_none())
                | u32::from(sun_center != self.uniform.sun_center) << 1,
            cells: casters.cells,
            ..self.uniform
        };
        self.queue.write_buffer(&self.uniform_buffer, 0, bytemuck::bytes_of(&self.uniform));
        let counters = [
            (&self.work, size_of::<WorkCounters>() as u64),
            (
                &self.light_counters,
                u64::from(frame.lights.slots) * size_of::<LightCounters>() as u64,
            ),
        ];
        for (buffer, size) in
            counters.into_iter().chain([(&self.lookup, 4 * u64::from(self.budget.table_words()))])
        {
            encoder.clear_buffer(buffer, 0, Some(size));
        }

        let resources = &[&self.resources, view.resources(), casters.resources];
        let inputs = Inputs {
            resources,
            frame,
            budget: &self.budget,
            dispatches: &self.dispatches,
            has_masks: casters.has_masks,
        };
        self.kernels.request(encoder, &inputs)?;
        after(encoder, "shadow requests");
        self.kernels.draw(encoder, &inputs)?;
        after(encoder, "shadow drawing");
        self.kernels.resolve(encoder, &inputs)?;
        after(encoder, "shadow visibility");
        self.readback.record(encoder, &counters, room);
        Ok(())
    }

    /// The statistics of the oldest frame that has finished and not yet been taken. They arrive when
    /// you next submit or poll, and the last 16 are kept.
    pub fn take_statistics(&mut self) -> Option<ShadowStatistics> {
        self.readback.take(|bytes, room| counters::statistics(bytes, &self.budget, room))
    }

    /// Draws a picture of the last frame's pages over a colour target.
    pub fn record_picture(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        picture: AtlasPicture,
        target: &wgpu::Texture,
    ) -> Result<(), Error> {
        self.pictures.record(
            &self.device,
            encoder,
            [view.resources(), &self.resources],
            picture,
            target,
        )
    }

    /// Lays out the lookup buffer for this image, and replaces it if it is too small or far too large.
    fn reserve_lookup(&mut self, frame: &ViewFrame) -> Result<VisibilityRoom, Error> {
        let tiles = u64::from(frame.size[0].div_ceil(8)) * u64::from(frame.size[1].div_ceil(8));
        let table = u64::from(self.budget.table_words());
        let lists = table + tiles * u64::from(frame.samples);
        let most_words = plumbing::largest_storage(&self.device) / 4;
        Error::check_limit("bytes of page table", 4 * lists, 4 * most_words)?;
        // Only the tiles with edges in them resolve more than their first sample.
        let lights = (frame.lights.slots.next_power_of_two().max(4) * frame.samples)
            .min(self.config.resolved_lights.saturating_mul(frame.samples.min(2)));
        let blocks =
            (tiles * u64::from(lights.div_ceil(4))).min((most_words - lists) / BLOCK_WORDS);
        let end = lists + blocks * BLOCK_WORDS;
        if !(4 * end..=16 * end).contains(&self.lookup.size()) {
            self.lookup = plumbing::buffer(
                &self.device,
                "page table and visibility",
                4 * end,
                BufferUsages::STORAGE,
            );
            self.resources.set("ml_lookup", &self.lookup);
        }
        (self.uniform.tile_headers, self.uniform.tile_lists, self.uniform.lookup_end) =
            (table as u32, lists as u32, end as u32);
        Ok(VisibilityRoom { words: (end - lists) as u32, bytes: self.lookup.size() - 4 * table })
    }
}

impl Stage for PagedShadows {
    fn enable(&self, shadows: &mut Shadows, _: &mut bool) {
        *shadows = Shadows::Paged;
    }

    fn resources(&self) -> &Resources {
        &self.resources
    }
}
