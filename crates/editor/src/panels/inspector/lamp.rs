//! The selected lamps' name, brightness, colour, place and motion.

use std::f32::consts::PI;

use eframe::egui::{Button, Slider, SliderClamping, Ui};
use glam::{EulerRot, Quat};
use manylight_assets::{
    rig::{Flicker, Kind, Lamp, kelvin_color},
    stage::LampKey,
};
use manylight_core::facing;

use super::{
    beam,
    fields::{Fields, field},
};
use crate::{
    Editor,
    commands::Command,
    document::{BULBS, Pose},
    panels::{counted, widgets},
    theme,
    viewport::Tool,
};

/// The unit in which a lamp's intensity is shown.
#[derive(Clone, Copy)]
pub(crate) struct Brightness {
    unit: &'static str,
    per_intensity: f32,
}

impl Brightness {
    /// A spot's lumens are those of the bare bulb, so that its cone does not change its brightness.
    pub fn of(kind: Kind, candela: bool) -> Self {
        match kind {
            Kind::Sun => Self { unit: " lux", per_intensity: 1.0 },
            _ if candela => Self { unit: " cd", per_intensity: 1.0 },
            _ => Self { unit: " lm", per_intensity: 4.0 * PI },
        }
    }

    /// Short enough for the table.
    pub fn brief(&self, intensity: f32) -> String {
        let value = widgets::significant(intensity * self.per_intensity, 3);
        let (value, prefix) = match value {
            1e6.. => (value / 1e6, "M"),
            1e4.. => (value / 1e3, "k"),
            _ => (value, ""),
        };
        format!(
            "{}{prefix}{}",
            widgets::significant(value, if value < 1.0 { 2 } else { 3 }),
            self.unit
        )
    }
}

impl Editor {
    pub(super) fn show_lamps(&mut self, ui: &mut Ui) {
        self.show_lamp_heading(ui);
        widgets::section(ui, "Light", true, |ui| {
            let mut candela = self.panels.candela;
            self.with_fields(ui, |ui, fields| show_brightness(ui, fields, &mut candela));
            self.panels.candela = candela;
            self.show_stops(ui);
            self.with_fields(ui, show_color);
        });
        widgets::section(ui, "Reach", true, |ui| self.with_fields(ui, beam::show_reach));
        if self.document.active_lamp().is_some_and(|staged| staged.lamp.kind == Kind::Spot) {
            widgets::section(ui, "Cone", true, |ui| self.with_fields(ui, beam::show_cone));
        }
        widgets::section(ui, "Place", true, |ui| self.show_place(ui));
        if self.document.active_lamp().is_some_and(|staged| staged.lamp.kind != Kind::Sun) {
            widgets::section(ui, "Falloff", false, |ui| self.with_fields(ui, beam::show_falloff));
            widgets::section(ui, "Profile and picture", true, |ui| self.show_profile(ui));
        }
        widgets::section(ui, "Motion", false, |ui| self.show_motion(ui));
    }

    pub(super) fn with_fields(&mut self, ui: &mut Ui, show: impl FnOnce(&mut Ui, &mut Fields)) {
        let Some(active) = self.document.active_lamp() else { return };
        let mut fields =
            Fields { active, selected: self.document.selected_lamps().collect(), edit: None };
        show(ui, &mut fields);
        if let Some((label, change)) = fields.edit {
            self.document.edit_selected(label, |lamp, _| change(lamp));
        }
    }

