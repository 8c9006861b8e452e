//! The small controls that every panel is made of.

use std::{fmt::Display, ops::RangeInclusive, path::PathBuf};

use eframe::egui::{
    Align, Button, CollapsingHeader, ComboBox, DragValue, Label, Layout, Response, RichText,
    TextEdit, Ui,
    text::{CCursor, CCursorRange},
    text_edit::TextEditState,
    vec2,
};
use lucide_icons::Icon;
use strum::VariantArray;

pub(crate) use crate::document::significant;
use crate::{files::file_name, theme};

const LABEL_WIDTH: f32 = 76.0;

/// For values with no natural bounds.
pub const ANY: RangeInclusive<f32> = -1e9..=1e9;

/// Such as `1 lamp` or `2,048 lamps`.
pub fn counted(count: usize, noun: &str) -> String {
    let digits = count.to_string().into_bytes();
    let groups: Vec<_> = digits.rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {noun}{}", groups.join(","), if count == 1 { "" } else { "s" })
}

/// A name from the command line, such as `half-lambert`, as a caption.
pub fn title(name: &impl Display) -> String {
    let spellings = [("pbr", "PBR"), ("agx", "AgX"), ("gltf", "glTF"), ("f-lambert", "f Lambert")];
    let mut name = name.to_string();
    let first = name.starts_with("gltf");
    name = spellings.iter().fold(name, |name, (plain, proper)| name.replace(plain, proper));
    if let Some(initial) = name.get_mut(..1).filter(|_| !first) {
        initial.make_ascii_uppercase();
    }
    name.replace('-', " ")
}

pub fn section(ui: &mut Ui, name: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    let header = CollapsingHeader::new(RichText::new(name).strong()).default_open(open);
    header.show_unindented(ui, |ui| {
        contents(ui);
        ui.add_space(4.0);
    });
}

/// A label, and controls beside it.
pub fn row<R>(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let line = |ui: &mut Ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(Label::new(RichText::new(label).weak()).truncate());
        });
        ui.name_inputs(label, controls)
    };
    ui.push_id(label, |ui| ui.horizontal(line).inner).inner
}

pub fn fact(ui: &mut Ui, label: &str, value: impl Into<String>) {
    row(ui, label, |ui| ui.add(Label::new(value.into()).truncate()));
}

/// A number that changes by `step` for each point that it is dragged.
pub fn number(
    ui: &mut Ui,
    value: &mut f32,
    step: f32,
    range: RangeInclusive<f32>,
    unit: &str,
) -> Response {
    let drag = DragValue::new(value).speed(step).range(range).suffix(unit);
    let drag = drag.custom_formatter(|value, _| significant(value as f32, 5).to_string());
    let drag = drag.custom_parser(|text| parse_number(text, unit));
    // Its unit would otherwise be its name, in place of its row's label.
    ui.add(drag.clamp_existing_to_range(false).update_while_editing(false)).accessible_name("")
}

/// Takes a unit after the number, and a decimal comma. `1,500` could mean either, so it is refused.
fn parse_number(text: &str, unit: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches(unit.trim()).replace(' ', "").replace('−', "-");
    let is_ambiguous =
        text.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole != "0");
    text.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite() && !is_ambiguous)
}

/// An amount that may be tiny or vast, and so is dragged in proportion to itself.
pub fn amount(ui: &mut Ui, value: &mut f32, least: f32, unit: &str) -> Response {
    let step = (0.01 * *value).max(least).max(1e-4);
    number(ui, value, step, least..=1e12, unit)
}

/// X, Y and Z. Returns the index of the one that changed.
pub fn triple(
    ui: &mut Ui,
    values: &mut [f32; 3],
    step: f32,
    range: RangeInclusive<f32>,
) -> Option<usize> {
    let width = ((ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0).floor();
    ui.spacing_mut().interact_size.x = width.max(0.0);
    ui.spacing_mut().button_padding.x = 2.0;
    let mut changed = None;
    for (axis, value) in values.iter_mut().enumerate() {
        let mut shown = (*value * 1e3).round() / 1e3;
        let response = number(ui, &mut shown, step, range.clone(), "");
        let rect = response.rect;
        ui.painter().hline(
            rect.x_range().shrink(4.0),
            rect.bottom() - 1.0,
            (1.0, theme::AXES[axis]),
        );
        if response.changed() {
            (*value, changed) = (shown, Some(axis));
        }
    }
    changed
}

/// A linear colour, rounded so that the file stays readable.
pub fn color(ui: &mut Ui, value: &mut [f32; 3]) -> Response {
    let tidy = |color: [f32; 3]| color.map(|channel| significant(channel, 3));
    // The picker knows a grey's hue only by the exact colour that it last gave.
    let id = ui.next_auto_id().with("exact");
    let exact = ui.data(|data| data.get_temp(id)).filter(|exact| tidy(*exact) == *value);
    let mut picked = exact.unwrap_or(*value);
    let response = ui.color_edit_button_rgb(&mut picked);
    if response.changed() {
        ui.data_mut(|data| data.insert_temp(id, picked));
        *value = tidy(picked);
    }
    response
}

pub fn text(ui: &mut Ui, value: &mut String, hint: &str) -> Response {
    ui.add(TextEdit::singleline(value).hint_text(hint).desired_width(ui.available_width()))
}

pub fn focus_and_select(field: &Response) {
    let mut state = TextEditState::default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(u32::MAX as usize));
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
    field.request_focus();
}

