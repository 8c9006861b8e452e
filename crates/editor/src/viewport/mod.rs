//! The picture, and everything done by pointing at it.

mod camera;
mod gizmo;
mod handles;
mod hud;
mod icons;
mod lens;
mod navigation;
mod overlay;
mod tools;

use std::time::Duration;

pub(crate) use camera::{Camera, Follow};
use eframe::egui::{
    Color32, Painter, Pos2, Rect, Sense, TextureHandle, Ui, emath::GuiRounding, pos2, vec2,
};
pub(crate) use lens::Lens;
use manylight_assets::{
    rig::{Kind, Shape},
    stage::LampKey,
};
use manylight_core::{Settings, View};

use crate::{
    Editor,
    document::Document,
    panels::widgets::significant,
    picking::Hit,
    picture::{self, Shot},
    theme,
};

/// How long a picture rests before it is drawn in full and its statistics are fetched.
const REST: Duration = Duration::from_millis(120);

/// What a click does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tool {
    Move,
    Rotate,
    Place,
    Aim,
    Probe,
    /// Sets the point that the selected lamps circle.
    Orbit,
    Prop(Shape),
}

#[derive(Clone, Copy)]
pub(crate) struct Snap {
    /// Holding Ctrl reverses it.
    pub on: bool,
    pub metres: f32,
    pub degrees: f32,
}

pub(crate) struct Viewport {
    pub tool: Tool,
    /// The kind of lamp that [`Tool::Place`] puts down.
    pub next_kind: Kind,
    /// How far off its surface a lamp is put, in metres.
    pub offset: f32,
    pub snap: Snap,
    pub view: View,
    pub work_light: bool,
    pub icons: bool,
    /// The point whose light is explained.
    pub probe: Option<Hit>,
    pub rect: Rect,
    /// Where the pointer is, if it is over the picture.
    pub pointer: Option<Pos2>,
    /// While it stays selected, the next lamp is a copy of it.
    last_placed: Option<LampKey>,
    drag: Option<tools::Drag>,
    disc: Option<TextureHandle>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self::opening(&Document::default())
    }
}

impl Viewport {
    pub fn opening(document: &Document) -> Self {
        let mut viewport = Self {
            tool: Tool::Move,
            next_kind: Kind::Point,
            offset: 0.0,
            snap: Snap { on: false, metres: 0.0, degrees: 15.0 },
            view: View::Lit,
            work_light: false,
            icons: true,
            probe: None,
            rect: Rect::from_min_size(Pos2::ZERO, vec2(1.0, 1.0)),
            pointer: None,
            last_placed: None,
            drag: None,
            disc: None,
        };
        viewport.fit_lengths(document.yardstick());
        viewport
    }

    /// Suits the offset and the snapping step to the size of the scene.
    pub fn fit_lengths(&mut self, yardstick: f32) {
        self.offset = significant(0.3 * yardstick, 1);
        self.snap.metres = significant(0.25 * 10f32.powf(yardstick.log10().round()), 2);
        self.probe = None;
    }

    pub fn aspect(&self) -> f32 {
        self.rect.aspect_ratio()
    }

    pub fn toggle_tool(&mut self, tool: Tool) {
        self.tool = if self.tool == tool { Tool::Move } else { tool };
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Returns whether there was one.
    pub fn end_drag(&mut self) -> bool {
        self.drag.take().is_some()
    }
}

impl Editor {
    pub(crate) fn show_viewport(&mut self, ui: &mut Ui) {
        let rect = ui.max_rect().round_to_pixels(ui.pixels_per_point());
        if rect.size().min_elem() < 8.0 {
            return;
        }
        let response = ui.allocate_rect(rect, Sense::click_and_drag());
        (self.viewport.rect, self.viewport.pointer) = (rect, response.hover_pos());
        self.picker.follow(&self.document.stage.scene);
        self.camera.keep_up(&self.document, rect.aspect_ratio());
        if !self.navigate(&response) {
            self.use_tool(&response);
        }
        self.drag_wipe(ui);
        let painter = ui.painter_at(rect);
        self.paint_picture(&painter);
        self.paint_overlay(&painter);
        self.show_hud(ui, &painter);
    }

    pub(crate) fn lens(&self) -> Lens {
        Lens::new(self.camera.viewpoint, self.viewport.rect)
    }

    /// The surface that the camera sees at a point of the window.
    pub(crate) fn surface_at(&mut self, point: Pos2) -> Option<Hit> {
        let (ray, section) = (self.lens().ray(point), self.section_plane());
        self.picker.pick(&self.document.stage.scene, ray, section)
    }

    fn section_plane(&self) -> Option<[f32; 4]> {
        self.document.rig().editor.section.map(|section| section.plane())
    }

    /// The settings of the whole picture, or of each side of the wipe.
    fn sides(&self) -> Vec<Settings> {
        let (view, section_plane) = (self.viewport.view, self.section_plane());
        let left = Settings { view, section_plane, ..self.document.stage.settings.clone() };
        let right = self.document.rig().wipe.map(|wipe| wipe.applied_to(&left));
        [left].into_iter().chain(right).collect()
    }

    /// The work light dims once there are lamps to judge, and never enters a measurement.
    fn work_lux(&self, sides: &[Settings]) -> f32 {
        let measuring = sides.iter().any(|side| side.view != View::Lit);
        match picture::is_lit(&self.document.stage) {
            _ if measuring || !self.viewport.work_light => 0.0,
            true => 0.3 * self.document.white_lux(),
            false => self.document.white_lux(),
        }
    }

    fn paint_picture(&mut self, painter: &Painter) {
        let (rect, sides) = (self.viewport.rect, self.sides());
        let pixels = (rect.size() * painter.pixels_per_point()).round();
        let shot = Shot {
            revision: self.document.revision(),
            pose: (self.playback.animation.clone(), self.playback.time),
            viewpoint: self.camera.viewpoint,
            size: [pixels.x as u32, pixels.y as u32],
            work_lux: self.work_lux(&sides),
            sides,
        };
        let handling = self.context.input(|input| input.pointer.any_down());
        if self.picture.show(&mut self.document.stage.scene, shot, handling) {
            self.context.request_repaint_after(REST);
        }
        painter.rect_filled(rect, 0.0, theme::BACKDROP);
        let divider = self.document.rig().wipe.map_or(1.0, |wipe| wipe.position);
        for (texture, (from, to)) in self.picture.sides().zip([(0.0, divider), (divider, 1.0)]) {
            let part = Rect::from_min_max(pos2(from, 0.0), pos2(to, 1.0));
            let [min, max] = [part.min, part.max].map(|corner| rect.lerp_inside(corner.to_vec2()));
            painter.image(texture, Rect::from_min_max(min, max), part, Color32::WHITE);
        }
    }
}
