//! Saving, exporting, and what is done with each path that the user gives.

use std::path::{Path, PathBuf};

use manylight_assets::{
    ExportError, ExportReport, Overwrite,
    rig::{ExportTarget, Kind, Rig, RigError},
};

use super::{Next, Purpose, job::Job};
use crate::{
    Editor,
    panels::{Dialog, counted},
};

pub(super) type Exported = (ExportTarget, Result<ExportReport, ExportError>);

impl Editor {
    /// Saves, asking where if need be, and on success goes on to `next`.
    pub(crate) fn save(&mut self, next: Option<Next>) {
        let Some(path) = self.home() else {
            return self.ask_for_path(Purpose::Save(next));
        };
        if let Err(failure) = self.save_to(&path, next) {
            let comfort = "The old file is as it was, and your work is still here.";
            self.alert("Cannot save", format!("{failure}\n\n{comfort}"));
        }
    }

    /// The rig's own file, unless that holds typing that does not read, which saving would destroy.
    pub(super) fn home(&self) -> Option<PathBuf> {
        let is_garbled = |path: &PathBuf| {
            matches!(Rig::load(path), Err(RigError::Invalid { .. } | RigError::Newer { .. }))
        };
        self.document.path.clone().filter(|path| !is_garbled(path))
    }

    fn save_to(&mut self, path: &Path, next: Option<Next>) -> Result<(), String> {
        self.document.save(path, self.camera.saved()).map_err(|error| error.to_string())?;
        self.watch_files();
        self.files.recent.add(path.into());
        self.status.tell(format!("Saved {}", file_name(path)));
        next.into_iter().for_each(|next| self.go_on(next));
        Ok(())
    }

    pub(crate) fn export_again(&mut self) {
        if let Some(target) = self.document.rig().export.clone() {
            self.export(target, Overwrite::NotInputs);
        }
    }

    pub(crate) fn export(&mut self, target: ExportTarget, overwrite: Overwrite) {
        if self.files.exporting.is_some() {
            return self.status.warn("The last export is still being written");
        }
        let (rig, mut library) = (self.document.rig().clone(), self.stage().library().clone());
        self.files.exporting = Some(Job::start(&self.context, move |progress| {
            library.load(&rig, &|path, share| progress.reading(path, share));
            progress.set(format!("Exporting {}", file_name(&target.path)), 0.5);
            let report = manylight_assets::export(&rig, &library, &target, overwrite);
            Ok((target, report))
        }));
    }

    pub(super) fn finish_exporting(&mut self) {
        match Job::take_finished(&mut self.files.exporting) {
            Some(Ok((target, Ok(report)))) => {
                let (lamps, name) = (counted(report.lights, "lamp"), file_name(&target.path));
                let done = format!("Exported {lamps} to {name}");
                if !report.notes.is_empty() {
                    self.alert(&done, report.notes.join("\n\n"));
                }
                self.status.tell(done);
                self.document.edit("Export destination", |rig| rig.export = Some(target));
            }
            Some(Ok((target, Err(ExportError::IsInput { .. })))) => {
                self.dialogs.push(Dialog::ReplaceInput(target));
            }
            Some(Ok((_, Err(error)))) => self.alert("Cannot export", error.to_string()),
            Some(Err(failure)) => self.alert("Cannot export", failure),
            None => {}
        }
    }

    /// Does what a path was asked for, or says why not.
    pub(crate) fn use_path(&mut self, purpose: Purpose, path: PathBuf) -> Result<(), String> {
        if matches!(purpose, Purpose::Projection | Purpose::Texture | Purpose::LightMap { .. }) {
            manylight_assets::load_image(&path).map_err(|error| error.to_string())?;
        }
        match purpose {
            Purpose::Open => self.leave(Next::Open(Some(path))),
            Purpose::Save(next) => self.save_to(&path, next)?,
            Purpose::Export(target) => {
                self.export(ExportTarget { path, ..target }, Overwrite::NotInputs);
            }
            Purpose::Screenshot => {
                let divider = self.document.rig().wipe.map_or(1.0, |wipe| wipe.position);
                let image = self.picture.capture(&mut self.document.stage.scene, divider)?;
                manylight_render::save_png(&image, &path).map_err(|error| error.to_string())?;
                self.status.tell(format!("Saved {}", file_name(&path)));
            }
            Purpose::Model => {
                let ahead = self.surface_at(self.viewport.rect.center()).map(|hit| hit.point);
                self.document.add_model(&path, ahead.unwrap_or(self.camera.pivot()));
            }
            Purpose::Locate(old) => {
                self.document.edit("Locate", |rig| rig.replace_path(&old, &path))
            }
            Purpose::Profile => {
                let profile =
                    manylight_assets::load_profile(&path).map_err(|error| error.to_string())?;
                self.document.edit_selected("Profile", |lamp, _| {
                    if lamp.kind != Kind::Sun {
                        lamp.profile = Some(path.clone());
                        lamp.intensity = Some(profile.peak_candela());
                    }
                });
            }
            Purpose::Projection => {
                self.set_kind(Kind::Spot);
                self.document
                    .edit_selected("Project", |lamp, _| lamp.projects = Some(path.clone()));
            }
            Purpose::Texture => self.document.edit_props(|prop| prop.texture = Some(path.clone())),
            Purpose::LightMap { model, material } => {
                let white = self.document.white_lux();
                self.document.edit_material(model, &material, |changes| {
                    changes.light_map = Some(path);
                    changes.light_map_lux.get_or_insert(white.round().max(1.0));
                });
            }
        }
        Ok(())
    }
}

/// A path's last part, for messages.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
