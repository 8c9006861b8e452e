//! The menu, the toolbar and the timeline.

use eframe::egui::{Align, Layout, MenuBar, Slider, SliderClamping, Ui};
use lucide_icons::Icon;

use super::widgets;
use crate::{
    Editor,
    commands::Command::{self, *},
    files::Next,
    viewport::{Follow, Tool},
};

const EDIT: &[&[Command]] = &[
    &[Undo, Redo],
    &[Cut, Copy, Paste, Duplicate, Delete],
    &[SelectAll, Rename, Group],
    &[Brighter, Dimmer, Aim],
];
const ADD: &[&[Command]] = &[&[Place, Array, Fixtures], &[AddBox, AddSphere, AddPlane, AddModel]];
const VIEW: &[&[Command]] = &[
    &[Frame, FrameAll, LookThrough, SaveView],
    &[Hide, Solo, ShowAll, Section],
    &[WorkLight, Icons, Wipe, Meter],
    &[Probe, Atlas, DepthCube],
    &[Draft, HidePanels],
];

impl Editor {
    pub(crate) fn show_menu(&mut self, ui: &mut Ui) {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 7.0;
            ui.menu_button("File", |ui| self.show_file_menu(ui));
            for (name, groups) in
                [("Edit", EDIT), ("Add", ADD), ("View", VIEW), ("Help", &[&[Help]])]
            {
                ui.menu_button(name, |ui| self.menu_items(ui, groups));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let unsaved = if self.document.is_unsaved() { " (unsaved)" } else { "" };
                ui.weak(format!("{}{unsaved}", self.document.title()));
            });
        });
    }

    fn show_file_menu(&mut self, ui: &mut Ui) {
        self.menu_items(ui, &[&[Open]]);
        ui.add_enabled_ui(!self.files.recent.files.is_empty(), |ui| {
            ui.menu_button((Icon::Clock.unicode().to_string(), "Open recent"), |ui| {
                if let Some(path) = widgets::recent_files(ui, &self.files.recent.files) {
                    self.leave(Next::Open(Some(path)));
                }
            })
        });
        self.menu_items(
            ui,
            &[&[OpenDemo], &[Save, SaveAs], &[Export, ExportAgain, Screenshot], &[Quit]],
        );
    }

    pub(crate) fn show_toolbar(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 25.0;
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.horizontal_wrapped(|ui| {
            self.tool_group(ui, &[Move, Rotate, Aim, Probe]);
            self.text_button(ui, Place, "Place")
                .on_hover_text("Click surfaces to put lamps on them (P)");
            self.tool_group(ui, &[Point, Spot, Sun, Array, Fixtures]);
            self.show_tool_options(ui);
            self.tool_group(ui, &[WorkLight, Icons, Section, Wipe]);
            self.show_camera_list(ui);
            ui.name_inputs("View", |ui| widgets::choice(ui, &mut self.viewport.view));
            ui.separator();
            self.show_exposure(ui);
        });
    }

    fn tool_group(&mut self, ui: &mut Ui, commands: &[Command]) {
        commands.iter().for_each(|command| _ = self.tool_button(ui, *command));
        ui.separator();
    }

    fn show_tool_options(&mut self, ui: &mut Ui) {
        self.tool_button(ui, Snap);
        let viewport = &mut self.viewport;
        ui.spacing_mut().interact_size.x = 54.0;
        let step = match viewport.tool {
            Tool::Rotate => widgets::number(ui, &mut viewport.snap.degrees, 0.5, 0.1..=180.0, "°"),
            _ => widgets::amount(ui, &mut viewport.snap.metres, 1e-4, " m"),
        };
        step.accessible_name("Snapping step").on_hover_text("The snapping step. Ctrl snaps too.");
        ui.weak(" Offset");
        let offset = widgets::amount(ui, &mut viewport.offset, 0.0, " m").accessible_name("Offset");
        offset.on_hover_text("How far off a surface a lamp is put or dragged");
        ui.separator();
    }

    fn show_camera_list(&mut self, ui: &mut Ui) {
        let mut following = self.camera.following().clone();
        let cameras =
            self.stage().camera_names().map(|name| (Follow::Camera(name.into()), name.into()));
        let lamp = self.camera.lamp().map(|_| (following.clone(), "Lamp".into()));
        let options =
            [(Follow::Nothing, "Free camera".into())].into_iter().chain(lamp).chain(cameras);
        ui.name_inputs("Camera", |ui| widgets::list(ui, &mut following, options));
        if following != *self.camera.following() {
            self.camera.follow(following);
        }
    }

    fn show_exposure(&mut self, ui: &mut Ui) {
        let mut ev100 = self.document.rig().settings.exposure.unwrap_or_default();
        ui.weak("EV");
        let field =
            widgets::number(ui, &mut ev100, 0.02, -30.0..=30.0, "").accessible_name("Exposure");
        if field
            .on_hover_text("The exposure value at ISO 100. One more is half as bright.")
            .changed()
        {
            self.document.edit("Exposure", |rig| rig.settings.exposure = Some(ev100));
        }
        self.tool_button(ui, Meter);
    }

    pub(crate) fn show_timeline(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 25.0;
        ui.horizontal(|ui| {
            self.tool_button(ui, Play);
            let (stage, playback) = (&self.document.stage, &mut self.playback);
            let mut names: Vec<_> = stage.animations().map(|clip| &clip.name).collect();
            names.sort();
            names.dedup();
            let clips = names.into_iter().map(|name| (Some(name.clone()), name.clone()));
            let options = [(None, "Lamps only".into())].into_iter().chain(clips);
            ui.name_inputs("Animation", |ui| widgets::list(ui, &mut playback.animation, options));
            let duration = playback.duration(stage);
            ui.spacing_mut().slider_width = (ui.available_width() - 66.0).max(20.0);
            let slider =
                Slider::new(&mut playback.time, 0.0..=duration).clamping(SliderClamping::Edits);
            let slider = slider.custom_formatter(|seconds, _| format!("{seconds:.2}")).suffix(" s");
            if ui.name_inputs("Time", |ui| ui.add_enabled(duration > 0.0, slider)).dragged() {
                playback.playing = false;
            }
        });
    }
}
