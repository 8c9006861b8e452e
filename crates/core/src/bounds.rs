//! Boxes, and the frustum that culls them.

use glam::{Affine3A, Mat4, Vec3, Vec4};

/// An axis-aligned box, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Aabb {
    /// The box that holds nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    /// A box from its corners, given as arrays or vectors.
    pub fn new(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// The smallest box around the points.
    pub fn around(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        points.into_iter().map(Into::into).map(|point| Self::new(point, point)).collect()
    }

    /// Whether it holds no point.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The smallest box around both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Its middle.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// Half its size along each axis.
    #[inline]
    pub fn half_size(&self) -> Vec3 {
        self.max * 0.5 - self.min * 0.5
    }

    /// The distance to a point; zero inside.
    #[inline]
    pub fn distance_to(&self, point: Vec3) -> f32 {
        (self.min - point).max(point - self.max).max(Vec3::ZERO).length()
    }

    /// The smallest box around this one after a transform.
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let center = transform.transform_point3(self.center());
        let half_size = transform.matrix3.abs() * self.half_size();
        Self { min: center - half_size, max: center + half_size }
    }
}

impl FromIterator<Aabb> for Aabb {
    fn from_iter<T: IntoIterator<Item = Aabb>>(boxes: T) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}

/// The space that a camera sees.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    /// A plane in each row, so that one product tests four.
    planes: [Mat4; 2],
    /// The absolute values of the same.
    reaches: [Mat4; 2],
    origin: Vec3,
}

impl Frustum {
    /// From a matrix that takes positions relative to `origin` to wgpu's clip space. Working from an
    /// origin near the camera keeps the planes exact far from the world's origin.
    pub fn new(clip_from_relative: Mat4, origin: Vec3) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_relative.row(row));
        let planes = [[w + x, w - x, w + y, w - y], [z, w - z, Vec4::W, Vec4::W]]
            .map(|[a, b, c, d]| Mat4::from_cols(a, b, c, d).transpose());
        Self { planes, reaches: planes.map(|planes| planes.abs()), origin }
    }

    /// False only if the box lies wholly outside.
    #[inline]
    pub fn may_see(&self, bounds: &Aabb) -> bool {
        !bounds.is_empty() && self.has_corner_inside(bounds, 1.0)
    }

    /// Whether the box lies wholly inside.
    #[inline]
    pub fn contains(&self, bounds: &Aabb) -> bool {
        self.has_corner_inside(bounds, -1.0)
    }

    /// For each plane, the innermost corner if `side` is 1, and the outermost if it is -1.
    #[inline]
    fn has_corner_inside(&self, bounds: &Aabb, side: f32) -> bool {
        let center = (bounds.center() - self.origin).extend(1.0);
        let reach = (side * bounds.half_size()).extend(0.0);
        (0..2).all(|four| {
            (self.planes[four] * center + self.reaches[four] * reach).cmpge(Vec4::ZERO).all()
        })
    }
}
