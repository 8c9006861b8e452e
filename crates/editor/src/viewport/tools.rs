//! Clicks and drags with the left button.

use eframe::egui::{CursorIcon, PointerButton, Pos2, Rect, Response};
use glam::Vec3;
use manylight_assets::rig::{Kind, Lamp};
use manylight_core::Aabb;

use super::{
    Snap, Tool,
    gizmo::{Gizmo, Part},
    handles::{Beam, Handle},
    icons::{ICON_RADIUS, LampIcon},
};
use crate::{
    Editor,
    document::{Item, Pose},
    panels::Tab,
    picking::Hit,
};

/// What the pointer is over, nearest the eye first.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Target {
    Handle(Handle),
    Gizmo(Part),
    Icon(Item),
}

pub(super) struct Drag {
    pub from: Pos2,
    pub action: Action,
    /// Each step of a drag starts from these, so that errors do not pile up.
    poses: Vec<(Item, Pose)>,
}

pub(super) enum Action {
    Handle(Beam, Handle),
    Gizmo(Gizmo, Part),
    /// Carries the lamp that started at this place over the surfaces, and the others with it.
    Slide(Vec3),
    /// Selects what is in a box, besides these.
    Box(Vec<Item>),
    /// Repeats the tool's click under the pointer.
    Sweep,
}

