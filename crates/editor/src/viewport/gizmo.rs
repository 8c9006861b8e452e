//! The arrows, squares and rings that move and turn the selection on the world's axes.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke};
use glam::{Quat, Vec3};

use super::{Lens, Snap};
use crate::{document::Pose, theme};

/// The length of an arrow, in points.
pub(super) const SIZE: f32 = 78.0;
/// How near the pointer must come, in points.
pub(super) const REACH: f32 = 8.0;

/// Each names the index of an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Arrow(usize),
    /// Moves in the plane that faces the axis.
    Square(usize),
    Ring(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Gizmo {
    pub center: Vec3,
    pub turns: bool,
}

impl Gizmo {
    pub fn part_at(&self, lens: &Lens, pointer: Pos2) -> Option<Part> {
        let distance = |part: Part| {
            let lines = self.lines(lens, part);
            let side = |[from, to]: &[Pos2; 2]| (*to - *from).rot90().dot(pointer - *from) > 0.0;
            let inside = lines.len() == 4 && lines.iter().all(|line| side(line) == side(&lines[0]));
            let nearest =
                lines.iter().map(|line| distance_to(*line, pointer)).fold(f32::MAX, f32::min);
            if inside && matches!(part, Part::Square(_)) { 0.0 } else { nearest }
        };
        let near = self.parts().map(|part| (distance(part), part)).filter(|(gap, _)| *gap < REACH);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, part)| part)
    }

    pub fn paint(&self, painter: &Painter, lens: &Lens, lit: Option<Part>) {
        for part in self.parts() {
            let (Part::Arrow(axis) | Part::Square(axis) | Part::Ring(axis)) = part;
            let color = if lit == Some(part) { Color32::WHITE } else { theme::AXES[axis] };
            let lines = self.lines(lens, part);
            match (part, &lines[..]) {
                (Part::Arrow(_), &[[from, tip]]) => {
                    let back = (from - tip).normalized() * 13.0;
                    let wing = back.rot90() * 0.38;
                    painter.line_segment([from, tip + back], Stroke::new(2.5, color));
                    let head = vec![tip, tip + back + wing, tip + back - wing];
                    painter.add(Shape::convex_polygon(head, color, Stroke::NONE));
                }
                (Part::Square(_), [_, _, _, _]) => {
                    let corners = lines.iter().map(|[corner, _]| *corner).collect();
                    let fill = color.gamma_multiply(0.45);
                    painter.add(Shape::convex_polygon(corners, fill, Stroke::new(1.0, color)));
                }
                _ => lines.iter().for_each(|line| _ = painter.line_segment(*line, (2.5, color))),
            }
        }
    }

    /// What a drag of one part, between two points of the window, does to each pose.
    pub fn dragged(
        &self,
        lens: &Lens,
        part: Part,
        [from, to]: [Pos2; 2],
        snap: Snap,
    ) -> Option<impl Fn(Pose) -> Pose + use<>> {
        let center = self.center;
        let snapped =
            |value: f32, step: f32| if snap.on { (value / step).round() * step } else { value };
        let (mut shift, mut turn) = (Vec3::ZERO, Quat::IDENTITY);
        match part {
            Part::Arrow(axis) => {
                let along = |pointer| lens.along(pointer, center, Vec3::AXES[axis]);
                shift[axis] =
                    snapped(center[axis] + along(to)? - along(from)?, snap.metres) - center[axis];
            }
            Part::Square(axis) => {
                let on_plane = |pointer| lens.on_plane(pointer, center, Vec3::AXES[axis]);
                let place = center + on_plane(to)? - on_plane(from)?;
                shift = place.map(|value| snapped(value, snap.metres)) - center;
                shift[axis] = 0.0;
            }
            Part::Ring(axis) => {
                let middle = lens.project(center)?;
                let clockwise = (to - middle).angle() - (from - middle).angle();
                let away = lens.ray(middle).direction[axis].signum();
                let angle = snapped(clockwise * away, snap.degrees.to_radians());
                turn = Quat::from_axis_angle(Vec3::AXES[axis], angle);
            }
        }
        Some(move |pose: Pose| Pose {
            position: center + shift + turn * (pose.position - center),
            rotation: turn * pose.rotation,
        })
    }

    fn parts(&self) -> impl Iterator<Item = Part> {
        let kinds: &[fn(usize) -> Part] =
            if self.turns { &[Part::Ring] } else { &[Part::Square, Part::Arrow] };
        kinds.iter().flat_map(|kind| (0..3).map(kind))
    }

    /// A part's outline in the window; none if it is seen too nearly edge on to drag.
    fn lines(&self, lens: &Lens, part: Part) -> Vec<[Pos2; 2]> {
        let size = SIZE * lens.metres_per_point(self.center);
        let Some(sight) = lens.project(self.center).map(|middle| lens.ray(middle).direction) else {
            return Vec::new();
        };
        match part {
            Part::Arrow(axis) if sight[axis].abs() < 0.985 => {
                let at = |share: f32| self.center + Vec3::AXES[axis] * size * share;
                lens.segment(at(0.2), at(1.0)).into_iter().collect()
            }
            Part::Square(axis) if sight[axis].abs() > 0.15 => {
                let [u, v] = [1, 2].map(|next| Vec3::AXES[(axis + next) % 3] * size);
                let corners = [(0.3, 0.3), (0.5, 0.3), (0.5, 0.5), (0.3, 0.5)]
                    .map(|(across, along)| self.center + u * across + v * along);
                (0..4).filter_map(|at| lens.segment(corners[at], corners[(at + 1) % 4])).collect()
            }
            Part::Ring(axis) => lens.circle(self.center, Vec3::AXES[axis], 0.85 * size).collect(),
            _ => Vec::new(),
        }
    }
}

fn distance_to([from, to]: [Pos2; 2], point: Pos2) -> f32 {
    let share = (point - from).dot(to - from) / (to - from).length_sq().max(1e-6);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
