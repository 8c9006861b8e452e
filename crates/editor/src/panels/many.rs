//! The windows that add many lamps at once, each with a preview in the picture.

use eframe::egui::{Button, Checkbox, DragValue, Ui, Window, pos2, vec2};
use manylight_assets::rig::{Axis, Lamp};
use manylight_scene::Name;
use strum::VariantArray;

use super::{
    counted,
    widgets::{self, ANY, row},
};
use crate::{
    Editor,
    document::{Array, Document, FixtureSearch, Item, Pattern, natural_order},
};

#[derive(Default)]
pub(crate) struct Fixtures {
    search: FixtureSearch,
    like_selected: bool,
    /// The revision and the choices that `found` is for.
    asked: Option<(u64, FixtureSearch, Option<Lamp>)>,
    found: Vec<Lamp>,
}

impl Fixtures {
    /// Starts by looking for objects named like the selected one, if there is one.
    pub fn new(document: &Document) -> Self {
        let object = document.selection.iter().rfind(|item| matches!(item, Item::Object(..)));
        let name =
            object.and_then(|item| document.stage.scene.get::<Name>(document.node_of(item)?));
        let name = name.map(|name| natural_order(&name.0).0).unwrap_or_default();
        Self { search: FixtureSearch { name, glowing_only: false }, ..Self::default() }
    }
}

impl Editor {
    /// Returns whether it is still open.
    fn tool_window(
        &mut self,
        title: &str,
        contents: impl FnOnce(&mut Self, &mut Ui) -> bool,
    ) -> bool {
        // Over the table, so that the preview is in full view.
        let (mut open, corner) = (true, pos2(4.0, self.viewport.rect.bottom() - 240.0));
        let window = Window::new(title)
            .collapsible(false)
            .resizable(false)
            .default_width(242.0)
            .default_pos(corner);
        let shown = window.open(&mut open).show(&self.context.clone(), |ui| {
            ui.set_width(242.0);
            contents(self, ui)
        });
        open && shown.and_then(|shown| shown.inner) != Some(true)
    }

    pub(super) fn show_array_window(&mut self) {
        let Some(mut array) = self.panels.array else { return };
        let open =
            self.tool_window("Row, grid or ring", |editor, ui| editor.show_array(ui, &mut array));
        self.panels.array = open.then_some(array);
    }

    /// Returns whether the lamps were made.
    fn show_array(&mut self, ui: &mut Ui, array: &mut Array) -> bool {
        let Some(original) =
            self.document.active_lamp().map(|staged| self.document.detached(staged))
        else {
            ui.weak("Select the lamp to repeat.");
            return false;
        };
        show_pattern(ui, array, 0.02 * self.document.yardstick());
        let lamps = array.lamps(&original);
        let time = self.stage().time();
        self.panels.preview = lamps.iter().map(|lamp| lamp.transform(time).translation).collect();
        let wanted =
            widgets::answers(ui, &[&format!("Make {}", counted(lamps.len(), "lamp"))]).is_some();
        if wanted {
            self.document.repeat_active_lamp(lamps);
        }
        wanted
    }

    pub(super) fn show_fixtures_window(&mut self) {
        let Some(mut fixtures) = self.panels.fixtures.take() else { return };
        let open = self
            .tool_window("Lamps at fixtures", |editor, ui| editor.show_fixtures(ui, &mut fixtures));
        self.panels.fixtures = open.then_some(fixtures);
    }

    /// Returns whether the lamps were made.
    fn show_fixtures(&mut self, ui: &mut Ui, fixtures: &mut Fixtures) -> bool {
        let (document, search) = (&mut self.document, &mut fixtures.search);
        let name =
            row(ui, "Name has", |ui| widgets::text(ui, &mut search.name, "Anything that glows"));
        if fixtures.asked.is_none() {
            widgets::focus_and_select(&name);
        }
        let only = Checkbox::new(&mut search.glowing_only, "Only if it glows");
        row(ui, "", |ui| ui.add_enabled(!search.name.is_empty(), only));
        let template = document.active_lamp().map(|staged| document.detached(staged));
        let like = Checkbox::new(&mut fixtures.like_selected, "Like the selected lamp");
        row(ui, " ", |ui| ui.add_enabled(template.is_some(), like));
        let template = template.filter(|_| fixtures.like_selected);
        let asked = Some((document.revision(), search.clone(), template.clone()));
        if asked != fixtures.asked && !document.in_gesture() {
            fixtures.found =
                document.missing_fixture_lamps(search, template.as_ref(), &mut self.picker);
            fixtures.asked = asked;
        }
        self.panels.preview =
            fixtures.found.iter().filter_map(|lamp| document.fixture_place(lamp)).collect();
        ui.weak(match (fixtures.found.is_empty(), search.name.is_empty()) {
            (true, true) => "Nothing that glows lacks a lamp. Type part of the fixtures' name.",
            (true, false) => "No object of that name lacks a lamp.",
            (false, _) => "Each lamp follows its fixture, whose glowing part stops casting.",
        });
        let button =
            Button::new(format!("Add {}", counted(fixtures.found.len(), "lamp"))).selected(true);
        let wanted =
            ui.add_enabled(!fixtures.found.is_empty(), button.min_size(vec2(76.0, 26.0))).clicked();
        if wanted {
            document.add_lamps("Lamps at fixtures", std::mem::take(&mut fixtures.found));
            document.group();
        }
        wanted
    }
}

fn show_pattern(ui: &mut Ui, array: &mut Array, step: f32) {
    row(ui, "Pattern", |ui| {
        for pattern in Pattern::VARIANTS {
            if ui.selectable_value(&mut array.pattern, *pattern, pattern.to_string()).changed() {
                array.axis = if *pattern == Pattern::Row { Axis::X } else { Axis::Y };
            }
        }
    });
    row(ui, if array.pattern == Pattern::Row { "Along" } else { "Facing" }, |ui| {
        for axis in [Axis::X, Axis::Y, Axis::Z] {
            ui.selectable_value(&mut array.axis, axis, format!("{axis:?}"));
        }
    });
    let (sides, most) = if array.pattern == Pattern::Grid { (2, 64) } else { (1, 512) };
    row(ui, "Count", |ui| {
        for count in &mut array.counts[..sides] {
            ui.add(DragValue::new(count).range(1..=most).speed(0.1));
        }
    });
    if array.pattern == Pattern::Ring {
        row(ui, "Radius", |ui| widgets::number(ui, &mut array.radius, step, 0.0..=1e6, " m"));
    } else {
        row(ui, "Spacing", |ui| {
            array.steps[..sides]
                .iter_mut()
                .for_each(|gap| _ = widgets::number(ui, gap, step, ANY, " m"));
        });
    }
}
