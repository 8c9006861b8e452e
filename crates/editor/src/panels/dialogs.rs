//! Questions that must be answered before the work goes on.

use eframe::egui::{Button, Frame, Grid, Id, Key, Modal, Popup, ProgressBar, ScrollArea, Ui};
use glam::Vec3;
use manylight_assets::{Overwrite, rig::ExportTarget, stage::FileError};

use super::{
    counted,
    inspector::UNITS,
    widgets::{answers, significant},
};
use crate::{
    Editor,
    commands::Command,
    files::{LostWork, Next, Prompt, Purpose, Source, file_name},
};

const POINTER_HELP: [(&str, &str); 8] = [
    ("Orbit", "Middle drag, or Alt + drag"),
    ("Pan", "The same with Shift"),
    ("Zoom to the pointer", "Wheel"),
    ("Fly", "Right button + W A S D Q E"),
    ("Flying speed", "Right button + wheel"),
    ("Select", "Click, Shift + click, drag a box"),
    ("Slide along surfaces", "Drag a lamp's icon"),
    ("Snap", "Ctrl + drag the gizmo"),
];

pub(crate) enum Dialog {
    Alert {
        title: String,
        message: String,
    },
    Path(Box<Prompt>),
    Unsaved(Next),
    Recover(Box<LostWork>),
    Missing(FileError),
    /// The rig's file was edited while there was unsaved work.
    ChangedOnDisk,
    /// `size` is in the model's own units.
    UnitScale {
        model: u32,
        size: Vec3,
    },
    /// The export would replace a file that the rig reads.
    ReplaceInput(ExportTarget),
    Shortcuts,
}

fn ask(ui: &mut Ui, title: &str, message: &str, captions: &[&str]) -> Option<usize> {
    ui.heading(title);
    ScrollArea::vertical()
        .max_height(0.5 * ui.ctx().content_rect().height())
        .show(ui, |ui| ui.label(message));
    answers(ui, captions)
}

impl Editor {
    pub(crate) fn alert(&mut self, title: &str, message: String) {
        self.dialogs.push(Dialog::Alert { title: title.into(), message });
    }

    pub(crate) fn show_dialog(&mut self) {
        let context = self.context.clone();
        if let Some((doing, share)) = self.files.activity().filter(|_| self.files.is_opening()) {
            Modal::new(Id::unique("opening")).show(&context, |ui| {
                ui.label(doing);
                ui.add(ProgressBar::new(share).desired_width(320.0).desired_height(8.0));
            });
            return;
        }
        let Some(dialog) = self.dialogs.pop() else { return };
        let place = self.dialogs.len();
        let id = Id::unique(std::mem::discriminant(&dialog));
        let escaped =
            !Popup::is_any_open(&context) && context.input(|input| input.key_pressed(Key::Escape));
        let frame = Frame::window(&context.global_style()).inner_margin(16);
        let shown = Modal::new(id).frame(frame).show(&context, |ui| {
            ui.set_width(460.0);
            self.show_question(ui, dialog)
        });
        match shown.inner.filter(|_| !escaped) {
            Some(unanswered) => self.dialogs.insert(place.min(self.dialogs.len()), unanswered),
            None => context.request_repaint(),
        }
    }

    /// Gives the dialog back until it is answered.
    fn show_question(&mut self, ui: &mut Ui, mut dialog: Dialog) -> Option<Dialog> {
        let answered = match dialog {
            Dialog::Alert { ref title, ref message } => {
                ask(ui, title, message, &["OK"]).is_some()
                    || ui.input(|input| input.key_pressed(Key::Enter))
            }
            Dialog::Path(ref mut prompt) => self.show_prompt(ui, prompt),
            Dialog::Unsaved(ref next) => self.ask_about_unsaved(ui, next),
            Dialog::Recover(lost) => return self.offer_lost_work(ui, lost),
            Dialog::Missing(ref file) => self.ask_after(ui, file),
            Dialog::ChangedOnDisk => {
                let message = "You also have unsaved changes here. Reading the file can be undone.";
                let answer =
                    ask(ui, "The rig changed on disk", message, &["Keep mine", "Read the file"]);
                answer
                    .inspect(|answer| {
                        if *answer == 1 {
                            self.document.revert()
                        }
                    })
                    .is_some()
            }
            Dialog::UnitScale { model, size } => self.ask_for_unit(ui, model, size),
            Dialog::ReplaceInput(ref target) => {
                let message = format!(
                    "This rig reads {}. Exporting would overwrite it.",
                    target.path.display()
                );
                let answer = ask(ui, "Replace the original?", &message, &["Cancel", "Replace"]);
                if answer == Some(1) {
                    self.export(target.clone(), Overwrite::Anything);
                }
                answer.is_some()
            }
            Dialog::Shortcuts => self.show_shortcuts(ui),
        };
        (!answered).then_some(dialog)
    }