/// A drop-down list of values and their captions.
pub fn list<T: PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
) -> Response {
    let options: Vec<_> = options.into_iter().collect();
    let current = options.iter().find(|(option, _)| option == value).map(|(_, name)| name.as_str());
    let combo =
        ComboBox::from_id_salt(ui.next_auto_id()).selected_text(current.unwrap_or_default());
    let entries = |ui: &mut Ui| {
        options.into_iter().for_each(|(option, name)| _ = ui.selectable_value(value, option, name));
    };
    combo.show_ui(ui, entries).response
}

pub fn choice<T: VariantArray + Copy + PartialEq + Display>(
    ui: &mut Ui,
    value: &mut T,
) -> Response {
    list(ui, value, T::VARIANTS.iter().map(|variant| (*variant, title(variant))))
}

pub fn optional_choice<T>(ui: &mut Ui, value: &mut Option<T>, none: &str) -> Response
where
    T: VariantArray + Copy + PartialEq + Display,
{
    let variants = T::VARIANTS.iter().map(|variant| (Some(*variant), title(variant)));
    list(ui, value, [(None, none.into())].into_iter().chain(variants))
}

/// A box that fills an option with `default`, or empties it.
pub fn switch<T>(ui: &mut Ui, value: &mut Option<T>, caption: &str, default: T) {
    if ui.checkbox(&mut value.is_some(), caption).changed() {
        *value = value.take().xor(Some(default));
    }
}

pub fn icon_button(ui: &mut Ui, icon: Icon, hint: &str) -> Response {
    let button = Button::new(icon.unicode().to_string()).frame_when_inactive(false);
    ui.add(button).accessible_name(hint).on_hover_text(hint)
}

pub fn icon_toggle(ui: &mut Ui, icon: Icon, hint: &str, on: &mut bool) {
    ui.toggle_value(on, icon.unicode().to_string()).accessible_name(hint).on_hover_text(hint);
}

/// A file that can be chosen or cleared. Returns whether one is to be chosen.
pub fn file(ui: &mut Ui, path: &mut Option<PathBuf>) -> bool {
    if path.is_some() && icon_button(ui, Icon::X, "Remove").clicked() {
        *path = None;
    }
    ui.add(Button::new(path.as_deref().map_or("Choose…".into(), file_name)).truncate()).clicked()
}

/// Returns the file that was clicked.
pub fn recent_files(ui: &mut Ui, files: &[PathBuf]) -> Option<PathBuf> {
    let entry = |path: &&PathBuf| {
        let folder = RichText::new(path.parent().map(file_name).unwrap_or_default());
        let button =
            Button::new(file_name(path)).right_text(folder.weak()).frame_when_inactive(false);
        ui.add(button).on_hover_text(path.display().to_string()).clicked()
    };
    files.iter().filter(entry).last().cloned()
}

/// A dialog's buttons, with the usual answer first. Returns the index of the one clicked.
pub fn answers(ui: &mut Ui, captions: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let button = |ui: &mut Ui, index: usize| {
        ui.add(Button::new(captions[index]).selected(index == 0).min_size(vec2(76.0, 26.0)))
            .clicked()
    };
    ui.horizontal_wrapped(|ui| (0..captions.len()).filter(|index| button(ui, *index)).min()).inner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_type_them_or_not_at_all() {
        let typed = ["2.5", " 2,5 lm", "2 500", "0,125", "1,500", "nan", "bright"];
        let read = [Some(2.5), Some(2.5), Some(2500.0), Some(0.125), None, None, None];
        assert_eq!(typed.map(|text| parse_number(text, " lm")), read);
    }
}
