//! Tests that drive the real editor with keys and the pointer, and tests of its document alone.

mod controls;
mod documents;
mod editing;
mod exports;
mod files;
mod level;
mod moving;
mod properties;
mod seeing;

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
    time::{Duration, Instant},
};

use eframe::{
    egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role},
    egui_wgpu::RenderState,
};
use egui_kittest::{Harness, kittest::Queryable};
use glam::Vec3;
use manylight_assets::rig::Rig;

use crate::{Editor, document::Pose, window::Window};

static GPU: LazyLock<RenderState> = LazyLock::new(open_gpu);

fn open_gpu() -> RenderState {
    egui_kittest::wgpu::create_render_state(crate::wgpu_setup(), Default::default())
}

/// An editor, and a user's hands on it.
struct Session(Harness<'static, Option<Window>>);

impl Session {
    /// Editors that open files in one folder share their recent list and unsaved work.
    fn open(file: &Path) -> Self {
        Self::open_on(&GPU, file, &file.with_file_name("state"))
    }

    fn open_on(gpu: &RenderState, file: &Path, state: &Path) -> Self {
        let (gpu, file, state) = (gpu.clone(), PathBuf::from(file), PathBuf::from(state));
        let frame = move |ui: &mut eframe::egui::Ui, window: &mut Option<Window>| match window {
            Some(window) => window.show(ui),
            None => {
                let file = Some(file.clone());
                *window = Some(Window::new(ui.ctx(), &gpu, file, &state, Default::default()));
            }
        };
        let builder = Harness::builder().with_size([960.0, 640.0]).with_step_dt(0.05);
        let mut session = Self(builder.build_ui_state(frame, None));
        session.wait_until(|editor| !editor.is_busy());
        session
    }

    fn editor(&self) -> &Editor {
        &self.0.state().as_ref().unwrap().editor
    }

    fn rig(&self) -> Rig {
        self.editor().stage().rig().clone()
    }

    fn settle(&mut self) {
        self.0.run_steps(3);
        assert_eq!(self.editor().picture.failure, None);
    }

    /// For what happens on other threads. The deadline only turns a hang into a failure.
    fn wait_until(&mut self, done: impl Fn(&Editor) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(300);
        while !done(self.editor()) {
            assert!(Instant::now() < deadline, "it never happened");
            std::thread::sleep(Duration::from_millis(50));
            self.0.step();
        }
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces the text of the field that has the focus, and presses Enter.
    fn enter(&mut self, text: &str) {
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.into()));
        self.press(Key::Enter);
    }

    /// Clicks the last control of this name, which is the topmost.
    fn choose(&mut self, name: &str) {
        self.0.get_all_by_label(name).next_back().unwrap().click();
        self.settle();
    }

    /// Picks from the last drop-down list of this name.
    fn pick(&mut self, list: &str, entry: &str) {
        self.0.get_all_by_role_and_label(Role::ComboBox, list).next_back().unwrap().click();
        self.settle();
        self.choose(entry);
    }

    fn tick(&mut self, name: &str) {
        self.0.get_by_role_and_label(Role::CheckBox, name).click();
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn on_screen(&self, point: impl Into<Vec3>) -> Pos2 {
        self.editor().lens().project(point.into()).unwrap()
    }

    fn pose(&self, lamp: usize) -> Pose {
        let stage = self.editor().stage();
        Pose::of(stage, stage.lamps()[lamp].node)
    }

    /// Presses at the first point, moves through the rest, and lets go.
    fn drag_with(&mut self, button: PointerButton, path: &[Pos2]) {
        let event = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.0.hover_at(path[0]);
        self.0.event(event(path[0], true));
        path[1..].iter().for_each(|point| self.0.hover_at(*point));
        self.0.event(event(path[path.len() - 1], false));
        self.settle();
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(PointerButton::Primary, &[from, from.lerp(to, 0.5), to]);
    }

    fn click(&mut self, point: impl Into<Vec3>) {
        self.drag_with(PointerButton::Primary, &[self.on_screen(point)]);
    }

    fn click_holding(&mut self, modifiers: Modifiers, point: impl Into<Vec3>) {
        self.0.event(Event::ModifiersChanged(modifiers));
        self.click(point);
        self.0.event(Event::ModifiersChanged(Modifiers::NONE));
    }

    /// Puts a point or a spot lamp on each of these places.
    fn place(&mut self, kind: Key, places: &[[f32; 3]]) {
        self.press(Key::P);
        self.press(kind);
        places.iter().for_each(|place| self.click(*place));
        self.press(Key::Escape);
    }
}

#[track_caller]
fn assert_near(found: impl Into<Vec3>, expected: impl Into<Vec3>) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.distance(expected) < 0.02, "{found} is not {expected}");
}
