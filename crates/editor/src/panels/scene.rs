//! The Scene tab: how the rig is drawn, and its models, props, views and lost edits.

use eframe::egui::{Button, DragValue, Label, Ui};
use lucide_icons::Icon;
use manylight_assets::rig::{AmbientLight, Look, Wipe};
use manylight_core::RimLight;

use super::{
    Tab,
    widgets::{self, row, section},
};
use crate::{
    Editor,
    commands::Command,
    document::Item,
    files::{Purpose, file_name},
    theme,
    viewport::Follow,
};

impl Editor {
    pub(super) fn show_scene(&mut self, ui: &mut Ui) {
        if !self.stage().orphans().is_empty() {
            section(ui, "No longer in the model", true, |ui| self.show_orphans(ui));
        }
        let (rig, white) = (self.document.rig(), self.document.white_lux());
        let (mut look, mut wipe) = (rig.settings.clone(), rig.wipe);
        section(ui, "Look", true, |ui| show_look(ui, &mut look, white));
        if let Some(wipe) = &mut wipe {
            section(ui, "Right of the wipe", true, |ui| show_wipe(ui, wipe));
        }
        section(ui, "Quality", false, |ui| show_quality(ui, &mut look));
        if look != rig.settings || wipe != rig.wipe {
            self.document.edit("Settings", |rig| (rig.settings, rig.wipe) = (look, wipe));
        }
        section(ui, "Models and props", true, |ui| self.show_solids(ui));
        section(ui, "Saved views", true, |ui| self.show_views(ui));
    }

    fn show_orphans(&mut self, ui: &mut Ui) {
        ui.weak("These edits are kept, and apply again if their targets return.");
        for orphan in self.stage().orphans().to_vec() {
            row(ui, &widgets::title(&orphan.kind), |ui| {
                if widgets::icon_button(ui, Icon::Trash2, "Forget it").clicked() {
                    self.document.forget(&orphan);
                }
                ui.add(Label::new(&orphan.target).truncate());
            });
        }
    }

    fn show_solids(&mut self, ui: &mut Ui) {
        for missing in self.missing_files() {
            ui.horizontal(|ui| {
                if ui.button("Locate…").on_hover_text(missing.to_string()).clicked() {
                    self.ask_for_path(Purpose::Locate(missing.path.clone()));
                }
                ui.colored_label(theme::WARNING, file_name(&missing.path));
            });
        }
        let rig = self.document.rig();
        let models =
            rig.models.iter().map(|model| (Item::Model(model.id), Icon::Package, &model.name));
        let props = rig.props.iter().map(|prop| (Item::Prop(prop.id), Icon::Box, &prop.name));
        let clicked = models.chain(props).filter(|(item, icon, name)| {
            let caption = (icon.unicode().to_string(), name.as_str());
            ui.add(Button::selectable(self.document.selection.contains(item), caption).truncate())
                .clicked()
        });
        let (clicked, level) =
            (clicked.last().map(|(item, ..)| item), rig.models.first().map(|level| level.id));
        if let Some(item) = clicked {
            self.document.select([item]);
            self.panels.tab = Tab::Selection;
            ui.ctx().request_repaint();
        }
        level.into_iter().for_each(|id| self.show_unit(ui, id));
    }

    fn show_views(&mut self, ui: &mut Ui) {
        let mut views = self.document.rig().views.clone();
        views.retain_mut(|view| {
            let line = ui.horizontal(|ui| {
                if widgets::icon_button(ui, Icon::Video, "Go there").clicked() {
                    self.camera.follow(Follow::Camera(view.name.clone()));
                }
                let kept = !widgets::icon_button(ui, Icon::Trash2, "Delete the view").clicked();
                widgets::text(ui, &mut view.name, "").accessible_name("View name");
                kept
            });
            line.inner
        });
        if views != self.document.rig().views {
            self.document.edit("Views", |rig| rig.views = views);
        }
        self.text_button(ui, Command::SaveView, Command::SaveView.label());
    }
}

/// New ambient and rim light start visible at an exposure where `white` lux make white.
fn show_look(ui: &mut Ui, look: &mut Look, white: f32) {
    row(ui, "Shading", |ui| widgets::choice(ui, &mut look.shading));
    row(ui, "Tone map", |ui| widgets::choice(ui, &mut look.tone_map));
    row(ui, "Ambient", |ui| {
        let faint =
            AmbientLight { lux: widgets::significant(0.05 * white, 2), ..Default::default() };
        widgets::switch(ui, &mut look.ambient, "", faint);
        if let Some(ambient) = &mut look.ambient {
            widgets::color(ui, &mut ambient.sky).on_hover_text("From the sky");
            widgets::amount(ui, &mut ambient.lux, 0.0, " lux");
        }
    });
    if let Some(ambient) = &mut look.ambient {
        row(ui, "Hemisphere", |ui| {
            widgets::switch(ui, &mut ambient.ground, "", [0.3, 0.25, 0.2]);
            if let Some(ground) = &mut ambient.ground {
                widgets::color(ui, ground).on_hover_text("From the ground");
            }
        });
    }
    row(ui, "Rim light", |ui| {
        let strength = widgets::significant(0.1 * white, 2);
        widgets::switch(ui, &mut look.rim, "", RimLight { color: [1.0; 3], strength, power: 3.0 });
        if let Some(rim) = &mut look.rim {
            widgets::color(ui, &mut rim.color);
            widgets::amount(ui, &mut rim.strength, 0.0, "").on_hover_text("Strength, in cd/m²");
            widgets::number(ui, &mut rim.power, 0.05, 0.1..=64.0, "")
                .on_hover_text("Power: higher is narrower");
        }
    });
    row(ui, "Ranges end", |ui| widgets::amount(ui, &mut look.range_lux, 1e-6, " lux"))
        .on_hover_text("An automatic range ends where the lamp's light falls to this");
}

fn show_wipe(ui: &mut Ui, wipe: &mut Wipe) {
    const SAME: &str = "As on the left";
    row(ui, "Shading", |ui| widgets::optional_choice(ui, &mut wipe.shading, SAME));
    row(ui, "Tone map", |ui| widgets::optional_choice(ui, &mut wipe.tone_map, SAME));
    row(ui, "View", |ui| widgets::optional_choice(ui, &mut wipe.view, SAME));
    let options = [(None, SAME), (Some(true), "On"), (Some(false), "Off")];
    row(ui, "Shadows", |ui| {
        widgets::list(ui, &mut wipe.shadows, options.map(|(on, name)| (on, name.into())))
    });
}

fn show_quality(ui: &mut Ui, look: &mut Look) {
    row(ui, "Antialiasing", |ui| {
        widgets::list(ui, &mut look.msaa, [(1, "Off".into()), (4, "4x MSAA".into())])
    });
    row(ui, "Shadows", |ui| ui.checkbox(&mut look.shadows, ""));
    row(ui, "Method", |ui| widgets::choice(ui, &mut look.shadow_method));
    let memory = DragValue::new(&mut look.shadow_memory).range(8..=4096).suffix(" MiB");
    row(ui, "Memory", |ui| {
        ui.add(memory.clamp_existing_to_range(false).update_while_editing(false))
    });
}