    fn show_lamp_heading(&mut self, ui: &mut Ui) {
        self.with_fields(ui, |ui, fields| {
            match fields.selected.len() {
                1 => field!(fields, ui, "Name", name, |ui, name| _ = widgets::text(ui, name, "")),
                many => widgets::fact(ui, "Selected", counted(many, "lamp")),
            }
            field!(fields, ui, "Group", group, |ui, group| _ = widgets::text(ui, group, "None"));
        });
        let Some(active) = self.document.active_lamp() else { return };
        let (current, fixture) = (active.lamp.kind, active.lamp.fixture.clone());
        let edited = self.document.selected_lamps().any(|staged| staged.edited);
        widgets::row(ui, "Kind", |ui| {
            for kind in [Kind::Point, Kind::Spot, Kind::Sun] {
                let caption = (theme::kind_icon(kind).unicode().to_string(), format!("{kind:?}"));
                if ui.add(Button::selectable(kind == current, caption).gap(2.0)).clicked() {
                    self.set_kind(kind);
                }
            }
        });
        if let Some(fixture) = fixture {
            widgets::fact(ui, "Follows", fixture.object);
        }
        if edited && widgets::row(ui, "", |ui| ui.button("Back to the model's values")).clicked() {
            let keys = self.document.selected_keys();
            self.document.edit("Reset", |rig| {
                for key in keys {
                    let LampKey::Model(model, path) = key else { continue };
                    rig.model_mut(model)
                        .into_iter()
                        .for_each(|model| _ = model.lights.remove(&*path));
                }
            });
        }
    }

    fn show_stops(&mut self, ui: &mut Ui) {
        widgets::row(ui, "Stops", |ui| {
            for (stops, caption) in
                [(-1.0, "−1"), (-1.0 / 3.0, "−1/3"), (1.0 / 3.0, "+1/3"), (1.0, "+1")]
            {
                if ui.button(caption).on_hover_text("Changes each lamp in proportion").clicked() {
                    self.document.brighten(stops);
                }
            }
        });
    }

    fn show_place(&mut self, ui: &mut Ui) {
        let Some(active) = self.document.active_lamp() else { return };
        let pose = Pose::of(&self.document.stage, active.node);
        let has_heading = active.lamp.kind != Kind::Point || active.light.profile.is_some();
        let (mut position, step) = (pose.position.to_array(), 0.01 * self.document.yardstick());
        let moved = widgets::row(ui, "Position", |ui| {
            widgets::triple(ui, &mut position, step, widgets::ANY)
        });
        if let Some(axis) = moved {
            self.document.change_poses("Move", |pose| pose.position[axis] = position[axis]);
        }
        if !has_heading {
            return;
        }
        let mut angles = tilt_heading_roll(pose.rotation);
        let turned =
            widgets::row(ui, "Angles", |ui| widgets::triple(ui, &mut angles, 0.5, -360.0..=360.0));
        if let Some(axis) = turned {
            self.document.change_poses("Rotate", |pose| {
                let mut own = tilt_heading_roll(pose.rotation);
                own[axis] = if axis == 0 { angles[0].clamp(-90.0, 90.0) } else { angles[axis] };
                let [tilt, heading, roll] = own.map(f32::to_radians);
                pose.rotation = Quat::from_euler(EulerRot::YXZ, heading, tilt, roll);
            });
        }
        widgets::row(ui, "", |ui| {
            self.text_button(ui, Command::Aim, "Aim");
            self.text_button(ui, Command::LookThrough, "Look through");
        });
    }

    fn show_motion(&mut self, ui: &mut Ui) {
        let Some(orbit) = self.document.active_lamp().map(|staged| staged.lamp.orbit) else {
            return;
        };
        widgets::row(ui, "Orbit", |ui| {
            let caption = if orbit.is_some() { "Move the centre" } else { "Pick a centre" };
            if ui.add(Button::new(caption).selected(self.viewport.tool == Tool::Orbit)).clicked() {
                self.viewport.toggle_tool(Tool::Orbit);
            }
            if orbit.is_some() && ui.button("Stop").clicked() {
                self.document.edit_selected("Orbit", |lamp, _| lamp.orbit = None);
            }
        });
        self.with_fields(ui, |ui, fields| {
            if orbit.is_some() {
                let set = |lamp: &mut Lamp, period| {
                    lamp.orbit.iter_mut().for_each(|it| it.period = period)
                };
                fields.row(
                    ui,
                    "One turn",
                    |it| it.lamp.orbit.map_or(0.0, |it| it.period),
                    set,
                    |ui, period| {
                        widgets::number(ui, period, 0.05, -3600.0..=3600.0, " s");
                    },
                );
            }
            field!(fields, ui, "Flicker", flicker, |ui, flicker| {
                widgets::switch(ui, flicker, "", Flicker { amount: 0.25, speed: 6.0 });
                if let Some(flicker) = flicker {
                    widgets::number(ui, &mut flicker.amount, 0.01, 0.0..=1.0, "")
                        .on_hover_text("How much");
                    widgets::number(ui, &mut flicker.speed, 0.1, 0.0..=60.0, " Hz");
                }
            });
        });
    }
}

