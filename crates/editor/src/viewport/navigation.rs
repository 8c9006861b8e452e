//! Orbit, pan, zoom and fly, on Godot's buttons.

use eframe::egui::{CursorIcon, Key, PointerButton, Pos2, Response};
use glam::{Vec2, Vec3};

use crate::{
    Editor,
    document::{Item, Pose},
};

/// Radians of turn for each point that the pointer moves.
const TURN_RATE: f32 = 0.005;
/// Each point of scrolling covers this share of the way to the surface under the pointer.
const ZOOM_RATE: f32 = 0.004;
/// Yardsticks a second.
const FLYING_SPEED: f32 = 3.5;

const FLYING_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::Q, Vec3::NEG_Y),
    (Key::E, Vec3::Y),
];

impl Editor {
    /// Moves the camera. Returns whether that takes the pointer, which leaves none for the tool.
    pub(super) fn navigate(&mut self, response: &Response) -> bool {
        let (modifiers, flying, origin) = self.context.input(|input| {
            (input.modifiers, input.pointer.secondary_down(), input.pointer.press_origin())
        });
        let flying = flying && response.is_pointer_button_down_on() && !self.viewport.is_dragging();
        let by_left = modifiers.alt && !self.viewport.is_dragging();
        let dragging = response.dragged_by(PointerButton::Middle)
            || by_left && response.dragged_by(PointerButton::Primary);
        let (before, moved) = (self.camera.viewpoint, response.drag_delta());
        if dragging && response.drag_started() {
            self.camera.anchor = self.point_under(origin.unwrap_or(response.rect.center()));
        }
        let turn = Vec2::new(moved.x, moved.y) * TURN_RATE;
        if flying {
            self.fly(turn);
        } else if dragging && modifiers.shift {
            let metres = self.lens().metres_per_point(self.camera.anchor);
            self.camera.shift(before.rotation * Vec3::new(-moved.x, moved.y, 0.0) * metres);
        } else if dragging {
            // From inside a lamp, the point is to aim it.
            let about =
                if self.camera.lamp().is_some() { before.position } else { self.camera.anchor };
            self.camera.turn(about, turn);
        } else if let Some(pointer) = self.viewport.pointer {
            self.zoom(pointer);
        }
        let after = self.camera.viewpoint;
        if let Some(key) = self.camera.lamp().filter(|_| after != before) {
            let pose = Pose { position: after.position, rotation: after.rotation };
            self.document.set_poses("Aim", [(Item::Lamp(key.clone()), pose)]);
        }
        if flying || dragging {
            self.context.set_cursor_icon(CursorIcon::Grabbing);
        }
        flying || dragging
    }

    /// The surface under a point of the window, or else a place as far as the last one was.
    fn point_under(&mut self, pointer: Pos2) -> Vec3 {
        if let Some(hit) = self.surface_at(pointer) {
            self.camera.distance = hit.distance;
        }
        self.lens().ray(pointer).at(self.camera.distance)
    }

    fn zoom(&mut self, pointer: Pos2) {
        let amount = self
            .context
            .input(|input| input.smooth_scroll_delta().y * ZOOM_RATE + input.zoom_delta().ln());
        if amount == 0.0 {
            return;
        }
        let toward = self.point_under(pointer) - self.camera.viewpoint.position;
        // Never so slow that a wall cannot be passed.
        let reach = toward.length().max(self.document.yardstick());
        let metres = reach * (1.0 - (-amount).exp());
        self.camera.shift(toward.normalize_or_zero() * metres);
        self.camera.distance = (self.camera.distance - metres).max(self.document.yardstick());
    }

    fn fly(&mut self, turn: Vec2) {
        let (heading, seconds, hurry, scroll) = self.context.input(|input| {
            let held = FLYING_KEYS.iter().filter(|(key, _)| input.key_down(*key));
            let heading: Vec3 = held.map(|(_, direction)| *direction).sum();
            (
                heading,
                input.stable_dt.min(0.25),
                input.modifiers.shift,
                input.smooth_scroll_delta().y,
            )
        });
        let camera = &mut self.camera;
        if turn != Vec2::ZERO {
            camera.turn(camera.viewpoint.position, turn);
        }
        camera.haste = (camera.haste * (scroll * ZOOM_RATE).exp()).clamp(0.02, 100.0);
        let speed = FLYING_SPEED * self.document.yardstick() * camera.haste;
        if scroll != 0.0 {
            self.status.tell(format!("Flying at {speed:.1} m/s"));
        }
        if heading != Vec3::ZERO {
            let direction = camera.viewpoint.rotation * heading.with_y(0.0) + Vec3::Y * heading.y;
            camera.shift(direction * speed * seconds * if hurry { 3.0 } else { 1.0 });
            self.context.request_repaint();
        }
    }
}
