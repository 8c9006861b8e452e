//! Following files that change on disk, and reading those that an edit names.

use std::{path::PathBuf, sync::Arc};

use manylight_assets::{
    Stage,
    rig::Rig,
    stage::{FileError, Library, Stamp},
};
use manylight_render::Renderer;

use super::job::Job;
use crate::{Editor, panels::Dialog, picking::Picker, picture};

pub(super) struct Reloaded {
    library: Library,
    /// It knows the new meshes already.
    picker: Picker,
    /// One that has uploaded them, if any model is new or has changed.
    renderer: Option<Renderer>,
    /// Files that changed and no longer read.
    broken: Vec<FileError>,
}

impl Editor {
    /// Reads the rig's new and changed files in the background.
    pub(super) fn reload(&mut self) {
        if self.files.reloading.is_some() {
            return;
        }
        let (rig, mut picker) = (self.document.rig().clone(), self.picker.clone());
        let mut library = self.document.stage.library().clone();
        let shown: Vec<_> =
            self.stage().models().iter().map(|staged| staged.model.clone()).collect();
        let (gpu, viewpoint) = (self.picture.gpu.clone(), self.camera.viewpoint);
        let aspect = self.viewport.aspect();
        self.files.reloading = Some(Job::start(&self.context, move |progress| {
            let reading = |path: &std::path::Path, share| progress.reading(path, share);
            let broken = library.reload(&reading);
            library.load(&rig, &reading);
            // It shares its meshes and pictures with the document's stage, which edits may change meanwhile.
            let mut stage = Stage::new(rig, library.clone());
            picker.prepare(&stage.scene);
            let is_shown = |model| shown.iter().any(|shown| Arc::ptr_eq(shown, model));
            let mut renderer = None;
            if !stage.models().iter().all(|staged| is_shown(&staged.model)) {
                progress.set("Preparing the GPU", 0.85);
                // After a failure the present renderer tries, and shows its reason in the picture.
                renderer = picture::upload(&gpu, &mut stage, &viewpoint, aspect).ok();
            }
            Ok(Reloaded { library, picker, renderer, broken })
        }));
    }

    pub(super) fn finish_reloading(&mut self) {
        let Reloaded { library, picker, renderer, broken } =
            match Job::take_finished(&mut self.files.reloading) {
                Some(Ok(reloaded)) => reloaded,
                Some(Err(failure)) => return self.status.warn(failure),
                None => return,
            };
        let missing_before: Vec<PathBuf> = self.missing_files().map(|file| file.path).collect();
        let was_staged = |id: &u32| self.document.stage.model(*id).is_some();
        let added = self.document.rig().models.iter().skip(1).map(|model| model.id);
        let awaited: Vec<u32> = added.filter(|id| !was_staged(id)).collect();
        self.picker = picker;
        renderer.into_iter().for_each(|renderer| self.picture.replace_renderer(renderer));
        self.document.set_library(library);
        self.watch_files();
        if let Some(failure) = broken.first() {
            self.status.warn(format!("Kept the last good version. {failure}"));
        } else if self.status.is_warning() {
            self.status.clear();
        }
        self.reread_rig();
        let newly_missing =
            self.missing_files().filter(|file| !missing_before.contains(&file.path));
        self.dialogs.extend(newly_missing.map(Dialog::Missing));
        awaited.into_iter().for_each(|id| self.doubt_unit_scale(id));
    }

    /// The rig's files that cannot be read.
    pub(crate) fn missing_files(&self) -> std::vec::IntoIter<FileError> {
        self.document.stage.library().failures(self.document.rig()).into_iter()
    }

    pub(super) fn ask_after_missing_files(&mut self) {
        self.dialogs.extend(self.missing_files().map(Dialog::Missing));
    }

    pub(super) fn watch_files(&self) {
        let mut files = self.document.stage.library().stamps();
        files.extend(self.document.path.clone().map(|path| (path.clone(), Stamp::of(&path))));
        self.files.watcher.watch(files);
    }

    /// Takes in edits that were made to the rig's own file, as a step that can be undone.
    fn reread_rig(&mut self) {
        let mut on_disk = match self.document.path.as_deref().map(Rig::load) {
            Some(Ok(rig)) => rig,
            Some(Err(error)) => return self.status.warn(error.to_string()),
            None => return,
        };
        on_disk.editor.camera.clone_from(&self.document.saved().editor.camera);
        on_disk.settings.exposure =
            on_disk.settings.exposure.or(self.document.saved().settings.exposure);
        if on_disk == *self.document.saved() {
            return;
        }
        if self.document.is_unsaved() {
            self.dialogs.retain(|dialog| !matches!(dialog, Dialog::ChangedOnDisk));
            self.dialogs.push(Dialog::ChangedOnDisk);
            self.document.set_saved(on_disk);
        } else {
            self.document.set_saved(on_disk);
            self.document.revert();
            self.status.tell("The rig changed on disk, and was read again");
        }
    }
}
