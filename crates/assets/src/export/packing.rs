//! Gathers a model's buffers and images, and turns a document into one file.
//!
//! One file can be replaced in one step, so an export never writes a second. A GLB takes in all
//! that the model names. A `.gltf` goes on naming the files in or below its own folder, and takes
//! in the rest, which an engine's project would not reach.

use std::{
    borrow::Cow,
    io,
    path::{Path, PathBuf},
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::document::{Content, Document, append, array, entry, is_empty, items, push, set, whole};
use crate::{
    Model,
    error::{At, Result, ensure},
    files::{self, Uri},
    gltf::container::Container,
    images,
    rig::absolute,
};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Glb,
    Gltf,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "glb" => Some(Self::Glb),
            "gltf" => Some(Self::Gltf),
            _ => None,
        }
    }
}

/// Reads a model's file again, as a document that can be written at `destination`.
pub fn unpack(model: &Model, format: Format, destination: &Path) -> Result<Document> {
    let bytes = model.source.read()?;
    let container = Container::split(&bytes)?;
    ensure!(container.digest() == model.digest, "it has changed since it was loaded");
    let mut root: Value = container.parse()?;
    let folder = absolute(destination).parent().map(PathBuf::from).unwrap_or_default();
    let relocation = Relocation { model, format, folder };
    let binary = relocation.gather_buffers(&mut root, container.binary)?;
    let mut document = Document::new(root, binary);
    for index in 0..items(&document.root["images"]).len() {
        relocation.gather_image(&mut document, index);
    }
    Ok(document)
}

struct Relocation<'a> {
    model: &'a Model,
    format: Format,
    /// The destination's.
    folder: PathBuf,
}

impl Relocation<'_> {
    /// Leaves the buffers that stay outside after a first one that holds all the others.
    fn gather_buffers(&self, root: &mut Value, chunk: Option<&[u8]>) -> Result<Vec<u8>> {
        let (mut buffers, mut binary, mut homes) = (vec![json!({})], Vec::new(), Vec::new());
        for (index, buffer) in items(&root["buffers"]).iter().enumerate() {
            let mut buffer = buffer.clone();
            let bytes = match self.uri(&buffer) {
                Some(Uri::File(path)) if self.stays(&path) || !self.model.files.contains(&path) => {
                    self.point_at(&mut buffer, &path);
                    None
                }
                Some(uri) => Some(Cow::Owned(uri.read().at(format_args!("buffers[{index}]"))?)),
                None => chunk.filter(|_| index == 0 && buffer["uri"].is_null()).map(Cow::Borrowed),
            };
            homes.push(match bytes {
                Some(bytes) => {
                    if binary.is_empty() {
                        set(&mut buffer, &["uri"], Value::Null);
                        buffers[0] = buffer;
                    }
                    (0, append(&mut binary, &bytes))
                }
                None => (push(&mut buffers, buffer), 0),
            });
        }
        *entry(root, &["buffers"]) = buffers.into();
        move_views(root, |buffer| homes.get(buffer).copied());
        Ok(binary)
    }

    /// An image that is missing, or of a kind that we do not know, is only named.
    fn gather_image(&self, document: &mut Document, index: usize) {
        let mut image = document.list("images")[index].take();
        let content = |uri: &Uri| {
            let bytes = uri.read().ok()?;
            Some((images::Format::of(&bytes).ok()?.media_type(), bytes))
        };
        let uri = self.uri(&image).filter(|_| image["bufferView"].is_null());
        let taken = uri.as_ref().filter(|uri| match uri {
            Uri::File(path) => !self.stays(path),
            Uri::Data(_) => self.format == Format::Glb,
        });
        match (taken.and_then(content), uri) {
            (Some((media_type, bytes)), _) => {
                set(&mut image, &["uri"], Value::Null);
                set(&mut image, &["bufferView"], document.add_view(&bytes, Content::IMAGE).into());
                set(&mut image, &["mimeType"], media_type.into());
            }
            (None, Some(Uri::File(path))) => self.point_at(&mut image, &path),
            (None, _) => {}
        }
        document.list("images")[index] = image;
    }

    fn uri<'v>(&self, holder: &'v Value) -> Option<Uri<'v>> {
        Uri::parse(holder["uri"].as_str()?, self.model.source.folder()).ok()
    }

    fn stays(&self, path: &Path) -> bool {
        self.format == Format::Gltf && absolute(path).starts_with(&self.folder)
    }

    fn point_at(&self, holder: &mut Value, path: &Path) {
        let Some(relative) = pathdiff::diff_paths(absolute(path), &self.folder) else { return };
        let steps = relative.iter().map(|step| step.to_string_lossy());
        let steps: Vec<_> =
            steps.map(|step| utf8_percent_encode(&step, ESCAPED).to_string()).collect();
        set(holder, &["uri"], steps.join("/").into());
    }
}

/// `home` gives a buffer's new index, and where its bytes start in that one.
fn move_views(root: &mut Value, home: impl Fn(usize) -> Option<(usize, usize)>) {
    let holders =
        ["", "/extensions/EXT_meshopt_compression", "/extensions/KHR_meshopt_compression"];
    for view in array(entry(root, &["bufferViews"])) {
        for holder in holders {
            if let Some(holder) = view.pointer_mut(holder)
                && let Some((buffer, start)) = whole(&holder["buffer"]).and_then(&home)
            {
                holder["buffer"] = buffer.into();
                if start > 0 {
                    holder["byteOffset"] =
                        (start + whole(&holder["byteOffset"]).unwrap_or(0)).into();
                }
            }
        }
    }
}

/// The bytes of the file.
pub fn pack(document: Document, format: Format) -> io::Result<Vec<u8>> {
    let Document { mut root, binary, .. } = document;
    let buffers = array(entry(&mut root, &["buffers"]));
    if binary.is_empty() {
        buffers.remove(0);
        move_views(&mut root, |buffer| Some((buffer.checked_sub(1)?, 0)));
    } else {
        set(&mut buffers[0], &["byteLength"], binary.len().into());
        if format == Format::Gltf {
            let uri = files::data_uri("application/octet-stream", &binary);
            set(&mut buffers[0], &["uri"], uri.into());
        }
    }
    if let Some(fields) = root.as_object_mut() {
        fields.retain(|_, field| !(field.is_array() && is_empty(field)));
    }
    match format {
        Format::Gltf => Ok(serde_json::to_vec_pretty(&root)?),
        Format::Glb => {
            let binary = Some(binary.as_slice()).filter(|binary| !binary.is_empty());
            Container { json: &serde_json::to_vec(&root)?, binary }.to_glb()
        }
    }
}
