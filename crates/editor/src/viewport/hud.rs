//! Controls and captions that lie on the picture: the wipe, a compass, and reminders of whatever
//! makes the view differ from the real scene.

use eframe::egui::{
    Align2, Button, Color32, CursorIcon, FontId, Frame, Painter, Pos2, Rect, Sense, Slider,
    SliderClamping, Ui, UiBuilder, pos2, vec2,
};
use glam::Vec3;
use lucide_icons::Icon;
use manylight_assets::rig::Axis;
use manylight_core::Settings;

use crate::{
    Editor,
    commands::Command,
    panels::{counted, widgets},
    theme,
};

/// A few words on a dark ground.
pub(super) fn paint_tag(painter: &Painter, at: Pos2, anchor: Align2, text: &str) {
    let galley = painter.layout_no_wrap(text.into(), FontId::proportional(12.0), theme::TEXT);
    let rect = anchor.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(5.0, 2.5)), 4.0, theme::SHADE);
    painter.galley(rect.min, galley, theme::TEXT);
}

impl Editor {
    pub(super) fn drag_wipe(&mut self, ui: &Ui) {
        let (Some(mut wipe), rect) = (self.document.rig().wipe, self.viewport.rect) else { return };
        let grip =
            Rect::from_center_size(rect.lerp_inside(vec2(wipe.position, 0.5)), vec2(24.0, 44.0));
        let response = ui.interact(grip.intersect(rect), ui.scope_id().with("wipe"), Sense::drag());
        let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let share = ((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
            wipe.position = (share * 1000.0).round() / 1000.0;
            self.document.edit("Wipe", |rig| rig.wipe = Some(wipe));
        }
    }

    pub(super) fn show_hud(&mut self, ui: &mut Ui, painter: &Painter) {
        let (rect, sides) = (self.viewport.rect, self.sides());
        if let (Some(wipe), [left, right]) = (self.document.rig().wipe, &sides[..]) {
            paint_wipe(painter, rect.lerp_inside(vec2(wipe.position, 0.5)), left, right);
        }
        self.paint_compass(painter, rect.right_bottom() - vec2(34.0, 34.0));
        if let Some(failure) = &self.picture.failure {
            paint_tag(painter, rect.center(), Align2::CENTER_CENTER, failure);
        }
        ui.scope_builder(UiBuilder::new().max_rect(rect.shrink(8.0)), |ui| {
            ui.horizontal_wrapped(|ui| self.show_reminders(ui, self.work_lux(&sides) > 0.0));
            self.show_section(ui);
        });
    }

    /// Each is a button that ends what it tells of.
    fn show_reminders(&mut self, ui: &mut Ui, work_light: bool) {
        let (rig, lamps) = (self.document.rig(), self.document.stage.lamps());
        let objects = rig.models.iter().flat_map(|model| model.objects.values());
        let hidden = objects.filter(|object| object.hidden).count()
            + rig.props.iter().filter(|prop| prop.hidden).count()
            + lamps.iter().filter(|staged| staged.lamp.hidden).count();
        let inside = self.camera.lamp().and_then(|key| self.document.stage.lamp(key));
        let reminders = [
            inside.map(|staged| (Command::LookThrough, format!("Inside {}", staged.lamp.name))),
            work_light.then(|| (Command::WorkLight, "Work light".into())),
            self.document.is_soloing().then(|| (Command::Solo, "Solo".into())),
            (hidden > 0)
                .then(|| (Command::ShowAll, format!("{} hidden", counted(hidden, "thing")))),
        ];
        for (command, text) in reminders.into_iter().flatten() {
            let button = Button::new((text, Icon::X.unicode().to_string()));
            if ui.add(button.fill(theme::SHADE)).clicked() {
                self.commands.push(command);
                ui.ctx().request_repaint();
            }
        }
    }

    fn show_section(&mut self, ui: &mut Ui) {
        let Some(mut section) = self.document.rig().editor.section else { return };
        let bounds = self.document.bounds();
        let (low, high) =
            if bounds.is_empty() { (-Vec3::ONE, Vec3::ONE) } else { (bounds.min, bounds.max) };
        Frame::new().fill(theme::SHADE).corner_radius(4).inner_margin(4).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(" Section");
                for (axis, name) in [(Axis::X, "X"), (Axis::Y, "Y"), (Axis::Z, "Z")] {
                    if ui.selectable_value(&mut section.axis, axis, name).changed() {
                        section.at = low.midpoint(high)[axis as usize];
                    }
                }
                let range = low[section.axis as usize]..=high[section.axis as usize];
                let slider = Slider::new(&mut section.at, range).clamping(SliderClamping::Never);
                ui.name_inputs("Section", |ui| ui.add(slider.suffix(" m")));
                widgets::icon_toggle(
                    ui,
                    Icon::ArrowUpDown,
                    "Hide the other side",
                    &mut section.flip,
                );
            })
        });
        if Some(section) != self.document.rig().editor.section {
            self.document.edit("Section plane", |rig| rig.editor.section = Some(section));
        }
    }

    fn paint_compass(&self, painter: &Painter, center: Pos2) {
        let to_view = self.camera.viewpoint.rotation.inverse();
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            let (seen, color) = (to_view * Vec3::AXES[axis], theme::AXES[axis]);
            let tip = |length: f32| center + vec2(seen.x, -seen.y) * length;
            painter.line_segment([center, tip(17.0)], (1.5, color));
            painter.text(tip(24.0), Align2::CENTER_CENTER, name, FontId::proportional(10.0), color);
        }
    }
}

fn paint_wipe(painter: &Painter, grip: Pos2, left: &Settings, right: &Settings) {
    let rect = painter.clip_rect();
    painter.vline(grip.x, rect.y_range(), (1.5, Color32::WHITE));
    painter.circle(grip, 11.0, theme::SHADE, (1.5, Color32::WHITE));
    let (arrows, font) = (Icon::ChevronsLeftRight.unicode(), FontId::proportional(13.0));
    painter.text(grip, Align2::CENTER_CENTER, arrows, font, Color32::WHITE);
    let traits = |side: &Settings| {
        let shadows = if side.shadows.is_some() { "shadows" } else { "no shadows" };
        [side.shading.into(), side.tone_map.into(), side.view.into(), shadows]
    };
    for (this, other, offset, anchor) in
        [(left, right, -12.0, Align2::RIGHT_BOTTOM), (right, left, 12.0, Align2::LEFT_BOTTOM)]
    {
        let pairs = traits(this).into_iter().zip(traits(other));
        let differences: Vec<&str> =
            pairs.filter(|(this, other)| this != other).map(|pair| pair.0).collect();
        if !differences.is_empty() {
            let caption = widgets::title(&differences.join(", "));
            paint_tag(painter, pos2(grip.x + offset, rect.bottom() - 14.0), anchor, &caption);
        }
    }
}