/// In degrees, about X, Y and Z.
fn tilt_heading_roll(rotation: Quat) -> [f32; 3] {
    let mut lamp = Lamp::default();
    lamp.set_rotation(rotation);
    let [x, y, z] = lamp.direction;
    let right = facing(lamp.direction.into()) * glam::Vec3::X;
    let tidy = |radians: f32| (radians.to_degrees() * 10.0).round() / 10.0;
    [tidy(y.atan2(x.hypot(z))), tidy((-right.z).atan2(right.x)), lamp.roll]
}

fn show_brightness(ui: &mut Ui, fields: &mut Fields, candela: &mut bool) {
    widgets::row(ui, "Preset", |ui| {
        ui.menu_button("Choose a bulb…", |ui| {
            if let Some(bulb) = BULBS.iter().filter(|bulb| ui.button(bulb.name).clicked()).last() {
                fields.edit = Some(("Preset", Box::new(|lamp| bulb.apply(lamp))));
            }
        })
    });
    let is_sun = fields.active.lamp.kind == Kind::Sun;
    let Brightness { unit, per_intensity } = Brightness::of(fields.active.lamp.kind, *candela);
    // Lux mean nothing to a bulb, nor lumens to a sun.
    let set = move |lamp: &mut Lamp, value: f32| {
        if is_sun == (lamp.kind == Kind::Sun) {
            lamp.intensity = Some(value / per_intensity);
        }
    };
    fields.row(
        ui,
        "Brightness",
        |staged| staged.light.intensity * per_intensity,
        set,
        |ui, value| {
            ui.spacing_mut().interact_size.x = 80.0;
            widgets::amount(ui, value, 0.0, unit);
            if !is_sun {
                ui.selectable_value(candela, false, "lm")
                    .on_hover_text("Lumens, as on a bulb's box");
                ui.selectable_value(candela, true, "cd").on_hover_text("Candela, as in glTF");
            }
        },
    );
}

fn show_color(ui: &mut Ui, fields: &mut Fields) {
    field!(fields, ui, "Colour", color, |ui, color| _ = widgets::color(ui, color));
    field!(fields, ui, "Kelvin", kelvin, |ui, kelvin| {
        if ui.checkbox(&mut (*kelvin > 0.0), "").changed() {
            *kelvin = if *kelvin > 0.0 { 0.0 } else { 3200.0 };
        }
        if *kelvin > 0.0 {
            ui.spacing_mut().slider_width = (ui.available_width() - 68.0).max(20.0);
            let fill = theme::lamp_tint(kelvin_color(*kelvin));
            let slider = Slider::new(kelvin, 1000.0..=20000.0).logarithmic(true).show_value(false);
            ui.scope(|ui| {
                ui.visuals_mut().selection.bg_fill = fill;
                ui.add(slider.clamping(SliderClamping::Edits))
            });
            widgets::number(ui, kelvin, 10.0, 1000.0..=20000.0, " K");
        }
    });
    field!(fields, ui, "On", enabled, |ui, on| {
        ui.checkbox(on, "").on_hover_text("Unlike hiding, this reaches renders and exports");
    });
}
