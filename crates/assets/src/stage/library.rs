//! The files that a rig names, read once and shared.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use manylight_core::{Image, LampProfile, Light};

use super::name_paths::NamePaths;
use crate::{
    LoadError, Model,
    rig::{DEMO, Lamp, Rig},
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
    Model(Arc<Model>, Arc<NamePaths>),
    Profile(Arc<LampProfile>),
    Picture(Arc<Image>),
}

impl From<Model> for Content {
    fn from(model: Model) -> Self {
        let paths = NamePaths::new(&model.nodes);
        Self::Model(model.into(), paths.into())
    }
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

/// Whether a model's light has a profile or a picture, which only that model holds.
pub(super) fn embeds_files(light: &Light) -> bool {
    light.profile.is_some() || light.projected.is_some()
}

fn needs(rig: &Rig) -> BTreeSet<(Use, &Path)> {
    let (mut needs, mut pictures, mut profiles) = (BTreeSet::new(), Vec::new(), Vec::new());
    let mut lenders: Vec<_> = rig.lights.iter().flat_map(|lamp| &lamp.borrows).collect();
    for model in &rig.models {
        lenders.extend(model.lights.values().flat_map(|changes| changes.borrows()));
        needs.insert((Use::Model, model.path.as_path()));
        pictures.extend(model.materials.values().flat_map(|changes| &changes.light_map));
        profiles.extend(model.lights.values().flat_map(|changes| changes.profile()));
        pictures.extend(model.lights.values().flat_map(|changes| changes.projects()));
    }
    pictures.extend(rig.props.iter().flat_map(|prop| &prop.texture));
    profiles.extend(rig.lights.iter().flat_map(|lamp| &lamp.profile));
    pictures.extend(rig.lights.iter().flat_map(|lamp| &lamp.projects));
    needs.extend(lenders.into_iter().map(|lender| (Use::Model, lender.file.as_path())));
    needs.extend(profiles.into_iter().map(|path| (Use::Profile, path.as_path())));
    needs.extend(pictures.into_iter().map(|path| (Use::Picture, path.as_path())));
    needs
}

fn read(kind: Use, path: &Path, progress: Progress) -> Entry {
    let start = SystemTime::now();
    progress(path, 0.0);
    let content = match kind {
        Use::Model if path == Path::new(DEMO) => Model::demo().map(Content::from),
        Use::Model => {
            Model::load_with_progress(path, |share| progress(path, share)).map(Content::from)
        }
        Use::Profile => crate::load_profile(path).map(Arc::new).map(Content::Profile),
        Use::Picture => crate::load_image(path).map(Arc::new).map(Content::Picture),
    };
    let mut files = BTreeSet::from([path]);
    if let Ok(Content::Model(model, _)) = &content {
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

    pub(super) fn model(&self, path: &Path) -> Option<(&Arc<Model>, &Arc<NamePaths>)> {
        let Content::Model(model, paths) = self.content(Use::Model, path)? else { return None };
        Some((model, paths))
    }

    /// The light that a lamp borrows from. If an export onto that file has removed it, the lamp's
    /// own exported copy holds the same.
    pub(super) fn lender(&self, lamp: &Lamp) -> Option<&Light> {
        let lender = lamp.borrows.as_ref()?;
        let (model, paths) = self.model(&lender.file)?;
        let named = paths.find(&lender.light).map(|index| &model.nodes[index]);
        let copies = model.nodes.iter().filter(|node| node.exported.id == Some(lamp.id));
        let mut lights = named.into_iter().chain(copies).filter_map(|node| node.light.as_ref());
        lights.find(|light| embeds_files(light))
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
