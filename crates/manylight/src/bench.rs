//! `manylight bench`.

use std::{collections::BTreeMap, io::Write, time::Instant};

use anyhow::Result;
use manylight_render::{
    FrameStatistics, RedrawReason,
    scene::{Entity, Name},
    wgpu::TextureFormat,
};
use serde_json::{Value, json};

use crate::shot::{Options, Shot};

/// Poses that are drawn before timing, so that every pipeline on the camera's path is compiled.
const WARM_UP_FRAMES: u32 = 16;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many frames to time
    #[arg(long, default_value = "600", value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Prints one JSON object, which also has each light's shadow
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

/// Sums and extremes over the timed frames.
#[derive(Default)]
struct Totals {
    /// The number of the next frame to count.
    next_frame: u64,
    cpu_ms: f64,
    gpu_ms: Vec<(&'static str, f64)>,
    slowest_gpu_ms: f32,
    texels: u64,
    pages: u64,
    coarsening: f32,
    lights_without_shadow: u32,
    lights: BTreeMap<Entity, LightTotals>,
}

#[derive(Default)]
struct LightTotals {
    pages: u64,
    texels: u64,
    frames_redrawn: BTreeMap<RedrawReason, u32>,
}

impl Totals {
    fn add(&mut self, frame: &FrameStatistics) {
        if frame.frame < self.next_frame {
            return;
        }
        self.next_frame = frame.frame + 1;
        self.cpu_ms += f64::from(frame.cpu_ms);
        self.gpu_ms.resize(frame.gpu_ms.len(), ("", 0.0));
        for (sum, (stage, ms)) in self.gpu_ms.iter_mut().zip(&frame.gpu_ms) {
            *sum = (stage, sum.1 + f64::from(*ms));
        }
        self.slowest_gpu_ms = self.slowest_gpu_ms.max(frame.gpu_ms.iter().map(|(_, ms)| ms).sum());
        self.texels += frame.shadows.texels_drawn;
        self.pages += u64::from(frame.shadows.pages_used);
        self.coarsening = self.coarsening.max(frame.shadows.coarsening);
        self.lights_without_shadow =
            self.lights_without_shadow.max(frame.shadows.lights_without_shadow);
        for (node, light) in &frame.lights {
            let totals = self.lights.entry(*node).or_default();
            totals.pages += u64::from(light.pages);
            totals.texels += light.texels_drawn;
            if let Some(reason) = light.reason {
                *totals.frames_redrawn.entry(reason).or_default() += 1;
            }
        }
    }
}

pub fn run(Arguments { frames, json, options }: Arguments, started: Instant) -> Result<()> {
    let mut shot = Shot::open(options, TextureFormat::Rgba8UnormSrgb)?;
    let duration = shot.duration()?;
    let (warm_up, mut start_up_ms) = (WARM_UP_FRAMES.min(frames), None);
    // It ends on the first pose, so that the first timed frame is no camera cut.
    for step in (0..=warm_up).map(|step| step % warm_up) {
        let viewpoint = shot.pose(duration * step as f32 / warm_up as f32)?;
        shot.draw(&viewpoint)?;
        shot.finish()?;
        start_up_ms.get_or_insert_with(|| ms_since(started));
    }

    let mut totals = Totals { next_frame: u64::from(warm_up) + 1, ..Totals::default() };
    let (start, mut ends_ms) = (Instant::now(), Vec::new());
    for step in 0..frames {
        let posing = Instant::now();
        let viewpoint = shot.pose(duration * step as f32 / frames as f32)?;
        totals.cpu_ms += ms_since(posing);
        shot.draw(&viewpoint)?;
        shot.renderer.recent_statistics().for_each(|frame| totals.add(frame));
        ends_ms.push(ms_since(start));
    }
    shot.finish()?;
    let frame_ms = ms_since(start) / f64::from(frames);
    shot.renderer.recent_statistics().for_each(|frame| totals.add(frame));

    let mut report = json!({
        "adapter": shot.gpu.adapter.get_info().name,
        "frames": frames,
        "frame_ms": rounded(frame_ms),
        "frame_p99_ms": rounded(slow_interval(&ends_ms).max(frame_ms)),
        "start_up_ms": start_up_ms.map(rounded),
    });
    add_totals(&mut report, &mut shot, &totals, frames.into());
    let text = if json { report.to_string() } else { table(&report, "") };
    Ok(writeln!(std::io::stdout(), "{}", text.trim_end())?)
}

fn add_totals(report: &mut Value, shot: &mut Shot, totals: &Totals, frames: f64) {
    let mean = |sum: f64| Value::from(rounded(sum / frames));
    let mib = |bytes: u64| rounded(bytes as f64 / f64::from(1 << 20)).into();
    let last = shot.renderer.statistics().cloned().unwrap_or_default();
    let light = |(node, light): (&Entity, &LightTotals)| {
        json!({
            "name": shot.stage.scene.get::<Name>(*node).map(|name| name.0.clone()),
            "pages": mean(light.pages as f64),
            "texels_per_frame": mean(light.texels as f64),
            "frames_redrawn": Value::from_iter(light.frames_redrawn.iter().map(|(why, count)| (why.to_string(), *count))),
        })
    };
    for (key, value) in [
        ("cpu_ms", mean(totals.cpu_ms)),
        (
            "gpu_ms",
            totals.gpu_ms.iter().map(|(stage, ms)| (stage.replace(' ', "_"), mean(*ms))).collect(),
        ),
        ("slowest_gpu_ms", rounded(totals.slowest_gpu_ms.into()).into()),
        ("shadow_method", last.shadow_method.map(|method| method.to_string()).into()),
        ("shadow_memory_mib", mib(last.shadows.memory_bytes)),
        ("visibility_memory_mib", mib(last.shadows.visibility_bytes)),
        ("shadow_texels_per_frame", mean(totals.texels as f64)),
        ("shadow_pages_used", mean(totals.pages as f64)),
        ("shadow_page_capacity", last.shadows.page_capacity.into()),
        ("shadow_coarsening", rounded(totals.coarsening.into()).into()),
        ("lights_without_shadow", totals.lights_without_shadow.into()),
        ("lights", totals.lights.iter().map(light).collect()),
    ] {
        report[key] = value;
    }
}

fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}

/// The 99th percentile of the gaps between these times.
fn slow_interval(ends_ms: &[f64]) -> f64 {
    let mut gaps: Vec<f64> = ends_ms.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len() * 99 / 100).copied().unwrap_or_default()
}

/// A line for each figure. Lists are left to the JSON.
fn table(report: &Value, indent: &str) -> String {
    let line = |(key, value): (&String, &Value)| {
        let label = format!("{indent}{}", key.replace('_', " "));
        match value {
            Value::Array(_) | Value::Null => String::new(),
            Value::Object(_) => format!("{label}\n{}", table(value, "  ")),
            Value::String(text) => format!("{label:26}{text}\n"),
            _ => format!("{label:26}{value}\n"),
        }
    };
    report.as_object().into_iter().flatten().map(line).collect()
}
