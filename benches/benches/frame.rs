//! Times each stage of a frame by GPU timestamps, and the CPU's cost apart.

#![allow(missing_docs, reason = "criterion's macros write undocumented items")]

use std::{cell::OnceCell, time::Duration};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use manylight_benches::{CYCLE_FRAMES, Motion, Workload, is_quick};
use manylight_core::{Mesh, Settings, Shading, ShadowMethod, ShadowSettings};
use manylight_render::{FrameStatistics, Gpu, Renderer, wgpu};

/// A name, and the milliseconds that it takes from a frame.
type Measure = (&'static str, fn(&FrameStatistics) -> f32);

const SHADOWS: Measure = ("gpu", |frame| stage_ms(frame, "shadow"));
const SHADOW_CPU: Measure = ("cpu", |frame| frame.shadow_cpu_ms);
const FRAME_CPU: Measure = ("cpu-frame", |frame| frame.cpu_ms);

fn stage_ms(frame: &FrameStatistics, prefix: &str) -> f32 {
    assert!(!frame.gpu_ms.is_empty(), "this adapter has no timestamps");
    frame.gpu_ms.iter().filter(|(stage, _)| stage.starts_with(prefix)).map(|(_, ms)| ms).sum()
}

#[derive(Clone, Copy)]
struct Case {
    method: ShadowMethod,
    lights: usize,
    triangles: u32,
    /// Small ones, of which 100 move.
    objects: usize,
    size: [u32; 2],
    motion: Motion,
    shading: Shading,
}

/// The full value, or the quick mode's.
fn scaled<T>(full: T, quick: T) -> T {
    if is_quick() { quick } else { full }
}

impl Default for Case {
    fn default() -> Self {
        Self {
            method: ShadowMethod::Paged,
            lights: scaled(64, 4),
            triangles: scaled(250_000, 5_000),
            objects: 0,
            size: scaled([1920, 1080], [160, 90]),
            motion: Motion::Everything,
            shading: Shading::Pbr,
        }
    }
}

/// Draws cases, and keeps its pipelines from one to the next.
struct Bench {
    renderer: Renderer,
    rounds: u64,
}

impl Bench {
    fn run(&mut self, criterion: &mut Criterion, name: &str, case: Case, measures: &[Measure]) {
        let shadows = ShadowSettings {
            method: case.method,
            cube_size: scaled(512, 64),
            ..Default::default()
        };
        let settings = Settings {
            msaa: 1,
            shading: case.shading,
            shadows: Some(shadows),
            ..Default::default()
        };
        // Built on first use, so that a filter skips the work.
        let mut built = OnceCell::new();
        let mut group = criterion.benchmark_group(name);
        for (label, measure) in measures {
            group.sampling_mode(SamplingMode::Flat).bench_function(*label, |bencher| {
                built.get_or_init(|| self.build(case));
                let (workload, target) = built.get_mut().unwrap();
                let mut frame_ms = |frame: u64| {
                    let viewpoint = workload.pose(case.motion, frame);
                    self.renderer
                        .render(&mut workload.scene, &viewpoint, &settings, target)
                        .unwrap();
                    self.renderer.finish().unwrap();
                    measure(self.renderer.statistics().unwrap())
                };
                // An iteration looks all around, so that every case sees the same. At each stop, it
                // times the second of two frames in a row.
                let stops = scaled(6, 1);
                let mut round_ms = || {
                    self.rounds += 1;
                    let starts =
                        (0..stops).map(|stop| stop * CYCLE_FRAMES / stops + 2 * self.rounds);
                    starts.map(|start| [start, start + 1].map(&mut frame_ms)[1]).sum::<f32>()
                        / stops as f32
                };
                bencher.iter_custom(|rounds| {
                    Duration::from_secs_f32((0..rounds).map(|_| round_ms()).sum::<f32>() / 1e3)
                });
            });
        }
    }

    fn build(&self, case: Case) -> (Workload, wgpu::Texture) {
        let mut workload = Workload::new(case.lights, case.triangles);
        workload.add_objects(case.objects, 100, Mesh::cuboid([0.05; 3]));
        (
            workload,
            self.renderer.create_target(case.size, wgpu::TextureFormat::Rgba8UnormSrgb).unwrap(),
        )
    }
}

fn frames(criterion: &mut Criterion) {
    let gpu = Gpu::open().unwrap();
    let mut bench = Bench { renderer: Renderer::new(&gpu.device, &gpu.queue), rounds: 0 };
    let mut run =
        |name: String, case, measures: &[Measure]| bench.run(criterion, &name, case, measures);
    let (base, shadows) = (Case::default(), &[SHADOWS, SHADOW_CPU]);

    for method in [ShadowMethod::SixPass, ShadowMethod::Layered, ShadowMethod::Paged] {
        // A pass costs the CPU most when it is encoded, which only the whole frame's time shows.
        run(
            format!("shadows/method/{method}"),
            Case { method, ..base },
            &[SHADOWS, SHADOW_CPU, FRAME_CPU],
        );
    }
    for &lights in scaled(&[1, 4, 16, 64, 256, 1024][..], &[1, 16]) {
        run(format!("shadows/lights/{lights}"), Case { lights, ..base }, shadows);
        let culling: Measure = ("gpu", |frame| stage_ms(frame, "light culling"));
        run(format!("light-culling/{lights}"), Case { lights, ..base }, &[culling]);
    }
    if std::env::var_os("MANYLIGHT_SCENE").is_none() {
        for &triangles in scaled(&[10_000, 100_000, 1_000_000, 4_000_000][..], &[2_000, 20_000]) {
            run(format!("shadows/triangles/{triangles}"), Case { triangles, ..base }, shadows);
        }
    }
    for &height in scaled(&[540, 1080, 2160][..], &[90, 180]) {
        run(
            format!("shadows/resolution/{height}p"),
            Case { size: [height * 16 / 9, height], ..base },
            shadows,
        );
    }
    for motion in [Motion::Nothing, Motion::Camera, Motion::Props, Motion::Everything] {
        run(format!("shadows/moving/{motion:?}").to_lowercase(), Case { motion, ..base }, shadows);
    }
    for shading in
        [Shading::Pbr, Shading::Lambert, Shading::HalfLambert, Shading::Phong, Shading::Gouraud]
    {
        let measure: Measure = ("gpu", |frame| stage_ms(frame, "shading"));
        run(format!("shading/{shading}"), Case { shading, ..base }, &[measure]);
    }
    let objects = scaled(100_000, 1_000);
    run(
        format!("objects/{objects}"),
        Case { objects, motion: Motion::Props, ..base },
        &[SHADOWS, FRAME_CPU],
    );
}

fn scene_update(criterion: &mut Criterion) {
    for objects in [1_000, scaled(100_000, 10_000)] {
        let (mut workload, mut frame) = (Workload::new(0, 0), 0);
        workload.add_objects(objects, 100, Mesh::cuboid([0.05; 3]));
        criterion.bench_function(&format!("scene-update/{objects}"), |bencher| {
            bencher.iter(|| {
                frame += 1;
                workload.pose(Motion::Props, frame);
                workload.scene.update();
            });
        });
    }
}

criterion_group!(name = benches; config = manylight_benches::criterion(); targets = frames, scene_update);
criterion_main!(benches);