    fn ask_about_unsaved(&mut self, ui: &mut Ui, next: &Next) -> bool {
        let title = format!("Save {} first?", self.document.title());
        let answer = ask(ui, &title, "It has unsaved changes.", &["Save", "Discard", "Cancel"]);
        match answer {
            Some(0) => self.save(Some(next.clone())),
            Some(1) => self.go_on(next.clone()),
            _ => {}
        }
        answer.is_some()
    }

    fn offer_lost_work(&mut self, ui: &mut Ui, lost: Box<LostWork>) -> Option<Dialog> {
        let level = lost.rig.models.first().map(|level| &level.path);
        let name = lost.home.as_ref().or(level).map_or("a rig".into(), |path| file_name(path));
        let minutes = lost.written.elapsed().unwrap_or_default().as_secs() as usize / 60;
        let age = match minutes {
            0 => "a moment".into(),
            1..120 => counted(minutes, "minute"),
            _ => counted(minutes / 60, "hour"),
        };
        let lamps = counted(lost.rig.lights.len(), "lamp");
        let message = format!(
            "Manylight ended {age} ago with unsaved changes to {name}, which had {lamps} of its own."
        );
        // Restoring replaces what is open, which may itself be work that was just restored.
        let captions: &[&str] =
            if self.document.is_unsaved() { &["Later"] } else { &["Restore", "Later", "Discard"] };
        match ask(ui, "Restore unsaved work?", &message, captions).map(|answer| captions[answer]) {
            Some("Restore") => self.open(Source::Lost(lost)),
            Some("Discard") => lost.discard(),
            Some(_) => {}
            None => return Some(Dialog::Recover(lost)),
        }
        None
    }

    fn ask_after(&mut self, ui: &mut Ui, file: &FileError) -> bool {
        let title = format!("Where is {}?", file_name(&file.path));
        let message = format!("{file}\n\nThe rig keeps everything that belongs to it meanwhile.");
        let answer = ask(ui, &title, &message, &["Locate…", "Go on without it"]);
        if answer == Some(0) {
            self.ask_for_path(Purpose::Locate(file.path.clone()));
        }
        answer.is_some()
    }

    fn ask_for_unit(&mut self, ui: &mut Ui, model: u32, size: Vec3) -> bool {
        ui.heading("What unit is this model in?");
        ui.label(
            "glTF should be in metres, but that gives an unlikely size. Lamps need the real one.",
        );
        let mut chosen = None;
        Grid::new("units").show(ui, |ui| {
            for (name, metres) in UNITS {
                let [x, y, z] = (size * metres).to_array().map(|side| significant(side, 3));
                if ui.add_sized([130.0, 24.0], Button::new(name)).clicked() {
                    chosen = Some(metres);
                }
                ui.weak(format!("{x} x {z} m, and {y} m high"));
                ui.end_row();
            }
        });
        chosen.inspect(|metres| self.set_unit_scale(model, *metres)).is_some()
    }

    fn show_shortcuts(&mut self, ui: &mut Ui) -> bool {
        ui.heading("Shortcuts");
        let keyed = Command::ALL.iter().filter(|command| !command.shortcuts().is_empty());
        let keys = keyed.map(|command| {
            (command.label(), self.shortcut_texts(*command).collect::<Vec<_>>().join(", "))
        });
        let lines = POINTER_HELP.into_iter().map(|(action, how)| (action, how.into())).chain(keys);
        let area = ScrollArea::vertical().max_height(0.7 * ui.ctx().content_rect().height());
        area.auto_shrink([false, true]).show(ui, |ui| {
            Grid::new("shortcuts").striped(true).min_col_width(215.0).show(ui, |ui| {
                for (action, how) in lines {
                    ui.label(action);
                    ui.weak(how);
                    ui.end_row();
                }
            })
        });
        answers(ui, &["Close"]).is_some()
    }
}
