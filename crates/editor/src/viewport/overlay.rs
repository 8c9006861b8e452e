//! What is drawn over the picture: outlines, handles and previews.

use eframe::egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, vec2};
use glam::{BVec3, Vec3};
use manylight_assets::rig::Kind;
use manylight_core::Aabb;

use super::{
    Lens, Tool,
    handles::Beam,
    hud::paint_tag,
    tools::{Action, Target},
};
use crate::{
    Editor,
    document::{Item, Pose},
    panels::widgets::significant,
    probe::Fate,
    theme,
};

/// More outlines than this are only a tangle.
const MOST_OUTLINES: usize = 8;

impl Editor {
    pub(super) fn paint_overlay(&mut self, painter: &Painter) {
        let lens = self.lens();
        let target = match (&self.viewport.drag, self.viewport.pointer) {
            (None, Some(pointer)) if self.selects() => self.target_at(pointer),
            (Some(drag), _) => match drag.action {
                Action::Handle(_, handle) => Some(Target::Handle(handle)),
                Action::Gizmo(_, part) => Some(Target::Gizmo(part)),
                _ => None,
            },
            _ => None,
        };
        self.paint_outlines(painter, &lens);
        self.paint_probe(painter, &lens);
        self.paint_icons(painter, &lens, target.as_ref());
        self.paint_previews(painter, &lens);
        if let Some(gizmo) = self.gizmo() {
            let lit = if let Some(Target::Gizmo(part)) = target { Some(part) } else { None };
            gizmo.paint(painter, &lens, lit);
        }
        if let Some(beam) = self.active_beam() {
            let lit = if let Some(Target::Handle(handle)) = target { Some(handle) } else { None };
            beam.paint_handles(painter, &lens, lit);
        }
        if let Some((drag, pointer)) =
            self.viewport.drag.as_ref().zip(self.context.pointer_latest_pos())
            && matches!(drag.action, Action::Box(_))
        {
            let (area, fill) =
                (Rect::from_two_pos(drag.from, pointer), theme::ACCENT.gamma_multiply(0.1));
            painter.rect(area, 0.0, fill, (1.0, theme::ACCENT), StrokeKind::Inside);
        }
    }

    fn paint_outlines(&mut self, painter: &Painter, lens: &Lens) {
        let (document, stroke) =
            (&self.document, Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.8)));
        for (rank, staged) in document.selected_lamps().rev().take(MOST_OUTLINES).enumerate() {
            let pose = Pose::of(&document.stage, staged.node);
            if self.camera.lamp() == Some(&staged.key) {
                let (sin, cos) = staged.lamp.outer.to_radians().sin_cos();
                let (ahead, size) = (pose.forward(), document.yardstick());
                if staged.lamp.kind == Kind::Spot {
                    lens.ring(
                        painter,
                        pose.position + ahead * cos * size,
                        ahead,
                        sin * size,
                        stroke,
                    );
                }
                painter.circle_stroke(lens.rect.center(), 4.0, stroke);
                continue;
            }
            let color = theme::ACCENT.gamma_multiply(if rank == 0 { 1.0 } else { 0.3 });
            Beam::new(&document.stage, staged, lens).paint_outline(painter, lens, color);
            if let Some(center) = document.orbit_center(staged) {
                let center = center.with_y(pose.position.y);
                let faint = Stroke::new(1.0, Color32::from_white_alpha(70));
                lens.ring(painter, center, Vec3::Y, center.distance(pose.position), faint);
            }
        }
        for item in document.selection.iter().filter(|item| !matches!(item, Item::Lamp(_))) {
            paint_box(painter, lens, document.bounds_of([item], &mut self.picker), stroke);
        }
    }

    /// Lines from the probed point to the lamps that matter most there.
    fn paint_probe(&mut self, painter: &Painter, lens: &Lens) {
        let Some(hit) = self.viewport.probe else { return };
        let (stage, reach) = (&self.document.stage, 3.0 * self.document.yardstick());
        let found =
            self.panels.probe.explain(&self.document, &self.playback, &mut self.picker, &hit);
        let arriving = found.iter().filter(|one| one.fate == Fate::Arrives);
        let blocked = found.iter().filter(|one| matches!(one.fate, Fate::Blocked(_)));
        for one in arriving.clone().take(6).chain(blocked.take(3)) {
            let placed =
                stage.lamp(&one.key).and_then(|staged| stage.scene.placed_light(staged.node));
            let Some((toward, distance)) = placed.map(|placed| placed.seen_from(hit.point.into()))
            else {
                continue;
            };
            let end = hit.point
                + Vec3::from(toward) * if distance.is_finite() { distance } else { reach };
            let color = if one.fate == Fate::Arrives { Color32::WHITE } else { theme::WARNING };
            lens.line(painter, hit.point, end, Stroke::new(1.0, color.gamma_multiply(0.7)));
        }
        if let Some(at) = lens.project(hit.point) {
            painter.circle(at, 4.0, Color32::WHITE, (1.5, theme::SHADE));
            let lux = significant(arriving.map(|one| one.lux).sum(), 3);
            paint_tag(painter, at + vec2(12.0, 0.0), Align2::LEFT_CENTER, &format!("{lux} lux"));
        }
    }

    /// Where the next click, or an open window's button, would put lamps.
    fn paint_previews(&mut self, painter: &Painter, lens: &Lens) {
        let stroke = Stroke::new(1.5, theme::ACCENT);
        for at in self.panels.preview.iter().filter_map(|position| lens.project(*position)) {
            painter.circle(at, 5.0, theme::SHADE, stroke);
        }
        let placing = self.viewport.tool == Tool::Place && !self.viewport.is_dragging();
        let pointer = self.viewport.pointer.filter(|_| placing);
        if let Some(hit) = pointer.and_then(|pointer| self.surface_at(pointer)) {
            let lamp = hit.point + hit.normal * self.viewport.offset;
            lens.ring(
                painter,
                hit.point,
                hit.normal,
                14.0 * lens.metres_per_point(hit.point),
                stroke,
            );
            lens.line(painter, hit.point, lamp, stroke);
            lens.project(lamp)
                .into_iter()
                .for_each(|at| _ = painter.circle_filled(at, 4.0, theme::ACCENT));
        }
    }
}

fn paint_box(painter: &Painter, lens: &Lens, bounds: Aabb, stroke: Stroke) {
    let corner = |bits: u32| {
        Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), bounds.max, bounds.min)
    };
    for (bits, axis) in (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))) {
        if bits & axis == 0 {
            lens.line(painter, corner(bits), corner(bits | axis), stroke);
        }
    }
}
