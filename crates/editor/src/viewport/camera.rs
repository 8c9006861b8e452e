//! The editor's camera, which is free or else rides on one of the scene's cameras or lamps.

use glam::{Quat, Vec2, Vec3};
use manylight_assets::{
    rig::{Kind, SavedView},
    stage::LampKey,
};
use manylight_core::{Aabb, Camera as Optics, Viewpoint};

use crate::document::{Document, Pose, Resize, rounded};

/// The vertical field of view of the free camera, in radians, until it takes over another's.
const Y_FOV: f32 = 0.95;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Follow {
    #[default]
    Nothing,
    /// A saved view or a model's camera. Moving lets go of it.
    Camera(String),
    /// Moving takes the lamp along.
    Lamp(LampKey),
}

pub(crate) struct Camera {
    pub viewpoint: Viewpoint,
    /// The metres to what it last looked at, for when the pointer finds no surface.
    pub distance: f32,
    /// Multiplies the flying speed.
    pub haste: f32,
    /// The point that the present drag turns about or holds on to.
    pub anchor: Vec3,
    following: Follow,
    /// Where it was before it entered a lamp.
    before_lamp: Viewpoint,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            viewpoint: Viewpoint::default(),
            distance: 5.0,
            haste: 1.0,
            anchor: Vec3::ZERO,
            following: Follow::Nothing,
            before_lamp: Viewpoint::default(),
        }
    }
}

impl Camera {
    /// Where the rig was left, else at its first camera, else framing everything.
    pub fn opening(document: &Document, aspect: f32) -> Self {
        let mut camera = Self { distance: 5.0 * document.yardstick(), ..Self::default() };
        match (&document.rig().editor.camera, document.stage.camera_names().next()) {
            (Some(last), _) => {
                camera.viewpoint = last.viewpoint();
                camera.distance = Vec3::from(last.position).distance(last.target.into());
            }
            (None, Some(name)) => camera.following = Follow::Camera(name.into()),
            (None, None) => {
                camera.viewpoint = Viewpoint::framing(document.stage.bounds(), aspect);
                camera.frame(document.stage.bounds(), aspect);
            }
        }
        camera.keep_up(document, aspect);
        camera
    }

    pub fn following(&self) -> &Follow {
        &self.following
    }

    pub fn lamp(&self) -> Option<&LampKey> {
        match &self.following {
            Follow::Lamp(key) => Some(key),
            _ => None,
        }
    }

    pub fn follow(&mut self, target: Follow) {
        self.leave_lamp();
        (self.before_lamp, self.following) = (self.viewpoint, target);
    }

    pub fn leave_lamp(&mut self) {
        if self.lamp().is_some() {
            (self.viewpoint, self.following) = (self.before_lamp, Follow::Nothing);
        }
    }

    /// Moves to whatever it follows, and lets go if that is gone.
    pub fn keep_up(&mut self, document: &Document, aspect: f32) {
        let stage = &document.stage;
        let pinhole =
            |y_fov| Optics::Perspective { y_fov, near: 0.02 * document.yardstick(), far: None };
        let found = match &self.following {
            Follow::Nothing => Some(Viewpoint { camera: pinhole(self.y_fov()), ..self.viewpoint }),
            Follow::Camera(name) => stage.viewpoint(Some(name), aspect).ok(),
            Follow::Lamp(key) => stage.lamp(key).map(|staged| {
                let Pose { position, rotation } = Pose::of(stage, staged.node);
                let around_cone = (2.3 * staged.lamp.outer.to_radians()).clamp(0.2, 2.4);
                let y_fov = if staged.lamp.kind == Kind::Spot { around_cone } else { Y_FOV };
                Viewpoint { camera: pinhole(y_fov), position, rotation }
            }),
        };
        match found {
            Some(viewpoint) => self.viewpoint = viewpoint,
            None => self.follow(Follow::Nothing),
        }
    }

    pub fn pivot(&self) -> Vec3 {
        self.viewpoint.position + self.viewpoint.forward() * self.distance
    }

    /// Backs away along its line of sight until the whole box shows.
    pub fn frame(&mut self, bounds: Aabb, aspect: f32) {
        if bounds.is_empty() {
            return;
        }
        self.follow(Follow::Nothing);
        let half_angle = ((self.y_fov() / 2.0).tan() * aspect.min(1.0)).atan();
        self.distance = bounds.half_size().length().max(1e-4) / half_angle.tan();
        self.viewpoint.position = bounds.center() - self.viewpoint.forward() * self.distance;
    }

    /// Turns about a point, by radians to the right and downwards, and stays upright.
    pub fn turn(&mut self, about: Vec3, by: Vec2) {
        const STEEPEST: f32 = 1.565;
        let Viewpoint { position, rotation, .. } = self.viewpoint;
        // Looking straight down, only the picture's right tells the heading.
        let right = rotation * Vec3::X;
        let heading = Quat::from_rotation_y((-right.z).atan2(right.x) - by.x);
        let pitch =
            (self.viewpoint.forward().y.clamp(-1.0, 1.0).asin() - by.y).clamp(-STEEPEST, STEEPEST);
        let upright = heading * Quat::from_rotation_x(pitch);
        self.viewpoint.position = about + upright * rotation.inverse() * (position - about);
        self.viewpoint.rotation = upright;
        self.let_go();
    }

    pub fn shift(&mut self, metres: Vec3) {
        self.viewpoint.position += metres;
        self.let_go();
    }

    /// Keeps the same picture of a world that has changed size.
    pub fn resize(&mut self, resize: Resize) {
        for viewpoint in [&mut self.viewpoint, &mut self.before_lamp] {
            viewpoint.position = resize.moved(viewpoint.position.into()).into();
        }
        self.distance *= resize.factor;
    }

    pub fn saved(&self) -> SavedView {
        let position = rounded(self.viewpoint.position);
        let ahead = self.viewpoint.forward() * self.distance.max(0.1);
        let fov = (self.y_fov().to_degrees() * 10.0).round().clamp(1.0, 1790.0) / 10.0;
        SavedView {
            name: String::new(),
            position,
            target: rounded(Vec3::from(position) + ahead),
            fov,
        }
    }

    fn let_go(&mut self) {
        if self.lamp().is_none() {
            self.following = Follow::Nothing;
        }
    }

    fn y_fov(&self) -> f32 {
        match self.viewpoint.camera {
            Optics::Perspective { y_fov, .. } => y_fov,
            Optics::Orthographic { .. } => Y_FOV,
        }
    }
}
