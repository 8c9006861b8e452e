//! A glTF file as raw JSON and one buffer, to add to.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::extras;

pub struct Document {
    pub root: Value,
    /// The content of buffer 0.
    pub binary: Vec<u8>,
    /// For each list that has been added to, where each entry is.
    entries: HashMap<&'static str, HashMap<Value, usize>>,
    /// The index and start of each view into `binary`, by its length and content.
    views: HashMap<(usize, Content), Vec<(usize, usize)>>,
}

/// What a buffer view holds. glTF lets only views of one kind be shared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Content {
    target: Option<usize>,
    stride: Option<usize>,
}

impl Content {
    pub const IMAGE: Self = Self { target: None, stride: None };
    pub const INDICES: Self = Self { target: Some(34963), stride: None };

    pub fn vertices(stride: usize) -> Self {
        Self { target: Some(34962), stride: Some(stride) }
    }
}

impl Default for Document {
    fn default() -> Self {
        let asset = json!({ "version": "2.0", "generator": "Manylight" });
        Self::new(json!({ "asset": asset, "buffers": [{}] }), Vec::new())
    }
}

impl Document {
    pub fn new(root: Value, binary: Vec<u8>) -> Self {
        let mut views: HashMap<_, Vec<_>> = HashMap::new();
        for (index, view) in items(&root["bufferViews"]).iter().enumerate() {
            if whole(&view["buffer"]) == Some(0) {
                let [start, length] =
                    ["byteOffset", "byteLength"].map(|key| whole(&view[key]).unwrap_or(0));
                let content =
                    Content { target: whole(&view["target"]), stride: whole(&view["byteStride"]) };
                views.entry((length, content)).or_default().push((index, start));
            }
        }
        Self { root, binary, entries: HashMap::new(), views }
    }

    /// One of the top-level lists.
    pub fn list(&mut self, name: &str) -> &mut Vec<Value> {
        array(entry(&mut self.root, &[name]))
    }

    /// The index of this entry, which is added unless the list has its like. So props share what
    /// they can, and exporting onto an earlier export adds nothing that is there.
    pub fn add(&mut self, list: &'static str, value: Value) -> usize {
        let (value, values) = (tidy(value), array(entry(&mut self.root, &[list])));
        let known =
            self.entries.entry(list).or_insert_with(|| values.iter().cloned().zip(0..).collect());
        *known.entry(value).or_insert_with_key(|value| push(values, value.clone()))
    }

    /// As [`add`](Self::add), for a buffer view.
    pub fn add_view(&mut self, bytes: &[u8], content: Content) -> usize {
        let as_long = self.views.entry((bytes.len(), content)).or_default();
        let holds = |start: usize| self.binary.get(start..start + bytes.len()) == Some(bytes);
        if let Some((index, _)) = as_long.iter().find(|(_, start)| holds(*start)) {
            return *index;
        }
        let start = append(&mut self.binary, bytes);
        let view = tidy(json!({
            "buffer": 0,
            "byteOffset": start,
            "byteLength": bytes.len(),
            "byteStride": content.stride,
            "target": content.target,
        }));
        let index = push(array(entry(&mut self.root, &["bufferViews"])), view);
        as_long.push((index, start));
        index
    }

    /// Declares that the file uses an extension.
    pub fn uses(&mut self, extension: &str) {
        let used = self.list("extensionsUsed");
        if !used.iter().any(|name| name == extension) {
            used.push(extension.into());
        }
    }
}

/// Adds bytes at a start that suits any accessor, and returns that start.
pub fn append(binary: &mut Vec<u8>, bytes: &[u8]) -> usize {
    let start = binary.len().next_multiple_of(4);
    binary.resize(start, 0);
    binary.extend_from_slice(bytes);
    start
}

/// Returns the new entry's index.
pub fn push(list: &mut Vec<Value>, value: Value) -> usize {
    list.push(value);
    list.len() - 1
}

/// The value under these keys, made if need be.
pub fn entry<'a>(value: &'a mut Value, keys: &[&str]) -> &'a mut Value {
    keys.iter().fold(value, |value, key| object(value).entry(*key).or_insert(Value::Null))
}

fn object(value: &mut Value) -> &mut Map<String, Value> {
    match value {
        Value::Object(object) => object,
        other => {
            *other = json!({});
            object(other)
        }
    }
}

/// The value as a list, made one if need be.
pub fn array(value: &mut Value) -> &mut Vec<Value> {
    match value {
        Value::Array(list) => list,
        other => {
            *other = json!([]);
            array(other)
        }
    }
}

/// Empty unless the value is a list.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An index or a size, which a file may write as `3.0`.
pub fn whole(value: &Value) -> Option<usize> {
    value.as_f64().map(|number| number as usize)
}

/// Sets the value under these keys. Null, `[]` and `{}` remove it, along with the objects that this
/// leaves empty, because glTF forbids most empty things.
pub fn set(holder: &mut Value, keys: &[&str], value: Value) {
    let Some((key, inner)) = keys.split_first() else { return *holder = tidy(value) };
    let place = entry(holder, &[key]);
    set(place, inner, value);
    if is_empty(place) {
        object(holder).shift_remove(*key);
    }
}

pub fn is_empty(value: &Value) -> bool {
    value.is_null() || *value == json!([]) || *value == json!({})
}

/// Replaces our part of an object's extras.
pub fn set_extras(holder: &mut Value, ours: &impl Serialize) {
    let (ours, theirs) = (tidy(json!(ours)), &holder["extras"]);
    if !theirs.is_null() && !theirs.is_object() {
        if is_empty(&ours) {
            return;
        }
        // Extras may be any value, but only an object can hold ours beside it.
        *entry(holder, &["extras"]) = json!({ "value": holder["extras"] });
    }
    set(holder, &["extras", extras::KEY], ours);
}

/// Drops null fields, and writes each `f32` in its shortest form: 0.8, not 0.800000011920929.
fn tidy(value: Value) -> Value {
    match value {
        Value::Array(list) => list.into_iter().map(tidy).collect(),
        Value::Object(object) => (object.into_iter())
            .filter(|(_, field)| !field.is_null())
            .map(|(key, field)| (key, tidy(field)))
            .collect(),
        Value::Number(number) if number.is_f64() => {
            let short = number.as_f64().map(|number| (number as f32).to_string());
            json!(short.and_then(|short| short.parse::<f64>().ok()))
        }
        other => other,
    }
}
