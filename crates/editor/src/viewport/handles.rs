//! A selected lamp's range and cone: their outlines, and the handles that drag them.

use eframe::egui::{Align2, Color32, Painter, Pos2, Stroke, vec2};
use glam::Vec3;
use manylight_assets::{
    Stage,
    rig::{Kind, Lamp, Range},
    stage::StagedLamp,
};

use super::{Lens, gizmo, hud::paint_tag};
use crate::{document::Pose, panels::widgets::significant, theme};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Handle {
    Range,
    Outer,
    Inner,
}

/// One lamp's reach, as one camera sees it.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    kind: Kind,
    origin: Vec3,
    axis: Vec3,
    /// Across the axis and the line of sight, where a cone's edge shows.
    side: Vec3,
    range: Option<f32>,
    /// Half-angles, in radians.
    inner: f32,
    outer: f32,
    /// The metres from the lamp at which the cone's handles sit: within reach of the eye.
    near: f32,
}

impl Beam {
    pub fn new(stage: &Stage, staged: &StagedLamp, lens: &Lens) -> Self {
        let (pose, lamp) = (Pose::of(stage, staged.node), &staged.lamp);
        let (camera, range) = (lens.viewpoint, staged.light.range);
        let axis = match lamp.kind {
            Kind::Point => camera.rotation * Vec3::new(0.8, -0.6, 0.0),
            _ => pose.forward(),
        };
        let side = axis.cross(pose.position - camera.position).try_normalize();
        let near = 1.7 * gizmo::SIZE * lens.metres_per_point(pose.position);
        Self {
            kind: lamp.kind,
            origin: pose.position,
            axis,
            side: side.unwrap_or(axis.any_orthonormal_vector()),
            range,
            inner: lamp.inner.min(lamp.outer).to_radians(),
            outer: lamp.outer.to_radians(),
            near: near.min(range.unwrap_or(near)),
        }
    }

    /// Where a handle is in the world. One that a long range would carry out of the picture waits
    /// nearby, and drags the range in proportion.
    fn place(&self, lens: &Lens, handle: Handle) -> Option<Vec3> {
        let on_edge = |angle: f32| {
            self.origin + (self.axis * angle.cos() + self.side * angle.sin()) * self.near
        };
        match (handle, self.kind) {
            (Handle::Range, Kind::Point | Kind::Spot) => {
                let end = self.origin + self.axis * self.range?;
                let shows = lens.project(end).is_some_and(|at| lens.rect.shrink(20.0).contains(at));
                Some(if shows { end } else { self.origin + self.axis * self.near * 1.25 })
            }
            (Handle::Outer, Kind::Spot) => Some(on_edge(self.outer)),
            (Handle::Inner, Kind::Spot) => Some(on_edge(-self.inner)),
            _ => None,
        }
    }

    pub fn handles(&self, lens: &Lens) -> impl Iterator<Item = (Handle, Pos2)> {
        let all = [Handle::Range, Handle::Outer, Handle::Inner].into_iter();
        all.filter_map(|handle| Some((handle, lens.project(self.place(lens, handle)?)?)))
    }

    pub fn handle_at(&self, lens: &Lens, pointer: Pos2) -> Option<Handle> {
        let near = self.handles(lens).find(|(_, at)| at.distance(pointer) < gizmo::REACH + 1.0);
        near.map(|(handle, _)| handle)
    }

    /// What dragging a handle to the pointer does to each selected lamp.
    pub fn dragged(
        &self,
        lens: &Lens,
        handle: Handle,
        pointer: Pos2,
    ) -> Option<impl Fn(&mut Lamp) + use<>> {
        let value = if handle == Handle::Range {
            let start = self.place(lens, handle)?.distance(self.origin);
            let share = lens.along(pointer, self.origin, self.axis)? / start;
            significant(self.range? * share.max(0.01), 3)
        } else {
            let offset =
                lens.on_plane(pointer, self.origin, self.axis.cross(self.side))? - self.origin;
            (offset.angle_between(self.axis).to_degrees() * 2.0).round().clamp(0.0, 180.0) / 2.0
        };
        Some(move |lamp: &mut Lamp| match handle {
            Handle::Range => lamp.range = Range::Metres(value),
            Handle::Outer => lamp.set_outer(value.max(0.5)),
            Handle::Inner => lamp.inner = value.min(lamp.outer),
        })
    }

    pub fn paint_outline(&self, painter: &Painter, lens: &Lens, color: Color32) {
        let (firm, faint) = (Stroke::new(1.2, color), Stroke::new(1.0, color.gamma_multiply(0.45)));
        let Self { origin, axis, side, near, .. } = *self;
        let rim = |angle: f32, slant: f32, stroke| {
            lens.ring(
                painter,
                origin + axis * slant * angle.cos(),
                axis,
                slant * angle.sin(),
                stroke,
            );
        };
        let around = [side, -side, axis.cross(side), side.cross(axis)];
        match (self.kind, self.range) {
            (Kind::Point, Some(range)) => {
                Vec3::AXES
                    .into_iter()
                    .for_each(|axis| lens.ring(painter, origin, axis, range, faint));
            }
            (Kind::Point, None) => {}
            (Kind::Spot, range) => {
                let slant = range.unwrap_or(near);
                for edge in around.map(|out| axis * self.outer.cos() + out * self.outer.sin()) {
                    lens.line(painter, origin, origin + edge * slant, faint);
                }
                rim(self.outer, near, firm);
                rim(self.inner, near, faint);
                rim(self.outer, slant, faint);
            }
            (Kind::Sun, _) => {
                lens.ring(painter, origin, axis, 0.15 * near, firm);
                for start in around.map(|out| origin + out * 0.15 * near) {
                    lens.line(painter, start, start + axis * near, firm);
                }
            }
        }
    }

    pub fn paint_handles(&self, painter: &Painter, lens: &Lens, lit: Option<Handle>) {
        if let Some(end) = self.place(lens, Handle::Range) {
            let stroke = Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.45));
            lens.line(painter, self.origin, end, stroke);
        }
        for (handle, at) in self.handles(lens) {
            let fill = if lit == Some(handle) { Color32::WHITE } else { theme::ACCENT };
            painter.circle(at, 4.5, fill, (1.5, theme::SHADE));
            if lit == Some(handle) {
                let text = match handle {
                    Handle::Range => {
                        format!("Range {} m", significant(self.range.unwrap_or(0.0), 3))
                    }
                    Handle::Outer => format!("Outer {:.1}°", self.outer.to_degrees()),
                    Handle::Inner => format!("Inner {:.1}°", self.inner.to_degrees()),
                };
                paint_tag(painter, at + vec2(14.0, 0.0), Align2::LEFT_CENTER, &text);
            }
        }
    }
}
