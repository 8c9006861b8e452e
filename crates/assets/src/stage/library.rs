//! The files that a rig names, read once and shared.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use manylight_core::{Image, LampProfile};

use crate::{
    LoadError, Model,
    rig::{DEMO, Rig},
};

/// Why one of a rig's files could not be read. The message names the file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct FileError {
    /// The file, as the rig names it.
    pub path: PathBuf,
    /// What its reader said.
    pub cause: Arc<LoadError>,
}

/// Is told, from any thread, which file is being read and the share of it that is done.
pub type Progress<'a> = &'a (dyn Fn(&Path, f32) + Sync);

/// Differs whenever a file has been written, made or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(Option<(SystemTime, u64)>);

impl Stamp {
    /// The file's stamp now.
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok())
    }

    /// The stamp of a file that was read since `start`. One written meanwhile gets a stamp that it
    /// does not have, so that it is read again.
    fn read_since(path: &Path, start: SystemTime) -> Self {
        let settled = |(time, _): &(SystemTime, u64)| !(start..SystemTime::now()).contains(time);
        Self(Self::of(path).0.filter(settled))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Use {
    Model,
    Profile,
    Picture,
}

#[derive(Clone)]
enum Content {
    Model(Arc<Model>),
    Profile(Arc<LampProfile>),
    Picture(Arc<Image>),
}

#[derive(Clone)]
struct Entry {
    content: Result<Content, FileError>,
    stamps: Vec<(PathBuf, Stamp)>,
}

/// Models, profiles and pictures. Copies share them, so one can load on another thread.
#[derive(Clone, Default)]
pub struct Library {
    entries: HashMap<(Use, PathBuf), Entry>,
}

fn needs(rig: &Rig) -> BTreeSet<(Use, &Path)> {
    let (mut needs, mut pictures, mut profiles) = (BTreeSet::new(), Vec::new(), Vec::new());
    for model in &rig.models {
        needs.insert((Use::Model, model.path.as_path()));
        pictures.extend(model.materials.values().flat_map(|changes| &changes.light_map));
        profiles.extend(model.lights.values().flat_map(|changes| changes.profile()));
        pictures.extend(model.lights.values().flat_map(|changes| changes.projects()));
    }
    pictures.extend(rig.props.iter().flat_map(|prop| &prop.texture));
    profiles.extend(rig.lights.iter().flat_map(|lamp| &lamp.profile));
    pictures.extend(rig.lights.iter().flat_map(|lamp| &lamp.projects));
    needs.extend(profiles.into_iter().map(|path| (Use::Profile, path.as_path())));
    needs.extend(pictures.into_iter().map(|path| (Use::Picture, path.as_path())));
    needs
}

fn read(kind: Use, path: &Path, progress: Progress) -> Entry {
    let start = SystemTime::now();
    progress(path, 0.0);
    let content = match kind {
        Use::Model if path == Path::new(DEMO) => Model::demo().map(Arc::new).map(Content::Model),
        Use::Model => Model::load_with_progress(path, |share| progress(path, share))
            .map(Arc::new)
            .map(Content::Model),
        Use::Profile => crate::load_profile(path).map(Arc::new).map(Content::Profile),
        Use::Picture => crate::load_image(path).map(Arc::new).map(Content::Picture),
    };
    let mut files = BTreeSet::from([path]);
    if let Ok(Content::Model(model)) = &content {
        files.extend(model.files.iter().map(PathBuf::as_path));
    }
    let stamps = files.iter().map(|file| (file.into(), Stamp::read_since(file, start))).collect();
    Entry {
        content: content.map_err(|cause| FileError { path: path.into(), cause: cause.into() }),
        stamps,
    }
}

impl Library {
    /// Whether the rig names a file that has not been tried.
    pub fn lacks(&self, rig: &Rig) -> bool {
        needs(rig).into_iter().any(|(kind, path)| self.entry(kind, path).is_none())
    }

    /// Reads the files that it lacks. See [`Self::failures`].
    pub fn load(&mut self, rig: &Rig, progress: Progress) {
        for (kind, path) in needs(rig) {
            self.entries.entry((kind, path.into())).or_insert_with(|| read(kind, path, progress));
        }
    }

    /// Reads again whatever has changed on disk. A file that no longer reads, as when it is half
    /// written, keeps its last good content; its error is returned.
    pub fn reload(&mut self, progress: Progress) -> Vec<FileError> {
        let mut failures = Vec::new();
        for ((kind, path), entry) in &mut self.entries {
            if entry.stamps.iter().all(|(file, stamp)| Stamp::of(file) == *stamp) {
                continue;
            }
            entry.stamps.iter_mut().for_each(|(file, stamp)| *stamp = Stamp::of(file));
            match read(*kind, path, progress) {
                Entry { content: Err(failure), .. } => {
                    entry.content = entry.content.clone().map_err(|_| failure.clone());
                    failures.push(failure);
                }
                fresh => *entry = fresh,
            }
        }
        failures
    }

    /// The rig's files that have never been read successfully.
    pub fn failures(&self, rig: &Rig) -> Vec<FileError> {
        let entries = needs(rig).into_iter().filter_map(|(kind, path)| self.entry(kind, path));
        entries.filter_map(|entry| entry.content.as_ref().err().cloned()).collect()
    }

    /// Every file that it read or looked for, as it was then.
    pub fn stamps(&self) -> Vec<(PathBuf, Stamp)> {
        self.entries.values().flat_map(|entry| entry.stamps.clone()).collect()
    }

    /// An IES file, if it has been read.
    pub fn profile(&self, path: &Path) -> Option<Arc<LampProfile>> {
        let Content::Profile(profile) = self.content(Use::Profile, path)? else { return None };
        Some(profile.clone())
    }

    pub(super) fn model(&self, path: &Path) -> Option<Arc<Model>> {
        let Content::Model(model) = self.content(Use::Model, path)? else { return None };
        Some(model.clone())
    }

    pub(super) fn picture(&self, path: &Path) -> Option<Arc<Image>> {
        let Content::Picture(image) = self.content(Use::Picture, path)? else { return None };
        Some(image.clone())
    }

    fn entry(&self, kind: Use, path: &Path) -> Option<&Entry> {
        self.entries.get(&(kind, path.into()))
    }

    fn content(&self, kind: Use, path: &Path) -> Option<&Content> {
        self.entry(kind, path)?.content.as_ref().ok()
    }
}
