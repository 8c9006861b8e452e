//! The application's state, and the order of a frame.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use eframe::{
    egui::{self, CentralPanel, Panel, Ui, ViewportCommand},
    egui_wgpu::RenderState,
};
use manylight_assets::Stage;

use crate::{
    commands::Command,
    document::Document,
    files::{Files, Source},
    panels::{Dialog, Panels, Status},
    picking::Picker,
    picture::Picture,
    playback::Playback,
    theme,
    viewport::{Camera, Viewport},
};

/// The whole editor. Dropping it waits for the GPU, and for unsaved work to reach the disk.
pub struct Editor {
    pub(crate) context: egui::Context,
    pub(crate) document: Document,
    pub(crate) picker: Picker,
    pub(crate) picture: Picture,
    pub(crate) camera: Camera,
    pub(crate) playback: Playback,
    pub(crate) viewport: Viewport,
    pub(crate) panels: Panels,
    pub(crate) files: Files,
    pub(crate) status: Status,
    /// Questions for the user. The last is the one on show.
    pub(crate) dialogs: Vec<Dialog>,
    /// What the keys and buttons of this frame asked for.
    pub(crate) commands: Vec<Command>,
    /// As of the last frame, because Escape and Enter end the typing before they are seen.
    keys_are_taken: bool,
    title: String,
}

impl Editor {
    /// Starts opening `file`, or the demo, on a GPU from [`wgpu_setup`](crate::wgpu_setup). The recent
    /// list and unsaved work are kept in `state_folder`.
    pub fn new(
        context: &egui::Context,
        gpu: &RenderState,
        file: Option<PathBuf>,
        state_folder: &Path,
    ) -> Self {
        theme::install(context);
        let (files, lost) = Files::start(context, state_folder);
        let mut editor = Self {
            context: context.clone(),
            document: Document::default(),
            picker: Picker::default(),
            picture: Picture::new(gpu),
            camera: Camera::default(),
            playback: Playback::default(),
            viewport: Viewport::default(),
            panels: Panels::default(),
            files,
            status: Status::default(),
            dialogs: lost.into_iter().map(Box::new).map(Dialog::Recover).collect(),
            commands: Vec::new(),
            keys_are_taken: false,
            title: String::new(),
        };
        editor.open(Source::File(file));
        editor
    }

    /// Runs one frame, filling `ui`. It asks for another only while something changes.
    pub fn ui(&mut self, ui: &mut Ui) {
        self.follow_files();
        let revision = self.document.revision();
        if self.dialogs.is_empty() && !self.files.is_opening() {
            self.read_shortcuts(self.keys_are_taken);
        }
        self.show_panels(ui);
        if !self.commands.is_empty() {
            ui.ctx().request_repaint();
        }
        for command in std::mem::take(&mut self.commands) {
            self.perform(command);
        }
        self.playback.advance(&self.context, &mut self.document.stage);
        CentralPanel::no_frame().show(ui, |ui| self.show_viewport(ui));
        self.show_windows();
        self.show_dialog();
        self.end_frame();
        // The panels were laid out before these edits.
        if self.document.revision() != revision {
            ui.ctx().request_repaint();
        }
    }

    /// The rig being edited, and its scene.
    pub fn stage(&self) -> &Stage {
        &self.document.stage
    }

    /// Whether a file is being read or exported.
    pub fn is_busy(&self) -> bool {
        self.files.activity().is_some()
    }

    /// The time spent inside the renderer so far. The rest of each frame is the editor's own.
    pub fn time_in_renderer(&self) -> Duration {
        self.picture.time_in_renderer
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        Panel::top("menu").frame(theme::bar()).show(ui, |ui| self.show_menu(ui));
        Panel::top("toolbar").frame(theme::toolbar()).show(ui, |ui| self.show_toolbar(ui));
        Panel::bottom("status").frame(theme::bar()).show(ui, |ui| self.show_status(ui));
        if !self.panels.hidden {
            let width = ui.available_width();
            let side = |panel: Panel, least: f32| {
                panel.default_size(least.max(284.0)).size_range(least..=least.max(0.4 * width))
            };
            // A narrow window has room for one panel, so the table becomes a tab of the other.
            let narrow = width < 900.0;
            // First, so that a typed value lands before a click elsewhere changes the selection.
            side(Panel::right("inspector"), 296.0).show(ui, |ui| self.show_inspector(ui, narrow));
            if !narrow {
                side(Panel::left("table"), 220.0).show(ui, |ui| self.show_table(ui));
            }
        }
        if Playback::has_motion(&self.document.stage) {
            Panel::bottom("timeline").frame(theme::toolbar()).show(ui, |ui| self.show_timeline(ui));
        }
    }

    fn end_frame(&mut self) {
        let typing = self.context.text_edit_focused();
        self.keys_are_taken = typing || egui::Popup::is_any_open(&self.context);
        let held = self.context.input(|input| {
            input.pointer.any_down() || input.smooth_scroll_delta() != egui::Vec2::ZERO
        });
        if !held && !typing && self.document.in_gesture() {
            self.document.commit();
            self.context.request_repaint();
        }
        if let Some(refusal) = self.document.refusal.take() {
            self.status.warn(format!("Not changed: {refusal}"));
            self.context.request_repaint();
        }
        self.follow_edits();
        let unsaved = if self.document.is_unsaved() { "*" } else { "" };
        let title = format!("{}{unsaved} - Manylight", self.document.title());
        if title != self.title {
            self.context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // First, because waiting for a GPU that has gone can end the process.
        self.files.finish();
        self.picture.wait_for_gpu();
    }
}
