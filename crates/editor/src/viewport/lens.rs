//! Between the world and the window.

use eframe::egui::{Painter, Pos2, Rect, Stroke, vec2};
use glam::{Mat4, Vec2, Vec3, Vec4};
use manylight_core::Viewpoint;

use crate::picking::Ray;

/// A camera, and the part of the window that shows what it sees.
#[derive(Clone, Copy)]
pub(crate) struct Lens {
    pub viewpoint: Viewpoint,
    pub rect: Rect,
    clip_from_relative: Mat4,
}

impl Lens {
    pub fn new(viewpoint: Viewpoint, rect: Rect) -> Self {
        Self {
            viewpoint,
            rect,
            clip_from_relative: viewpoint.clip_from_relative(rect.aspect_ratio()),
        }
    }

    pub fn ray(&self, point: Pos2) -> Ray {
        let offset = (point - self.rect.center()) / (self.rect.size() / 2.0);
        let (origin, direction) =
            self.viewpoint.ray(Vec2::new(offset.x, -offset.y), self.rect.aspect_ratio());
        Ray::new(origin, direction)
    }

    /// Where a point shows, unless it is behind the near plane.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.clip(point);
        (clip.z < clip.w).then(|| self.on_screen(clip))
    }

    /// The metres that one point of the window spans at a place in the world.
    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        let magnification = self.clip_from_relative.row(1).truncate().length();
        2.0 * self.clip(at).w.abs() / (magnification * self.rect.height())
    }

    /// The part of a line that the camera sees.
    pub fn segment(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let (mut from, mut to) = (self.clip(from), self.clip(to));
        for inward in [Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
            let [start, end] = [from, to].map(|clip| inward.extend(1.0).dot(clip));
            let crossing = from.lerp(to, start / (start - end));
            match (start >= 0.0, end >= 0.0) {
                (false, false) => return None,
                (false, true) => from = crossing,
                (true, false) => to = crossing,
                (true, true) => {}
            }
        }
        Some([from, to].map(|clip| self.on_screen(clip)))
    }

    pub fn line(&self, painter: &Painter, from: Vec3, to: Vec3, stroke: Stroke) {
        if let Some(ends) = self.segment(from, to) {
            painter.line_segment(ends, stroke);
        }
    }

    /// The visible pieces of a circle about a unit axis.
    pub fn circle(&self, center: Vec3, axis: Vec3, radius: f32) -> impl Iterator<Item = [Pos2; 2]> {
        const PIECES: u32 = 48;
        let (across, along) = axis.any_orthonormal_pair();
        let point = move |piece: u32| {
            let (sin, cos) = (std::f32::consts::TAU * piece as f32 / PIECES as f32).sin_cos();
            center + (across * cos + along * sin) * radius
        };
        (0..PIECES).filter_map(move |piece| self.segment(point(piece), point(piece + 1)))
    }

    pub fn ring(&self, painter: &Painter, center: Vec3, axis: Vec3, radius: f32, stroke: Stroke) {
        self.circle(center, axis, radius).for_each(|ends| _ = painter.line_segment(ends, stroke));
    }

    /// How many metres along a line the pointer is; `None` if the line is seen end on.
    pub fn along(&self, pointer: Pos2, origin: Vec3, direction: Vec3) -> Option<f32> {
        let sight =
            self.project(origin).map_or(self.viewpoint.forward(), |at| self.ray(at).direction);
        let normal = sight.reject_from_normalized(direction).try_normalize()?;
        Some((self.on_plane(pointer, origin, normal)? - origin).dot(direction))
    }

    /// Where the pointer is on a plane; `None` at and beyond its horizon.
    pub fn on_plane(&self, pointer: Pos2, origin: Vec3, normal: Vec3) -> Option<Vec3> {
        let ray = self.ray(pointer);
        let slope = ray.direction.dot(normal);
        let distance = (origin - ray.origin).dot(normal) / slope;
        (slope.abs() > 0.01 && distance > 0.0).then(|| ray.at(distance))
    }

    fn clip(&self, point: Vec3) -> Vec4 {
        self.clip_from_relative * (point - self.viewpoint.position).extend(1.0)
    }

    fn on_screen(&self, clip: Vec4) -> Pos2 {
        self.rect.center() + vec2(clip.x, -clip.y) / clip.w * self.rect.size() / 2.0
    }
}
