//! Files: opening, reloading, saving, exporting and recovering, none of which blocks the window for
//! long.

mod job;
mod opening;
mod prompt;
mod recent;
mod recovery;
mod reloading;
mod saving;
mod watcher;

use std::path::{Path, PathBuf};

use eframe::egui::{self, ViewportCommand};
use job::Job;
pub(crate) use opening::Source;
pub(crate) use prompt::{Prompt, Purpose};
use recent::Recent;
use recovery::Autosave;
pub(crate) use recovery::LostWork;
pub(crate) use saving::file_name;
use watcher::Watcher;

use crate::{Editor, panels::Dialog};

/// What follows once the open work is saved or given up.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Next {
    /// A file, or the demo.
    Open(Option<PathBuf>),
    Quit,
}

pub(crate) struct Files {
    pub recent: Recent,
    /// Why the file that the editor was started with did not open, until someone takes it.
    pub first_failure: Option<String>,
    has_opened: bool,
    may_close: bool,
    opening: Option<Job<opening::Opened>>,
    reloading: Option<Job<reloading::Reloaded>>,
    exporting: Option<Job<saving::Exported>>,
    watcher: Watcher,
    autosave: Autosave,
    /// The revision that the autosave has, and whose files have been asked for.
    followed: Option<u64>,
}

impl Files {
    /// Also returns the work that earlier editors left unsaved.
    pub fn start(context: &egui::Context, state_folder: &Path) -> (Self, Vec<LostWork>) {
        let unsaved = state_folder.join("unsaved");
        let lost = LostWork::find(&unsaved);
        let files = Self {
            recent: Recent::read(state_folder.join("recent.txt")),
            first_failure: None,
            has_opened: false,
            may_close: false,
            opening: None,
            reloading: None,
            exporting: None,
            watcher: Watcher::start(context.clone()),
            autosave: Autosave::start(unsaved),
            followed: None,
        };
        (files, lost)
    }

    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// What is being done in the background, and the share of it that is done.
    pub fn activity(&self) -> Option<(String, f32)> {
        let opening = self.opening.as_ref().map(|job| job.progress.get());
        let reloading = || self.reloading.as_ref().map(|job| job.progress.get());
        opening.or_else(reloading).or_else(|| Some(self.exporting.as_ref()?.progress.get()))
    }

    /// Writes the unsaved work and waits for the jobs, which may be using the GPU or exporting.
    pub fn finish(&mut self) {
        self.autosave.finish();
        self.opening.take().into_iter().for_each(Job::wait);
        self.reloading.take().into_iter().for_each(Job::wait);
        self.exporting.take().into_iter().for_each(Job::wait);
    }
}

impl Editor {
    /// Takes in what happened outside since the last frame.
    pub(crate) fn follow_files(&mut self) {
        self.finish_opening();
        self.finish_reloading();
        self.finish_exporting();
        if self.files.activity().is_none() && self.files.watcher.take_change() {
            self.reload();
        }
        if let Ok(failure) = self.files.autosave.failures.try_recv() {
            self.status.warn(failure);
        }
        let (closing, dropped) = self.context.input(|input| {
            let dropped = input.raw.dropped_files.first().map(|file| file.path().to_owned());
            (input.viewport().close_requested(), dropped)
        });
        if closing && !self.files.may_close && self.document.is_unsaved() {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leave(Next::Quit);
        }
        if let Some(path) = dropped.filter(|_| !self.files.is_opening()) {
            self.take_dropped(path);
        }
    }

    /// Keeps this frame's edits safe, and reads any file that they name.
    pub(crate) fn follow_edits(&mut self) {
        let document = &self.document;
        if self.files.may_close || self.files.followed == Some(document.revision()) {
            return;
        }
        self.files.followed = Some(document.revision());
        let work = document.is_unsaved().then(|| (document.rig().clone(), document.path.clone()));
        self.files.autosave.keep(work);
        if document.stage.library().lacks(document.rig()) {
            self.reload();
        }
    }

    /// Goes on to something else, asking first if that would lose work.
    pub(crate) fn leave(&mut self, next: Next) {
        self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Unsaved(_)));
        if self.document.is_unsaved() {
            self.dialogs.push(Dialog::Unsaved(next));
        } else {
            self.go_on(next);
        }
    }

    pub(crate) fn go_on(&mut self, next: Next) {
        match next {
            Next::Open(file) => self.open(Source::File(file)),
            Next::Quit => {
                self.files.may_close = true;
                self.files.autosave.keep(None);
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    /// A profile or a picture goes to the selected lamps; anything else is opened.
    fn take_dropped(&mut self, path: PathBuf) {
        if let Some(Dialog::Path(prompt)) = self.dialogs.last_mut() {
            return prompt.set_path(&path);
        }
        let for_lamps = [Purpose::Profile, Purpose::Projection];
        match for_lamps.into_iter().find(|purpose| purpose.accepts(&path)) {
            Some(_) if self.document.active_lamp().is_none() => {
                self.status.warn("Select the lamps that the file is for, then drop it again");
            }
            Some(purpose) => {
                if let Err(failure) = self.use_path(purpose, path) {
                    self.alert("Cannot use the file", failure);
                }
            }
            None => self.leave(Next::Open(Some(path))),
        }
    }
}
