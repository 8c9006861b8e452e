//! The Selection tab. It shows the thing selected last, and edits everything selected of its sort.

mod beam;
mod fields;
mod lamp;
mod solids;

use eframe::egui::Ui;
pub(super) use lamp::Brightness;
pub(super) use solids::UNITS;

use crate::{Editor, commands::Command, document::Item};

impl Editor {
    pub(super) fn show_selection(&mut self, ui: &mut Ui) {
        match self.document.selection.last().cloned() {
            _ if self.document.active_lamp().is_some() => self.show_lamps(ui),
            Some(Item::Prop(id)) => self.show_prop(ui, id),
            Some(Item::Model(id)) => self.show_model(ui, id),
            Some(Item::Object(model, path)) => self.show_object(ui, model, &path),
            _ => self.show_first_steps(ui),
        }
    }

    fn show_first_steps(&mut self, ui: &mut Ui) {
        ui.weak("Nothing is selected. Click a lamp or a surface, or drag a box around lamps.");
        ui.add_space(6.0);
        ui.vertical_centered_justified(|ui| {
            use Command::*;
            self.menu_items(ui, &[&[Open, Place, Fixtures, Probe, Help]]);
        });
    }
}
