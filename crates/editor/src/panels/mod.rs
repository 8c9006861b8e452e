//! Everything around the picture: menus, tables, inspectors, windows and dialogs.

mod analysis;
mod bars;
mod dialogs;
mod inspector;
mod many;
mod plots;
mod rows;
mod scene;
mod status;
mod table;
pub(crate) mod widgets;

use analysis::ProbeCache;
pub(crate) use dialogs::Dialog;
use eframe::egui::{ScrollArea, Ui};
use glam::Vec3;
use manylight_assets::rig::Axis;
pub(crate) use status::Status;
use strum::VariantArray;
pub(crate) use widgets::counted;

use crate::{
    Editor,
    document::{Array, Document, Item, Pattern},
};

/// A page of the right-hand panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::IntoStaticStr, VariantArray)]
pub(crate) enum Tab {
    /// The light table, when it has no panel of its own.
    Lamps,
    #[default]
    Selection,
    Scene,
    Analysis,
}

#[derive(Default)]
pub(crate) struct Panels {
    /// Whether the picture has the window to itself.
    pub hidden: bool,
    pub tab: Tab,
    pub table: table::Table,
    /// Whether brightness is shown in candela, in place of lumens.
    pub candela: bool,
    pub array: Option<Array>,
    pub fixtures: Option<many::Fixtures>,
    /// Where the open window would put lamps.
    pub preview: Vec<Vec3>,
    pub probe: ProbeCache,
    pub atlas: bool,
    pub depth_cube: bool,
}

impl Panels {
    /// Brings something that was picked in the picture into view in the panels.
    pub fn reveal(&mut self, item: Option<&Item>) {
        if let Some(Item::Lamp(key)) = item {
            self.table.scroll_to = Some(key.clone());
        }
        if item.is_some() {
            self.tab = Tab::Selection;
        }
    }

    pub fn toggle_array(&mut self, yardstick: f32) {
        let (steps, radius) = ([2.0 * yardstick; 2], 2.0 * yardstick);
        let new = Array { pattern: Pattern::Row, counts: [5, 3], steps, axis: Axis::X, radius };
        (self.array, self.fixtures) = (self.array.xor(Some(new)), None);
    }

    pub fn toggle_fixtures(&mut self, document: &Document) {
        let new = many::Fixtures::new(document);
        (self.fixtures, self.array) = (self.fixtures.take().xor(Some(new)), None);
    }
}

impl Editor {
    pub(crate) fn show_inspector(&mut self, ui: &mut Ui, with_table: bool) {
        let tabs = &Tab::VARIANTS[usize::from(!with_table)..];
        if !tabs.contains(&self.panels.tab) {
            self.panels.tab = Tab::Selection;
        }
        ui.add_space(5.0);
        ui.horizontal(|ui| {
            for tab in tabs {
                ui.selectable_value(&mut self.panels.tab, *tab, <&str>::from(tab));
            }
        });
        ui.separator();
        let page = ScrollArea::vertical().id_salt(self.panels.tab as u8).auto_shrink(false);
        match self.panels.tab {
            Tab::Lamps => self.show_table(ui),
            Tab::Selection => _ = page.show(ui, |ui| self.show_selection(ui)),
            Tab::Scene => _ = page.show(ui, |ui| self.show_scene(ui)),
            Tab::Analysis => _ = page.show(ui, |ui| self.show_analysis(ui)),
        }
    }

    pub(crate) fn show_windows(&mut self) {
        let before = std::mem::take(&mut self.panels.preview);
        self.show_array_window();
        self.show_fixtures_window();
        self.show_shadow_windows();
        if self.panels.preview != before || !self.commands.is_empty() {
            self.context.request_repaint();
        }
    }
}
