//! How the selected lamps' light spreads: range, cone, falloff, profile and projected picture.

use eframe::egui::{Label, Ui};
use lucide_icons::Icon;
use manylight_assets::rig::{Kind, Lamp, Range};
use manylight_core::{ConeShape, Falloff, LightKind};

use super::fields::{Fields, field};
use crate::{
    Editor,
    files::Purpose,
    panels::{plots, widgets},
};

pub(super) fn show_reach(ui: &mut Ui, fields: &mut Fields) {
    let (is_sun, reach) = (fields.active.lamp.kind == Kind::Sun, fields.active.light.range);
    if !is_sun {
        field!(fields, ui, "Range", range, |ui, range| {
            let mut metres = reach.unwrap_or(10.0);
            let fixed = if let Range::Metres(_) = range {
                *range
            } else {
                Range::Metres(widgets::significant(metres, 3))
            };
            let modes = [
                (Range::Automatic, "Automatic"),
                (fixed, "Fixed"),
                (Range::Unlimited, "Unlimited"),
            ];
            ui.spacing_mut().combo_width = 84.0;
            widgets::list(ui, range, modes.map(|(mode, name)| (mode, name.into())));
            metres = widgets::significant(metres, 3);
            if reach.is_some() && widgets::amount(ui, &mut metres, 1e-3, " m").changed() {
                *range = Range::Metres(metres);
            }
        });
    }
    field!(fields, ui, "Shadows", shadows, |ui, on| _ = ui.checkbox(on, ""));
    field!(fields, ui, "Radius", radius, |ui, radius| {
        let (step, most, unit) = if is_sun { (0.01, 10.0, "°") } else { (0.002, 1e3, " m") };
        widgets::number(ui, radius, step, 0.0..=most, unit)
            .on_hover_text("Larger lamps cast softer shadows");
    });
    field!(fields, ui, "Visible bulb", bulb, |ui, radius| {
        let field = widgets::number(ui, radius, 0.002, 0.0..=1e3, " m");
        field.on_hover_text("The radius of a glowing ball that shows where the lamp is");
    });
}

pub(super) fn show_cone(ui: &mut Ui, fields: &mut Fields) {
    let half_angle = "From the axis: half the cone's full angle";
    fields.row(
        ui,
        "Outer",
        |staged| staged.lamp.outer,
        Lamp::set_outer,
        |ui, degrees| {
            widgets::number(ui, degrees, 0.25, 0.1..=90.0, "°").on_hover_text(half_angle);
        },
    );
    let set_inner = |lamp: &mut Lamp, degrees: f32| lamp.inner = degrees.min(lamp.outer);
    fields.row(
        ui,
        "Inner",
        |staged| staged.lamp.inner.min(staged.lamp.outer),
        set_inner,
        |ui, degrees| {
            widgets::number(ui, degrees, 0.25, 0.0..=90.0, "°").on_hover_text(half_angle);
        },
    );
    field!(fields, ui, "Edge", cone, |ui, shape| {
        let new = ConeShape::Classic { floor: 0.0, falloff: 1.0 };
        let classic = if *shape == ConeShape::Gltf { new } else { *shape };
        ui.spacing_mut().combo_width = 70.0;
        widgets::list(ui, shape, [(ConeShape::Gltf, "glTF".into()), (classic, "Classic".into())]);
        if let ConeShape::Classic { floor, falloff } = shape {
            widgets::number(ui, floor, 0.01, 0.0..=1.0, "")
                .on_hover_text("Floor: the share left at the rim");
            widgets::number(ui, falloff, 0.02, 0.0..=100.0, "")
                .on_hover_text("Falloff: the exponent");
        }
    });
    if let LightKind::Spot(cone) = fields.active.light.kind {
        plots::cone(ui, cone);
    }
}

pub(super) fn show_falloff(ui: &mut Ui, fields: &mut Fields) {
    field!(fields, ui, "Falloff", falloff, |ui, falloff| {
        let new = Falloff::Classic { a0: 1.0, a1: 0.1, a2: 0.2 };
        let classic = if *falloff == Falloff::Physical { new } else { *falloff };
        widgets::list(
            ui,
            falloff,
            [(Falloff::Physical, "Physical".into()), (classic, "Direct3D 9".into())],
        );
    });
    if fields.active.lamp.falloff != Falloff::Physical {
        field!(fields, ui, "a0, a1, a2", falloff, |ui, falloff| {
            if let Falloff::Classic { a0, a1, a2 } = falloff {
                [a0, a1, a2].into_iter().for_each(|term| _ = widgets::amount(ui, term, 0.0, ""));
            }
        });
        ui.weak("1 / (a0 + a1·d + a2·d²) within the range");
    }
    plots::falloff(ui, &fields.active.light);
}

impl Editor {
    pub(super) fn show_profile(&mut self, ui: &mut Ui) {
        let mut wanted = None;
        self.with_fields(ui, |ui, fields| {
            field!(fields, ui, "IES profile", profile, |ui, path| {
                if widgets::file(ui, path) {
                    wanted = Some(Purpose::Profile);
                }
            });
            if fields.active.lamp.borrows.is_some() {
                field!(fields, ui, "Borrows", borrows, |ui, lender| {
                    lender.take_if(|lender| {
                        let removed = widgets::icon_button(ui, Icon::X, "Remove").clicked();
                        ui.add(Label::new(&lender.light).truncate())
                            .on_hover_text("The model's light whose profile and picture it uses");
                        removed
                    });
                });
            }
            if let Some(profile) = &fields.active.light.profile {
                plots::polar(ui, profile);
                let real = profile.peak_candela();
                let caption = format!("Use its real {} cd", widgets::significant(real, 4));
                if fields.active.light.intensity != real
                    && widgets::row(ui, "", |ui| ui.button(caption)).clicked()
                {
                    fields.edit =
                        Some(("Brightness", Box::new(move |lamp| lamp.intensity = Some(real))));
                }
            }
            if fields.active.lamp.kind == Kind::Spot {
                field!(fields, ui, "Projects", projects, |ui, path| {
                    if widgets::file(ui, path) {
                        wanted = Some(Purpose::Projection);
                    }
                });
            }
        });
        wanted.into_iter().for_each(|purpose| self.ask_for_path(purpose));
    }
}
