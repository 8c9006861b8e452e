//! A selected prop, model, or object of the level with its materials.

use std::collections::BTreeSet;

use eframe::egui::Ui;
use manylight_scene::Surfaces;

use crate::{
    Editor,
    commands::Command,
    document::Item,
    files::{Purpose, file_name},
    panels::widgets::{self, ANY, row},
};

/// The units that a model may be in, and their metres.
pub(crate) const UNITS: [(&str, f32); 6] = [
    ("Metres", 1.0),
    ("Centimetres", 0.01),
    ("Millimetres", 0.001),
    ("Inches", 0.0254),
    ("Feet", 0.3048),
    ("Hundreds of metres", 100.0),
];

impl Editor {
    pub(super) fn show_prop(&mut self, ui: &mut Ui, id: u32) {
        let Some(before) = self.document.rig().props.iter().find(|prop| prop.id == id).cloned()
        else {
            return;
        };
        let (mut prop, step) = (before.clone(), 0.01 * self.document.yardstick());
        row(ui, "Name", |ui| widgets::text(ui, &mut prop.name, ""));
        row(ui, "Shape", |ui| widgets::choice(ui, &mut prop.shape));
        row(ui, "Position", |ui| widgets::triple(ui, &mut prop.position, step, ANY));
        row(ui, "Rotation", |ui| widgets::triple(ui, &mut prop.rotation, 0.5, ANY));
        row(ui, "Size", |ui| widgets::triple(ui, &mut prop.size, step, 1e-4..=1e6));
        ui.separator();
        row(ui, "Colour", |ui| widgets::color(ui, &mut prop.color));
        row(ui, "Roughness", |ui| widgets::number(ui, &mut prop.roughness, 0.01, 0.0..=1.0, ""));
        row(ui, "Metallic", |ui| widgets::number(ui, &mut prop.metallic, 0.01, 0.0..=1.0, ""));
        if row(ui, "Texture", |ui| widgets::file(ui, &mut prop.texture)) {
            self.ask_for_path(Purpose::Texture);
        }
        let mut repeat = prop.repeat.unwrap_or(1.0);
        if prop.texture.is_some()
            && row(ui, "Repeat", |ui| widgets::amount(ui, &mut repeat, 0.01, "")).changed()
        {
            prop.repeat = Some(repeat);
        }
        row(ui, "Shading", |ui| widgets::optional_choice(ui, &mut prop.shading, "The scene's"));
        row(ui, "Shadows", |ui| ui.checkbox(&mut prop.shadows, ""));
        row(ui, "Hidden", |ui| ui.checkbox(&mut prop.hidden, ""));
        macro_rules! spread {
            ($($field:ident)*) => {$(
                if prop.$field != before.$field {
                    self.document.edit_props(|each| each.$field.clone_from(&prop.$field));
                }
            )*};
        }
        spread!(name shape rotation size color roughness metallic texture repeat shading shadows hidden);
        if let Some(axis) = (0..3).find(|axis| prop.position[*axis] != before.position[*axis]) {
            self.document.edit_props(|each| each.position[axis] = prop.position[axis]);
        }
    }

    pub(super) fn show_model(&mut self, ui: &mut Ui, id: u32) {
        let Some(entry) = self.document.rig().model(id) else { return };
        let before = (entry.name.clone(), entry.position, entry.rotation);
        let (mut name, mut position, mut rotation) = before.clone();
        let (path, step) = (entry.path.clone(), 0.01 * self.document.yardstick());
        row(ui, "Name", |ui| widgets::text(ui, &mut name, ""));
        if row(ui, "File", |ui| ui.button(file_name(&path)))
            .on_hover_text("Use another file")
            .clicked()
        {
            self.ask_for_path(Purpose::Locate(path));
        }
        row(ui, "Position", |ui| widgets::triple(ui, &mut position, step, ANY));
        row(ui, "Rotation", |ui| widgets::triple(ui, &mut rotation, 0.5, ANY));
        let after = (name, position, rotation);
        if after != before {
            self.document.edit("Model", |rig| {
                if let Some(model) = rig.model_mut(id) {
                    (model.name, model.position, model.rotation) = after;
                }
            });
        }
        self.show_unit(ui, id);
    }

    pub(crate) fn show_unit(&mut self, ui: &mut Ui, id: u32) {
        let Some(before) = self.document.rig().model(id).map(|model| model.scale) else { return };
        let mut scale = before;
        row(ui, "Unit", |ui| {
            let named = UNITS.map(|(name, metres)| (metres, name.to_owned()));
            let other = UNITS.iter().all(|unit| unit.1 != before).then(|| (before, "Other".into()));
            widgets::list(ui, &mut scale, named.into_iter().chain(other));
            widgets::amount(ui, &mut scale, 1e-6, " m")
                .on_hover_text("Metres for each of the file's units");
        });
        if scale != before {
            self.set_unit_scale(id, scale);
        }
    }

    pub(crate) fn set_unit_scale(&mut self, id: u32, scale: f32) {
        if let Some(resize) = self.document.set_unit_scale(id, scale, &mut self.picker) {
            self.camera.resize(resize);
            self.viewport.fit_lengths(self.document.yardstick());
        }
    }

    pub(super) fn show_object(&mut self, ui: &mut Ui, model: u32, path: &str) {
        let Some(staged) = self.stage().model(model) else { return };
        let Some((node, pieces)) = staged.object_at(path) else { return };
        let whole = staged.path_of(node).filter(|_| pieces.is_some());
        let Some(surfaces) = self
            .stage()
            .scene
            .get::<Surfaces>(node)
            .map(|all| all.0[pieces.unwrap_or(0..all.0.len())].to_vec())
        else {
            return;
        };
        widgets::fact(ui, if whole.is_some() { "Surface" } else { "Object" }, path);
        if let Some(whole) = whole
            && row(ui, " ", |ui| ui.button("Select the whole object")).clicked()
        {
            self.document.select([Item::Object(model, whole)]);
            ui.ctx().request_repaint();
        }
        let mut casts = surfaces.iter().any(|surface| surface.casts_shadows);
        if row(ui, "Shadows", |ui| ui.checkbox(&mut casts, "")).changed() {
            self.document.edit_objects("Shadows", |changes| changes.shadows = Some(casts));
        }
        row(ui, "", |ui| self.text_button(ui, Command::Hide, "Hide"))
            .on_hover_text("It still casts shadows");
        let names: BTreeSet<_> = surfaces.iter().map(|part| &part.material.name).collect();
        for name in names {
            widgets::section(ui, &format!("Material: {name}"), true, |ui| {
                self.show_material(ui, model, name)
            });
        }
    }

    fn show_material(&mut self, ui: &mut Ui, model: u32, name: &str) {
        let entry = self.document.rig().model(model);
        let before = entry.and_then(|entry| entry.materials.get(name)).cloned().unwrap_or_default();
        let mut changes = before.clone();
        row(ui, "Shading", |ui| widgets::optional_choice(ui, &mut changes.shading, "The scene's"));
        if row(ui, "Light map", |ui| widgets::file(ui, &mut changes.light_map)) {
            self.ask_for_path(Purpose::LightMap { model, material: name.into() });
        }
        if let Some(lux) = &mut changes.light_map_lux {
            row(ui, "White is", |ui| widgets::amount(ui, lux, 0.0, " lux"));
        }
        if changes.light_map.is_none() && before.light_map.is_some() {
            changes.light_map_lux = None;
        }
        if changes != before {
            self.document.edit_material(model, name, |stored| *stored = changes);
        }
    }
}
