//! The status line: what just happened or what the tool does, and what the frame cost.

use eframe::egui::{Align, Button, Label, Layout, ProgressBar, RichText, Ui};
use lucide_icons::Icon;

use super::counted;
use crate::{Editor, theme, viewport::Tool};

/// The latest message. It stays until the user does something else, so it needs no timer.
#[derive(Default)]
pub(crate) struct Status {
    message: String,
    is_warning: bool,
}

impl Status {
    pub fn tell(&mut self, message: impl Into<String>) {
        *self = Self { message: message.into(), is_warning: false };
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        *self = Self { message: message.into(), is_warning: true };
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn is_warning(&self) -> bool {
        self.is_warning
    }
}

impl Editor {
    pub(crate) fn show_status(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.show_costs(ui);
                self.show_warnings(ui);
                if let Some((doing, share)) = self.files.activity() {
                    ui.ctx().request_repaint_after_secs(0.1);
                    ui.add(ProgressBar::new(share).desired_width(200.0).text(doing));
                }
                let text = match &self.status {
                    Status { message, .. } if message.is_empty() => {
                        RichText::new(self.hint()).weak()
                    }
                    Status { message, is_warning: true } => {
                        RichText::new(message).color(theme::WARNING)
                    }
                    Status { message, .. } => RichText::new(message),
                };
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(text).truncate())
                });
            })
        });
    }

    fn hint(&self) -> &'static str {
        match self.viewport.tool {
            _ if self.camera.lamp().is_some() => {
                "Hold the right button to aim the lamp, and fly to move it. V leaves it."
            }
            Tool::Move | Tool::Rotate if self.document.selection.is_empty() => {
                "1, 2, 3: place a point, spot or sun  ·  Middle or Alt drag: orbit  ·  Right + WASD: fly  ·  F1: all keys"
            }
            Tool::Move => {
                "Drag an icon along surfaces, or the arrows  ·  Ctrl: snap  ·  Shift: add to the selection  ·  F: frame"
            }
            Tool::Rotate => "Drag a ring  ·  Ctrl: snap  ·  Esc: cancel",
            Tool::Place => {
                "Click a surface to put a lamp there  ·  1, 2, 3: point, spot or sun  ·  Esc: done"
            }
            Tool::Aim => "Click what the selected lamps should point at  ·  Esc: done",
            Tool::Probe => "Click a point to learn why it is as bright as it is  ·  Esc: done",
            Tool::Orbit => "Click the point that the selected lamps should circle",
            Tool::Prop(_) => "Click where the prop should stand",
        }
    }

    fn show_costs(&self, ui: &mut Ui) {
        let Some(statistics) = &self.picture.statistics else { return };
        let shadows = &statistics.shadows;
        let lamps = counted(self.stage().lamps().len(), "lamp");
        let gpu: f32 = statistics.gpu_ms.iter().map(|(_, milliseconds)| milliseconds).sum();
        ui.weak(if gpu > 0.0 { format!("{lamps}  ·  GPU {gpu:.1} ms") } else { lamps });
        if shadows.lights_without_shadow > 0 {
            let lamps = counted(shadows.lights_without_shadow as usize, "lamp");
            ui.colored_label(theme::WARNING, format!("{lamps} without shadow"));
        } else if shadows.coarsening > 1.0 {
            ui.colored_label(theme::ACCENT, format!("Shadows {:.1}x coarser", shadows.coarsening))
                .on_hover_text("The shadow memory is full. The Scene tab can give it more.");
        }
    }

    fn show_warnings(&mut self, ui: &mut Ui) {
        let warnings = &self.document.stage.warnings;
        let icon = Icon::TriangleAlert.unicode();
        let text = RichText::new(format!("{icon} {}", counted(warnings.len(), "warning")));
        let button = Button::new(text.color(theme::ACCENT)).frame_when_inactive(false);
        if !warnings.is_empty() && ui.add(button).clicked() {
            self.alert("Warnings", warnings.join("\n"));
        }
    }
}
