//! Opening a file. All the slow work, the upload to the GPU included, happens on a job's thread.

use std::path::PathBuf;

use eframe::egui_wgpu::RenderState;
use manylight_assets::{
    Stage,
    rig::{self, Rig},
    stage::Library,
};
use manylight_render::Renderer;

use super::{
    LostWork,
    job::{Job, Progress},
};
use crate::{
    Editor,
    document::{Document, Item},
    panels::{Dialog, Panels, counted},
    picking::Picker,
    picture,
    playback::Playback,
    viewport::{Camera, Viewport},
};

/// Until the viewport is laid out, its shape is taken to be this.
const ASPECT: f32 = 1.2;

pub(crate) enum Source {
    /// A file, or the demo.
    File(Option<PathBuf>),
    Lost(Box<LostWork>),
}

pub(super) struct Opened {
    source: Source,
    document: Document,
    camera: Camera,
    picker: Picker,
    renderer: Renderer,
    /// Whether the first view has none of the scene's own light, as from outside a closed level.
    is_dark: bool,
}

fn read(source: &Source, progress: &Progress) -> Result<Document, String> {
    let reading = |path: &std::path::Path, share| progress.reading(path, 0.7 * share);
    match source {
        Source::File(file) => {
            let stage = Stage::open_leniently(file.as_deref(), &reading);
            let home = file.as_deref().filter(|file| rig::is_rig(file)).map(rig::absolute);
            Ok(Document::new(stage.map_err(|error| error.to_string())?, home))
        }
        Source::Lost(lost) => {
            let mut library = Library::default();
            library.load(&lost.rig, &reading);
            let mut document =
                Document::new(Stage::new(lost.rig.clone(), library), lost.home.clone());
            let on_disk = lost.home.as_deref().and_then(|home| Rig::load(home).ok());
            document.set_saved(on_disk.unwrap_or_default());
            Ok(document)
        }
    }
}

fn open(source: Source, gpu: &RenderState, progress: &Progress) -> Result<Opened, String> {
    let mut document = read(&source, progress)?;
    progress.set("Sorting triangles", 0.7);
    let mut picker = Picker::default();
    picker.prepare(&document.stage.scene);
    progress.set("Preparing the GPU", 0.85);
    let camera = Camera::opening(&document, ASPECT);
    let renderer = picture::upload(gpu, &mut document.stage, &camera.viewpoint, ASPECT)
        .map_err(|error| format!("{}: {error}", document.title()))?;
    Ok(Opened { source, document, camera, picker, renderer, is_dark: false })
}

impl Opened {
    /// Only the window's thread may submit to the GPU.
    fn metered(mut self) -> Result<Self, String> {
        let ev100 = picture::metered(&mut self.renderer, &self.document.stage)
            .map_err(|error| format!("{}: {error}", self.document.title()))?;
        self.document.hold_exposure(ev100);
        self.is_dark = ev100.is_none();
        Ok(self)
    }
}

impl Editor {
    /// Replaces the work, unsaved or not, once the file has been read.
    pub(crate) fn open(&mut self, source: Source) {
        let gpu = self.picture.gpu.clone();
        let job = Job::start(&self.context, move |progress| open(source, &gpu, progress));
        self.files.opening = Some(job);
    }

    pub(super) fn finish_opening(&mut self) {
        match Job::take_finished(&mut self.files.opening).map(|opened| opened?.metered()) {
            Some(Ok(opened)) => self.install(opened),
            Some(Err(failure)) if self.files.has_opened => {
                self.alert("Cannot open the file", failure)
            }
            Some(Err(failure)) => self.files.first_failure = Some(failure),
            None => {}
        }
    }

    fn install(&mut self, opened: Opened) {
        let Opened { source, document, camera, picker, renderer, is_dark } = opened;
        self.picture.adopt(renderer);
        self.playback = Playback::opening(&document.stage);
        self.viewport = Viewport::opening(&document);
        self.viewport.work_light = is_dark;
        self.panels = Panels::default();
        (self.document, self.camera, self.picker) = (document, camera, picker);
        (self.files.has_opened, self.files.followed, self.files.reloading) = (true, None, None);
        self.dialogs.retain(|dialog| matches!(dialog, Dialog::Recover(_)));
        self.watch_files();
        self.ask_after_missing_files();
        let stage = &self.document.stage;
        let (triangles, lamps) = (stage.scene.triangle_count(), stage.lamps().len());
        let holds = format!("{} and {}", counted(triangles, "triangle"), counted(lamps, "lamp"));
        self.status.tell(format!("Opened {}: {holds}", self.document.title()));
        if let [only] = stage.lamps() {
            self.document.selection.insert(Item::Lamp(only.key.clone()));
        }
        match source {
            Source::File(None) => {}
            Source::File(Some(file)) => {
                self.files.recent.add(rig::absolute(&file));
                let level = self.document.rig().models.first().filter(|_| !rig::is_rig(&file));
                level.map(|level| level.id).into_iter().for_each(|id| self.doubt_unit_scale(id));
            }
            Source::Lost(lost) => self.files.autosave.take_over(*lost),
        }
    }

    /// Asks for a model's unit if, read as metres, it is too large for a level or too small to see.
    pub(super) fn doubt_unit_scale(&mut self, id: u32) {
        let bounds = self.document.bounds_of([&Item::Model(id)], &mut self.picker);
        let longest = 2.0 * bounds.half_size().max_element();
        if longest > 0.0 && !(0.02..400.0).contains(&longest) {
            self.dialogs.push(Dialog::UnitScale { model: id, size: 2.0 * bounds.half_size() });
        }
    }
}
