//! Reading and writing a `.rig.toml`.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use toml_edit::{Array, Document, Item, Value, visit::Visit};

use super::{Rig, VERSION, check::Fault, layout, wording};
use crate::files;

/// Several times what the most lamps and props take, with every field set.
const MOST_BYTES: u64 = 8 << 20;

/// Why a rig could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum RigError {
    /// The system refused.
    #[error("{}: {cause}", .path.display())]
    File {
        /// The rig.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The text is not TOML, or has an unknown key or a senseless value.
    #[error("{}, line {line}: {message}", .path.display())]
    Invalid {
        /// The rig.
        path: PathBuf,
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        message: String,
    },
    /// A later Manylight wrote it.
    #[error(
        "{}: rig format version {version} is newer than version {VERSION}, which this Manylight reads",
        .path.display()
    )]
    Newer {
        /// The rig.
        path: PathBuf,
        /// The version that it states.
        version: i64,
    },
    /// The rig holds something that a file cannot, such as a path that is not Unicode.
    #[error("{}: cannot be written: {message}", .path.display())]
    Unwritable {
        /// The rig.
        path: PathBuf,
        /// What it holds.
        message: String,
    },
}

/// Whether a file's name says that it is a rig.
pub fn is_rig(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn read_text(path: &Path) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > MOST_BYTES {
        return Err(io::Error::other(format!("a rig may take at most {} MiB", MOST_BYTES >> 20)));
    }
    fs::read_to_string(path)
}

impl Rig {
    /// Reads a rig, but none of the files that it names.
    pub fn load(path: &Path) -> Result<Self, RigError> {
        let text = read_text(path).map_err(|cause| RigError::File { path: path.into(), cause })?;
        Self::parse(&text, path)
    }

    /// Reads `text` as if it were in the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self, RigError> {
        let invalid = |span: Option<std::ops::Range<usize>>, message: &str| {
            let before = text.bytes().take(span.map_or(0, |span| span.start));
            let line = 1 + before.filter(|byte| *byte == b'\n').count();
            RigError::Invalid { path: path.into(), line, message: wording::plain(message) }
        };
        let document = Document::parse(text).map_err(|e| invalid(e.span(), e.message()))?;
        let version = document.get("version");
        match version.and_then(Item::as_integer) {
            Some(version) if version > VERSION.into() => {
                return Err(RigError::Newer { path: path.into(), version });
            }
            Some(1..) => {}
            _ => {
                let message = format!("a rig starts with `version = {VERSION}`");
                return Err(invalid(version.and_then(Item::span), &message));
            }
        }
        let mut rig = Self::deserialize(toml_edit::de::Deserializer::from(document.clone()))
            .map_err(|e| invalid(e.span(), e.message()))?;
        let mut overlong = Overlong(None);
        overlong.visit_table(document.as_table());
        if let Some(list) = overlong.0 {
            let message = format!("invalid length {}, expected 3 numbers", list.len());
            return Err(invalid(list.span(), &message));
        }
        rig.validate().map_err(|fault| {
            invalid(locate(document.as_item(), &fault).span(), &fault.error.to_string())
        })?;
        rig.assign_ids();
        rig.make_paths_absolute(path);
        Ok(rig)
    }

    /// The text that belongs in the file at `path`, with the comments of its `earlier` text.
    pub fn to_text(&self, path: &Path, earlier: &str) -> Result<String, RigError> {
        let unwritable = |message| RigError::Unwritable { path: path.into(), message };
        self.validate().map_err(|fault| unwritable(fault.error.to_string()))?;
        let mut rig = self.clone();
        rig.make_paths_relative(path);
        let document = toml_edit::ser::to_document(&rig).map_err(|e| unwritable(e.to_string()))?;
        Ok(layout::arrange(document, earlier))
    }

    /// Replaces the file in one step, keeping its comments. A failure leaves it as it was.
    pub fn save(&self, path: &Path) -> Result<(), RigError> {
        let text = self.to_text(path, &read_text(path).unwrap_or_default())?;
        files::replace(path, text.as_bytes())
            .map_err(|cause| RigError::File { path: path.into(), cause })
    }
}

/// Finds a list of more than three numbers, as decimal commas make. Serde would drop the rest.
struct Overlong<'a>(Option<&'a Array>);

impl<'a> Visit<'a> for Overlong<'a> {
    fn visit_table_like_kv(&mut self, key: &'a str, item: &'a Item) {
        // The one list of numbers that has any length.
        if !(key == "deleted" && item.is_array()) {
            toml_edit::visit::visit_table_like_kv(self, key, item);
        }
    }

    fn visit_array(&mut self, list: &'a Array) {
        if list.len() > 3 && !list.iter().all(Value::is_inline_table) {
            self.0.get_or_insert(list);
        }
        toml_edit::visit::visit_array(self, list);
    }
}

/// The faulty value, or failing that the nearest table around it.
fn locate<'a>(root: &'a Item, fault: &Fault) -> &'a Item {
    let table = fault.table.iter().fold(root, |item, key| {
        item.get(key).or_else(|| item.get(key.parse::<usize>().ok()?)).unwrap_or(item)
    });
    fn find<'a>(item: &'a Item, field: &str) -> Option<&'a Item> {
        let mut inner = item.as_table_like()?.iter();
        item.get(field).or_else(|| inner.find_map(|(_, item)| find(item, field)))
    }
    find(table, fault.error.field.split(' ').next().unwrap_or_default()).unwrap_or(table)
}
