//! Makes a serialised rig pleasant to read: a table for each thing, short numbers, and the comments
//! that a person wrote in the file before.

use std::collections::HashMap;

use toml_edit::{Decor, DocumentMut, Formatted, Item, RawString, Table, visit_mut::VisitMut};

pub(super) fn arrange(mut document: DocumentMut, earlier: &str) -> String {
    ShortFloats.visit_document_mut(&mut document);
    expand_children(&mut document);
    let models = document.get_mut("models").and_then(Item::as_array_of_tables_mut);
    for model in models.into_iter().flat_map(|models| models.iter_mut()) {
        expand_children(model);
        for changes in model.iter_mut().filter_map(|(_, item)| item.as_table_mut()) {
            changes.set_implicit(true);
            expand_children(changes);
        }
    }
    if let Ok(earlier) = earlier.parse::<DocumentMut>() {
        copy_comments(&earlier, &mut document);
        if let Some(comment) = comment(Some(earlier.trailing())) {
            document.set_trailing(comment);
        }
    }
    document.to_string()
}

/// Every number in a rig is an `f32`, which would otherwise print with an `f64`'s digits.
struct ShortFloats;

impl VisitMut for ShortFloats {
    fn visit_float_mut(&mut self, node: &mut Formatted<f64>) {
        let exact = *node.value() as f32;
        let short = exact.to_string().parse().ok().filter(|short| *short as f32 == exact);
        *node = Formatted::new(short.unwrap_or(exact.into()));
    }
}

/// Turns inline tables and lists of them into tables with headers.
fn expand_children(table: &mut Table) {
    for (_, item) in table.iter_mut() {
        *item = match std::mem::take(item).into_table() {
            Ok(table) => Item::Table(table),
            Err(other) => other.into_array_of_tables().map_or_else(|same| same, Item::from),
        };
    }
}

fn comment(text: Option<&RawString>) -> Option<String> {
    text?.as_str().filter(|text| text.contains('#')).map(|text| text.replace('\r', ""))
}

fn copy_decor(from: &Decor, to: &mut Decor) {
    if let Some(comment) = comment(from.prefix()) {
        to.set_prefix(comment);
    }
    if let Some(comment) = comment(from.suffix()) {
        to.set_suffix(comment);
    }
}

fn copy_comments(from: &Table, to: &mut Table) {
    copy_decor(from.decor(), to.decor_mut());
    for (mut key, item) in to.iter_mut() {
        let Some((old_key, old_item)) = from.get_key_value(key.get()) else { continue };
        match (old_item, item) {
            (Item::Value(old), Item::Value(new)) => {
                copy_decor(old_key.leaf_decor(), key.leaf_decor_mut());
                copy_decor(old.decor(), new.decor_mut());
            }
            (Item::Table(old), Item::Table(new)) => copy_comments(old, new),
            (Item::ArrayOfTables(old), Item::ArrayOfTables(new)) => {
                let mut known: HashMap<_, _> =
                    old.iter().filter_map(|old| Some((identities(old).next()?, old))).collect();
                for new in new.iter_mut() {
                    let old = identities(new).find_map(|identity| known.remove(&identity));
                    old.into_iter().for_each(|old| copy_comments(old, new));
                }
            }
            _ => {}
        }
    }
}

/// What a lamp, prop, model or view can be recognised by, best first.
fn identities(table: &Table) -> impl Iterator<Item = String> {
    let id = table.get("id").and_then(Item::as_integer).map(|id| format!("id {id}"));
    let text = |key| Some(format!("{key} {}", table.get(key)?.as_str()?));
    [id, text("name"), text("path")].into_iter().flatten()
}
