//! Times a frame's stages, and gathers what the GPU reports of it.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use manylight_core::ShadowMethod;
use manylight_gpu::{
    LightId,
    plumbing::{self, Readback},
};
use manylight_scene::Entity;
use manylight_shadows::{AtlasStatistics, LightStatistics, ShadowStatistics};

use crate::{meter::Metering, shadows::Method};

const MOST_TIMESTAMPS: u32 = 16;
const FRAMES_KEPT: usize = 8;

/// What one finished frame cost.
#[derive(Clone, Debug, Default)]
pub struct FrameStatistics {
    /// Counts the frames that this renderer has drawn, from 0.
    pub frame: u64,
    /// The milliseconds that the CPU took to update, record and submit it, without waiting.
    pub cpu_ms: f32,
    /// The part of that spent in recording shadows. Encoding and submitting them is not in it.
    pub shadow_cpu_ms: f32,
    /// The GPU's milliseconds for each stage, in order. Empty if the device has no timestamps.
    pub gpu_ms: Vec<(&'static str, f32)>,
    /// What automatic exposure chose. `None` if it was off, or no light reached the view.
    pub metered_ev100: Option<f32>,
    /// The method that ran. It is `SixPass` for `Layered` on a device without six views.
    pub shadow_method: Option<ShadowMethod>,
    /// The shadows' totals.
    pub shadows: AtlasStatistics,
    /// Each shining light's shadow.
    pub lights: HashMap<Entity, LightStatistics>,
}

/// What the CPU knows of a frame when it has recorded it.
#[derive(Default)]
pub struct Recorded {
    pub stages: Vec<&'static str>,
    pub metered: bool,
    pub shadow_cpu_ms: f32,
    pub lights: Arc<foldhash::HashMap<Entity, LightId>>,
    /// The paged method's arrive later.
    pub cubes: Option<ShadowStatistics>,
}

pub struct Reporter {
    /// The queries, and the buffer that they resolve to.
    timestamps: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    stamps_between_passes: bool,
    ms_per_tick: f32,
    readback: Readback<(u64, Recorded)>,
    /// Of the frames in flight.
    cpu_ms: VecDeque<f32>,
    frames: u64,
    pub finished: VecDeque<FrameStatistics>,
}

impl Reporter {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let timestamps = device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let (ty, count) = (wgpu::QueryType::Timestamp, MOST_TIMESTAMPS);
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            (
                device.create_query_set(&wgpu::QuerySetDescriptor {
                    label: Some("stages"),
                    ty,
                    count,
                }),
                plumbing::buffer(device, "timestamps", 8 * u64::from(count), usage),
            )
        });
        Self {
            timestamps,
            stamps_between_passes: device
                .features()
                .contains(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS),
            ms_per_tick: queue.get_timestamp_period() / 1e6,
            readback: Readback::new(device),
            cpu_ms: VecDeque::new(),
            frames: 0,
            finished: VecDeque::new(),
        }
    }

    /// Marks the end of a stage. The first mark starts the frame, and its name is not used.
    pub fn mark(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &mut Recorded,
        stage: &'static str,
    ) {
        let Some((query_set, _)) = &self.timestamps else { return };
        let index = frame.stages.len() as u32;
        frame.stages.push(stage);
        if self.stamps_between_passes {
            return encoder.write_timestamp(query_set, index);
        }
        // Apple's GPUs can only stamp a pass, which costs the CPU more.
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(stage),
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(index),
            }),
        });
    }

    /// Sends for a frame's results. Call [`submitted`](Self::submitted) next.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: Recorded,
        metering: &wgpu::Buffer,
    ) {
        let mut sources = vec![(metering, size_of::<Metering>() as u64)];
        if let Some((queries, buffer)) = &self.timestamps {
            encoder.resolve_query_set(queries, 0..frame.stages.len() as u32, buffer, 0);
            sources.push((buffer, 8 * frame.stages.len() as u64));
        }
        self.readback.record(encoder, &sources, (self.frames, frame));
        self.frames += 1;
    }

    pub fn submitted(&mut self, cpu_ms: f32) {
        self.cpu_ms.push_back(cpu_ms);
    }

    /// Forgets the frames in flight, whose results may never come.
    pub fn abandon(&mut self, device: &wgpu::Device) {
        self.readback = Readback::new(device);
        self.cpu_ms.clear();
    }

    /// Takes in the results that have arrived.
    pub fn collect(&mut self, method: &mut Method) {
        let mut read = |bytes: &[u8], (frame, recorded): (u64, Recorded)| {
            let (metering, ticks) = bytes.split_at(size_of::<Metering>());
            let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(ticks);
            let spans = ticks
                .windows(2)
                .map(|pair| pair[1].saturating_sub(pair[0]) as f32 * self.ms_per_tick);
            let shadows = match method {
                Method::Paged(paged) => paged.take_statistics(),
                _ => recorded.cubes,
            };
            let shadows = shadows.unwrap_or_default();
            let of_light = |light: &LightId| {
                shadows.lights.get(light.index() as usize).copied().unwrap_or_default()
            };
            FrameStatistics {
                frame,
                cpu_ms: self.cpu_ms.pop_front().unwrap_or_default(),
                shadow_cpu_ms: recorded.shadow_cpu_ms,
                gpu_ms: recorded.stages.into_iter().skip(1).zip(spans).collect(),
                metered_ev100: bytemuck::pod_read_unaligned::<Metering>(metering)
                    .ev100()
                    .filter(|_| recorded.metered),
                shadow_method: method.in_use(),
                shadows: shadows.atlas,
                lights: recorded
                    .lights
                    .iter()
                    .map(|(node, light)| (*node, of_light(light)))
                    .collect(),
            }
        };
        self.finished.extend(std::iter::from_fn(|| self.readback.take(&mut read)));
        self.finished.drain(..self.finished.len().saturating_sub(FRAMES_KEPT));
    }
}