impl Editor {
    pub(super) fn use_tool(&mut self, response: &Response) {
        let (origin, adding) = self.context.input(|input| {
            (input.pointer.press_origin(), input.modifiers.shift || input.modifiers.command)
        });
        if let Some(from) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            self.status.clear();
            let action = self.start_drag(from, adding);
            self.viewport.drag = Some(Drag { from, action, poses: self.document.selected_poses() });
        }
        let pointer = response.interact_pointer_pos();
        if let Some((drag, pointer)) = self.viewport.drag.take().zip(pointer) {
            self.continue_drag(&drag, pointer);
            self.viewport.drag = response.dragged_by(PointerButton::Primary).then_some(drag);
        } else if let Some(pointer) = pointer.filter(|_| response.clicked()) {
            self.status.clear();
            self.click(pointer, adding);
            self.context.request_repaint();
        }
        if response.hovered() && !self.selects() {
            self.context.set_cursor_icon(CursorIcon::Crosshair);
        }
    }

    pub(super) fn selects(&self) -> bool {
        matches!(self.viewport.tool, Tool::Move | Tool::Rotate)
    }

    /// None while looking through a lamp, which the camera moves.
    pub(super) fn gizmo(&self) -> Option<Gizmo> {
        let bounds = Aabb::around(self.document.selected_positions());
        let shows = self.selects() && !bounds.is_empty() && self.camera.lamp().is_none();
        shows.then(|| Gizmo { center: bounds.center(), turns: self.viewport.tool == Tool::Rotate })
    }

    /// The beam that has handles.
    pub(super) fn active_beam(&self) -> Option<Beam> {
        let staged = self.document.active_lamp();
        let staged = staged.filter(|_| self.selects() && self.camera.lamp().is_none())?;
        Some(Beam::new(&self.document.stage, staged, &self.lens()))
    }

    /// Where the range, outer and inner handles are in the window.
    #[cfg(test)]
    pub(crate) fn handle_places(&self) -> Vec<Pos2> {
        self.active_beam().unwrap().handles(&self.lens()).map(|(_, at)| at).collect()
    }

    pub(super) fn target_at(&self, pointer: Pos2) -> Option<Target> {
        let lens = self.lens();
        let handle = self.active_beam().and_then(|beam| beam.handle_at(&lens, pointer));
        let part = || self.gizmo()?.part_at(&lens, pointer).map(Target::Gizmo);
        let icon = |reach: f32| {
            let near = self.icons().filter(|icon| icon.at.distance(pointer) <= reach);
            // Of two in one place, such as a fresh duplicate, the selected one is meant.
            let rank = |icon: &LampIcon| {
                icon.at.distance(pointer) - f32::from(self.document.is_selected(&icon.staged.key))
            };
            let nearest = near.min_by(|a, b| rank(a).total_cmp(&rank(b)))?;
            Some(Target::Icon(Item::Lamp(nearest.staged.key.clone())))
        };
        let aimed = || icon(0.6 * ICON_RADIUS);
        handle.map(Target::Handle).or_else(aimed).or_else(part).or_else(|| icon(ICON_RADIUS))
    }

    fn click(&mut self, pointer: Pos2, adding: bool) {
        let hit = self.surface_at(pointer);
        match (self.viewport.tool, hit) {
            (Tool::Move | Tool::Rotate, _) => self.select_at(pointer, hit, adding),
            (Tool::Place, _) => self.place_lamp(pointer, hit),
            (Tool::Prop(shape), _) => {
                let (point, normal) = self.footing(pointer, hit);
                self.document.add_prop(shape, point, normal);
                (self.viewport.tool, self.panels.tab) = (Tool::Move, Tab::Selection);
            }
            (Tool::Aim, Some(hit)) => self.document.aim_at(hit.point),
            (Tool::Probe, Some(_)) => (self.viewport.probe, self.panels.tab) = (hit, Tab::Analysis),
            (Tool::Orbit, Some(hit)) => {
                self.document.orbit_around(hit.point);
                (self.viewport.tool, self.playback.playing) = (Tool::Move, true);
            }
            (Tool::Aim | Tool::Probe | Tool::Orbit, None) => {
                self.status.tell("There is no surface there")
            }
        }
    }

    fn select_at(&mut self, pointer: Pos2, hit: Option<Hit>, adding: bool) {
        let item = match self.target_at(pointer) {
            Some(Target::Icon(item)) => Some(item),
            Some(_) => return,
            None => hit.and_then(|hit| self.document.item_at(hit)),
        };
        self.panels.reveal(item.as_ref());
        match item {
            // Missing an icon must not bring the wall behind it into a selection of lamps.
            Some(Item::Object(..)) if adding && self.document.active_lamp().is_some() => {}
            Some(item) if adding => self.document.toggle_selected(item),
            None if adding => {}
            item => self.document.select(item),
        }
    }

    /// The point and normal to stand something on: the surface's, or else a place in the air.
    fn footing(&self, pointer: Pos2, hit: Option<Hit>) -> (Vec3, Vec3) {
        let in_air = (self.lens().ray(pointer).at(self.camera.distance), Vec3::Y);
        hit.map_or(in_air, |hit| (hit.point, hit.normal))
    }

    fn place_lamp(&mut self, pointer: Pos2, hit: Option<Hit>) {
        let ((point, normal), viewport) = (self.footing(pointer, hit), &self.viewport);
        let new = self.document.new_lamp(viewport.next_kind, point, normal, viewport.offset);
        let last = self.document.active_lamp().filter(|active| {
            Some(&active.key) == viewport.last_placed.as_ref() && active.lamp.kind == new.kind
        });
        let lamp = match last.filter(|_| new.kind != Kind::Sun) {
            Some(last) => Lamp {
                position: new.position,
                direction: new.direction,
                orbit: None,
                ..Lamp::clone(&last.lamp)
            },
            None => new,
        };
        self.document.add_lamps("Place lamp", [lamp]);
        self.viewport.last_placed = self.document.selected_keys().pop();
        self.panels.reveal(self.document.selection.last());
    }

    fn start_drag(&mut self, from: Pos2, adding: bool) -> Action {
        match (self.viewport.tool, self.target_at(from), self.active_beam(), self.gizmo()) {
            (Tool::Place, ..) => {
                let hit = self.surface_at(from);
                self.place_lamp(from, hit);
                let placed = self.document.selected_poses().pop();
                Action::Slide(placed.map(|(_, pose)| pose.position).unwrap_or_default())
            }
            (Tool::Aim | Tool::Probe, ..) => Action::Sweep,
            (_, Some(Target::Handle(handle)), Some(beam), _) => Action::Handle(beam, handle),
            (_, Some(Target::Gizmo(part)), _, Some(gizmo)) => Action::Gizmo(gizmo, part),
            (_, Some(Target::Icon(item)), ..) if !adding => {
                let node = self.document.node_of(&item);
                if !self.document.selection.contains(&item) {
                    self.panels.reveal(Some(&item));
                    self.document.select([item]);
                }
                let pose = node.map(|node| Pose::of(&self.document.stage, node));
                Action::Slide(pose.map(|pose| pose.position).unwrap_or_default())
            }
            _ => Action::Box(self.document.selection.iter().filter(|_| adding).cloned().collect()),
        }
    }

    fn continue_drag(&mut self, drag: &Drag, pointer: Pos2) {
        let (lens, reversed) = (self.lens(), self.context.input(|input| input.modifiers.command));
        let poses = drag.poses.iter().cloned();
        match &drag.action {
            Action::Handle(beam, handle) => {
                if let Some(change) = beam.dragged(&lens, *handle, pointer) {
                    let label = if *handle == Handle::Range { "Range" } else { "Cone" };
                    self.document.edit_selected(label, |lamp, _| change(lamp));
                }
            }
            Action::Gizmo(gizmo, part) => {
                let snap = Snap { on: self.viewport.snap.on != reversed, ..self.viewport.snap };
                if let Some(change) = gizmo.dragged(&lens, *part, [drag.from, pointer], snap) {
                    let label = if gizmo.turns { "Rotate" } else { "Move" };
                    self.document.set_poses(label, poses.map(|(item, pose)| (item, change(pose))));
                }
            }
            Action::Slide(start) => {
                let Some(hit) = self.surface_at(pointer) else { return };
                let shift = hit.point + hit.normal * self.viewport.offset - *start;
                // A prop that came along would slide under the pointer, and up its own side.
                let lamps = poses.filter(|(item, _)| matches!(item, Item::Lamp(_)));
                let moved = |pose: Pose| Pose { position: pose.position + shift, ..pose };
                self.document.set_poses("Move", lamps.map(|(item, pose)| (item, moved(pose))));
            }
            Action::Box(kept) => {
                let area = Rect::from_two_pos(drag.from, pointer);
                let inside = self.icons().filter(|icon| area.contains(icon.at));
                let inside: Vec<_> =
                    inside.map(|icon| Item::Lamp(icon.staged.key.clone())).collect();
                self.document.select(kept.iter().cloned().chain(inside));
                self.panels.reveal(self.document.selection.last());
            }
            Action::Sweep => self.click(pointer, false),
        }
    }
}
