//! Cameras, and where they stand.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use crate::Aabb;

/// A lens. Its width follows the shape of the image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Camera {
    /// A pinhole camera.
    Perspective {
        /// The vertical field of view, in radians.
        y_fov: f32,
        /// Nothing nearer is drawn, in metres.
        near: f32,
        /// Nothing farther is drawn, in metres.
        far: Option<f32>,
    },
    /// A parallel projection.
    Orthographic {
        /// Half the height that it sees, in metres.
        half_height: f32,
        /// Nothing nearer is drawn, in metres.
        near: f32,
        /// Nothing farther is drawn, in metres.
        far: f32,
    },
}

impl Default for Camera {
    fn default() -> Self {
        Self::Perspective { y_fov: 1.0, near: 0.05, far: None }
    }
}

impl Camera {
    /// The projection for an image `aspect` times as wide as it is high. Depth is reversed: 1 at
    /// the near plane and 0 at the far one.
    pub fn clip_from_view(&self, aspect: f32) -> Mat4 {
        let (y, z_axis, w_axis) = match *self {
            Self::Perspective { y_fov, near, far } => {
                let slope = far.map_or(0.0, |far| near / (far - near));
                let offset = near * (1.0 + slope);
                (1.0 / (y_fov / 2.0).tan(), Vec4::new(0.0, 0.0, slope, -1.0), Vec4::Z * offset)
            }
            Self::Orthographic { half_height, near, far } => {
                let slope = 1.0 / (far - near);
                (1.0 / half_height, Vec4::Z * slope, Vec4::new(0.0, 0.0, far * slope, 1.0))
            }
        };
        Mat4::from_cols(Vec4::X * (y / aspect), Vec4::Y * y, z_axis, w_axis)
    }
}

/// A camera in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewpoint {
    /// The lens.
    pub camera: Camera,
    /// In metres.
    pub position: Vec3,
    /// Turns −Z to where it looks.
    pub rotation: Quat,
}

impl Viewpoint {
    /// The default lens at `position`, upright and facing `target`.
    pub fn looking_at(position: impl Into<Vec3>, target: impl Into<Vec3>) -> Self {
        let position = position.into();
        Self { camera: Camera::default(), position, rotation: facing(target.into() - position) }
    }

    /// Sees all of `bounds` from the front and a little above, in an image of this aspect.
    pub fn framing(bounds: Aabb, aspect: f32) -> Self {
        const Y_FOV: f32 = 0.8;
        let bounds = if bounds.is_empty() { Aabb::new([-1.0; 3], [1.0; 3]) } else { bounds };
        let radius = bounds.half_size().length().max(1e-6);
        let half_angle = ((Y_FOV / 2.0).tan() * aspect.min(1.0)).atan();
        let back = Vec3::new(0.3, 0.3, 1.0).normalize();
        Self {
            camera: Camera::Perspective { y_fov: Y_FOV, near: radius * 1e-3, far: None },
            position: bounds.center() + back * radius / half_angle.sin(),
            rotation: facing(-back),
        }
    }

    /// The unit vector along which it looks.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Takes positions relative to the camera, on the world's axes, to clip space.
    pub fn clip_from_relative(&self, aspect: f32) -> Mat4 {
        self.camera.clip_from_view(aspect) * Mat4::from_quat(self.rotation.inverse())
    }

    /// The origin and unit direction of the ray through a point of the image, which runs from
    /// (−1, −1) at the lower left to (1, 1).
    pub fn ray(&self, point: Vec2, aspect: f32) -> (Vec3, Vec3) {
        let across = self.rotation * Vec3::new(point.x * aspect, point.y, 0.0);
        match self.camera {
            Camera::Perspective { y_fov, .. } => {
                (self.position, (self.forward() + across * (y_fov / 2.0).tan()).normalize())
            }
            Camera::Orthographic { half_height, .. } => {
                (self.position + across * half_height, self.forward())
            }
        }
    }
}

/// The upright rotation that turns −Z to `direction`.
pub fn facing(direction: Vec3) -> Quat {
    let yaw = (-direction.x + 0.0).atan2(-direction.z + 0.0);
    let pitch = direction.y.atan2(direction.x.hypot(direction.z));
    Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch)
}
