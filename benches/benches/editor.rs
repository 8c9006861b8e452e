//! Times the editor's own work in a frame, and a pick.

#![allow(missing_docs, reason = "criterion's macros write undocumented items")]

use std::{
    cell::LazyCell,
    path::Path,
    time::{Duration, Instant},
};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use eframe::{
    egui::{self, Event, Key, Modifiers, PointerButton, RawInput, Rect, pos2, vec2},
    egui_wgpu::{self, RenderState},
};
use glam::Vec2;
use manylight_assets::rig::{Lamp, Prop, Range, Rig, SavedView, Shape};
use manylight_benches::{Motion, Workload, is_quick};
use manylight_editor::{Editor, Picker, Ray};

/// An editor with no window, whose frames are laid out and tessellated as a window's are.
struct Session {
    editor: Editor,
    context: egui::Context,
    _folder: tempfile::TempDir,
}

/// Writes a floor under a grid of lamps, all of them in view.
fn write_rig(path: &Path, lamps: u32) {
    let mut rig = Rig::default();
    (rig.settings.exposure, rig.settings.shadows, rig.settings.msaa) = (Some(5.0), false, 1);
    rig.props.push(Prop { shape: Shape::Plane, size: [20.0; 3], ..Prop::default() });
    rig.views.push(SavedView { position: [0.0, 12.0, 0.1], ..SavedView::default() });
    rig.lights.extend((0..lamps).map(|index| {
        let position = [(index % 32) as f32 * 0.3 - 4.8, 0.3, (index / 32) as f32 * 0.3 - 4.8];
        let (name, group) = (format!("Lamp {index}"), format!("Row {}", index / 100));
        Lamp { name, group, position, range: Range::Metres(0.5), ..Lamp::default() }.into()
    }));
    rig.save(path).expect("the rig is written");
}

fn open_gpu() -> RenderState {
    let wgpu_setup = manylight_editor::wgpu_setup();
    let options = egui_wgpu::WgpuConfiguration { wgpu_setup, ..Default::default() };
    let instance = pollster::block_on(options.wgpu_setup.new_instance());
    let state = RenderState::create(&options, &instance, None, Default::default());
    pollster::block_on(state).expect("there is an adapter")
}

impl Session {
    fn open() -> Self {
        let (context, folder) = (egui::Context::default(), tempfile::tempdir().expect("a folder"));
        let file = folder.path().join("lamps.rig.toml");
        write_rig(&file, 1000);
        let editor = Editor::new(&context, &open_gpu(), Some(file), folder.path());
        let mut session = Self { editor, context, _folder: folder };
        while session.editor.is_busy() {
            std::thread::sleep(Duration::from_millis(20));
            session.frame(Vec::new());
        }
        assert_eq!(session.editor.stage().lamps().len(), 1000);
        (0..3).for_each(|_| _ = session.frame(Vec::new()));
        session
    }

    /// Returns the time that the frame took outside the renderer.
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let screen_rect = Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(1280.0, 720.0)));
        let (start, rendered) = (Instant::now(), self.editor.time_in_renderer());
        let input = RawInput { screen_rect, events, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.editor.ui(ui));
        output.textures_delta.clear();
        std::hint::black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        start.elapsed() - (self.editor.time_in_renderer() - rendered)
    }

    /// Moves the pointer a little in each of `count` frames.
    fn stir(&mut self, count: u64) -> Duration {
        let moved = |frame: u64| Event::PointerMoved(pos2(640.0 + (frame % 40) as f32, 380.0));
        (0..count).map(|frame| self.frame(vec![moved(frame)])).sum()
    }

    /// Presses on the icon nearest the middle, and starts to drag it.
    fn grab(&mut self) {
        let (pos, modifiers) = (pos2(628.0, 380.0), Modifiers::NONE);
        let press =
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers };
        self.frame(vec![Event::PointerMoved(pos)]);
        self.frame(vec![press]);
        let before = self.editor.stage().rig().clone();
        self.stir(2);
        assert!(*self.editor.stage().rig() != before, "the drag moves lamps");
    }

    fn select_all(&mut self) {
        let (key, modifiers) = (Key::A, Modifiers::COMMAND);
        self.frame(vec![Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        }]);
    }
}

fn frames(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("editor-frame-1000-lamps");
    group.sampling_mode(SamplingMode::Flat);
    for (name, all, drags) in [
        ("hover", false, false),
        ("hover-all-selected", true, false),
        ("drag-one", false, true),
        ("drag-all", true, true),
    ] {
        let mut session = LazyCell::new(|| {
            let mut session = Session::open();
            all.then(|| session.select_all());
            drags.then(|| session.grab());
            session
        });
        group.bench_function(name, |bencher| bencher.iter_custom(|count| session.stir(count)));
    }
}

fn picks(criterion: &mut Criterion) {
    let mut level = LazyCell::new(|| {
        let mut workload = Workload::new(0, if is_quick() { 20_000 } else { 2_400_000 });
        let (viewpoint, mut picker) = (workload.pose(Motion::Nothing, 0), Picker::default());
        workload.scene.update();
        picker.prepare(&workload.scene);
        (workload.scene, viewpoint, picker)
    });
    let mut random = fastrand::Rng::with_seed(1);
    criterion.bench_function("editor-pick", |bencher| {
        let (scene, viewpoint, picker) = &mut *level;
        let mut pick = || {
            let point = Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0;
            let (origin, direction) = viewpoint.ray(point, 16.0 / 9.0);
            picker.pick(scene, Ray::new(origin, direction), None)
        };
        assert!((0..100).filter_map(|_| pick()).count() > 50, "most picks find a surface");
        bencher.iter(pick);
    });
}

criterion_group! {
    name = benches;
    config = manylight_benches::criterion();
    targets = frames, picks
}
criterion_main!(benches);
