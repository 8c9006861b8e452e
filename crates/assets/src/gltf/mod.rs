//! glTF 2.0 import.
//!
//! The JSON is read into our own [`schema`], whose indices are checked as they are followed. The
//! `gltf` crate was rejected because it panics on broken files and misreads quantised ones.
//!
//! The cheap work comes first, so that a file past a limit is refused at once: the node tree and
//! the counts. Then images and meshes are decoded side by side, on all cores, and only those that
//! the scene shows.

mod accessor;
mod animation;
mod buffers;
pub(crate) mod container;
mod draco;
mod extensions;
mod hierarchy;
mod id;
mod lamps;
mod material;
mod mesh;
mod meshopt;
mod nodes;
mod reader;
mod schema;
mod schema_material;
mod spec_gloss;
mod surfaces;
mod tangents;
#[cfg(test)]
mod tests;
mod textures;

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    LoadError, Model,
    error::{At, Result},
    extras::FileExtras,
    files, limits,
};
use container::Container;
use hierarchy::Hierarchy;
pub(crate) use material::name as material_name;
use reader::Reader;
pub(crate) use textures::{FILTERS, WRAPS};

/// Where a model came from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// The file's content, if it is not on disk.
    pub bytes: Option<Arc<[u8]>>,
}

impl Source {
    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        match &self.bytes {
            Some(bytes) => Ok(Cow::Borrowed(bytes)),
            None => files::read(&self.path, limits::FILE_BYTES).map(Cow::Owned),
        }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

pub(crate) fn import(source: Source, progress: &(dyn Fn(f32) + Sync)) -> Result<Model, LoadError> {
    decode(&source, progress).map_err(|fault| fault.in_file(&source.path))
}

fn decode(source: &Source, progress: &(dyn Fn(f32) + Sync)) -> Result<Model> {
    let bytes = source.read()?;
    let container = Container::split(&bytes)?;
    container.check_counts()?;
    let document: schema::Document = container.parse()?;
    let mut reader = Reader::new(&document, bytes.len(), source.folder(), progress);
    extensions::check(&reader)?;
    let hierarchy = Hierarchy::walk(&reader)?;
    let plan = surfaces::Plan::new(&document, &hierarchy)?;
    reader.load_buffers(container.binary)?;

    let mut file_extras: FileExtras = reader.extras(&document.extras, "the file");
    let settings = file_extras.look.settings().at("extras.manylight")?;
    let mut views = std::mem::take(&mut file_extras.views);
    views.retain(|view| {
        let skip = |fault: &_| reader.warn(format!("the view {:?} is skipped: {fault}", view.name));
        view.validate().inspect_err(skip).is_ok()
    });
    let lamps = lamps::Lamps::new(file_extras).at("extras.manylight")?;
    let meshes = plan.decode(&reader)?;
    let nodes = nodes::read(&reader, &hierarchy, &meshes, &lamps)?;
    let animations = animation::read(&reader, &hierarchy, &nodes)?;
    let (warnings, named_files) = reader.finish();
    let own_file = source.bytes.is_none().then(|| source.path.clone());
    let files = own_file.into_iter().chain(named_files).collect();
    let (source, digest) = (source.clone(), container.digest());
    Ok(Model { nodes, animations, settings, views, warnings, files, source, digest })
}
