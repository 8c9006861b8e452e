//! A lamp as an artist sets it.

use std::{f32::consts::TAU, path::PathBuf, sync::Arc};

use glam::{Quat, Vec3};
use manylight_core::{Cone, ConeShape, Falloff, LampProfile, Light, LightKind, facing, luminance};
use manylight_scene::Transform;
use serde::{Deserialize, Serialize, de};

use super::kelvin_color;

/// Declares a lamp's fields once, for both the whole lamp and a set of changes to it.
macro_rules! lamp_fields {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $default:expr $(=> $with:literal)?,)*) => {
        /// A light in a rig, or one of a model's own lights after the rig's changes.
        #[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
        #[serde(from = "LampChanges", into = "LampChanges")]
        pub struct Lamp {
            $($(#[$doc])* pub $field: $type,)*
        }

        /// The fields in which one [`Lamp`] differs from another.
        #[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
        #[serde(deny_unknown_fields)]
        pub struct LampChanges {
            $($(#[serde(default, with = $with)])? $field: Option<$type>,)*
        }

        impl Default for Lamp {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl LampChanges {
            /// What turns `before` into `after`.
            pub fn between(before: &Lamp, after: &Lamp) -> Self {
                Self { $($field: (before.$field != after.$field).then(|| after.$field.clone()),)* }
            }

            /// The lamp after these changes.
            pub fn applied_to(&self, lamp: &Lamp) -> Lamp {
                Lamp { $($field: self.$field.as_ref().unwrap_or(&lamp.$field).clone(),)* }
            }
        }
    };
}

lamp_fields! {
    /// Identifies it through renaming and export.
    id: u32 = 0,
    /// What the artist calls it.
    name: String = String::new(),
    /// Empty for none.
    group: String = String::new(),
    /// Point, spot or sun.
    kind: Kind = Kind::Point,
    /// The object that it follows. Its position and direction are then in that object's space.
    fixture: Option<Fixture> = None,
    /// In metres, or for a fixture's or a model's lamp in its parent's units.
    position: [f32; 3] = [0.0; 3],
    /// Where it shines; any length but zero.
    direction: [f32; 3] = [0.0, -1.0, 0.0],
    /// Degrees about its direction, which turn a profile or a projected picture.
    roll: f32 = 0.0,
    /// Candela, or lux for a sun. `None` is the profile's real candela, or else 100.
    intensity: Option<f32> = None,
    /// Linear RGB.
    color: [f32; 3] = [1.0; 3],
    /// A colour temperature that multiplies `color`; zero for none.
    kelvin: f32 = 0.0,
    /// How far it reaches.
    range: Range = Range::Automatic,
    /// Softens shadows: metres, or for a sun degrees.
    radius: f32 = 0.0,
    /// A spot's inner half-angle, in degrees.
    inner: f32 = 25.0,
    /// A spot's outer half-angle, in degrees.
    outer: f32 = 40.0,
    /// How a spot fades between the two.
    cone: ConeShape = ConeShape::Gltf,
    /// How it fades with distance.
    falloff: Falloff = Falloff::Physical,
    /// An IES file.
    profile: Option<PathBuf> = None,
    /// A picture that a spot projects.
    projects: Option<PathBuf> = None,
    /// The light in a model whose embedded profile and picture it uses, where it names none.
    borrows: Option<Lender> = None,
    /// Whether objects block it.
    shadows: bool = true,
    /// The radius in metres of a glowing ball that shows where it is; zero for none.
    bulb: f32 = 0.0,
    /// Carries it round a point.
    orbit: Option<Orbit> = None => "super::removable",
    /// Varies its brightness.
    flicker: Option<Flicker> = None => "super::removable",
    /// False switches it off everywhere.
    enabled: bool = true,
    /// True switches it off in the editor's view alone.
    hidden: bool = false,
}

/// The shape of a lamp's beam.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Shines in every direction.
    Point,
    /// Shines within a cone.
    Spot,
    /// Parallel rays.
    #[serde(alias = "directional")]
    Sun,
}

/// How far a lamp reaches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Range {
    /// To where its light falls to [`Look::range_lux`](super::Look::range_lux).
    Automatic,
    /// Without limit.
    Unlimited,
    /// This many metres.
    #[serde(untagged)]
    Metres(f32),
}

/// An object in a model that holds a lamp. Its glowing parts cast no shadow.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Fixture {
    /// The object's name path.
    pub object: String,
    /// The model's id; `None` for the first model.
    pub model: Option<u32>,
}

/// A light that has a profile or a picture embedded in its model.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Lender {
    /// A file rather than a model's id, so that the lamp can be pasted into another rig.
    pub file: PathBuf,
    /// The light's name path.
    pub light: String,
}

/// A circle about a vertical axis. The lamp turns as it goes.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Orbit {
    /// A point on the axis, in the same space as the lamp's position.
    pub center: [f32; 3],
    /// Seconds for one turn; negative goes clockwise from above.
    pub period: f32,
}

/// A flame's unsteadiness.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Flicker {
    /// The most that brightness strays, from 0 to 1.
    pub amount: f32,
    /// About how many times a second.
    pub speed: f32,
}

impl Lamp {
    /// The lamp that gives a light at a place within its parent.
    pub fn from_light(light: &Light, transform: &Transform) -> Self {
        let mut lamp = Self {
            position: transform.translation.into(),
            intensity: Some(light.intensity),
            color: light.color,
            range: light.range.map_or(Range::Unlimited, Range::Metres),
            radius: light.radius,
            falloff: light.falloff,
            shadows: light.casts_shadows,
            ..Self::default()
        };
        lamp.set_rotation(transform.rotation);
        match light.kind {
            LightKind::Point => lamp,
            LightKind::Directional => {
                Self { kind: Kind::Sun, radius: light.radius.to_degrees(), ..lamp }
            }
            LightKind::Spot(Cone { inner, outer, shape }) => {
                let (inner, outer) = (inner.to_degrees(), outer.to_degrees().min(90.0));
                Self { kind: Kind::Spot, inner: inner.min(outer), outer, cone: shape, ..lamp }
            }
        }
    }

    /// What it emits, without its projected picture. An automatic range ends at `range_lux`.
    pub fn light(&self, profile: Option<Arc<LampProfile>>, range_lux: f32) -> Light {
        let real = profile.as_ref().map(|profile| profile.peak_candela());
        let intensity = self.intensity.or(real).unwrap_or(100.0);
        let color = self.emitted_color();
        let (inner, outer) = (self.inner.min(self.outer).to_radians(), self.outer.to_radians());
        Light {
            kind: match self.kind {
                Kind::Point => LightKind::Point,
                Kind::Spot => LightKind::Spot(Cone { inner, outer, shape: self.cone }),
                Kind::Sun => LightKind::Directional,
            },
            color,
            intensity,
            range: match self.range {
                _ if self.kind == Kind::Sun => None,
                Range::Automatic => self.reach(intensity * luminance(color) / range_lux),
                Range::Unlimited => None,
                Range::Metres(metres) => Some(metres),
            },
            radius: if self.kind == Kind::Sun { self.radius.to_radians() } else { self.radius },
            casts_shadows: self.shadows,
            falloff: self.falloff,
            profile,
            projected: None,
        }
    }

    /// The distance at which the falloff's divisor reaches `divisor`, if it ever does.
    fn reach(&self, divisor: f32) -> Option<f32> {
        let metres = match self.falloff {
            Falloff::Physical => divisor.sqrt(),
            Falloff::Classic { a1: 0.0, a2: 0.0, .. } => return None,
            Falloff::Classic { a0, a1, a2 } => {
                let rest = (divisor - a0).max(1e-6);
                2.0 * rest / (a1 + (a1 * a1 + 4.0 * a2 * rest).sqrt())
            }
        };
        metres.is_finite().then(|| metres.max(0.01))
    }

    /// Sets a spot's outer half-angle in degrees, and keeps the inner one in proportion.
    pub fn set_outer(&mut self, degrees: f32) {
        let inner = self.inner / self.outer * degrees;
        (self.inner, self.outer) = (((inner * 100.0).round() / 100.0).min(degrees), degrees);
    }

    /// Its colour times that of its temperature, in linear RGB.
    pub fn emitted_color(&self) -> [f32; 3] {
        let glow = if self.kelvin > 0.0 { kelvin_color(self.kelvin).into() } else { Vec3::ONE };
        (glow * Vec3::from(self.color)).into()
    }

    /// Its direction and roll, as the rotation that turns −Z to where it shines.
    pub fn rotation(&self) -> Quat {
        facing(self.direction.into()) * Quat::from_rotation_z(self.roll.to_radians())
    }

    /// Sets its direction and roll, rounded so that the file stays readable.
    pub fn set_rotation(&mut self, rotation: Quat) {
        let direction = (rotation * Vec3::NEG_Z * 1e5).round() / 1e5 + 0.0;
        let right = facing(direction).inverse() * rotation * Vec3::X;
        self.direction = direction.into();
        self.roll = (right.y.atan2(right.x).to_degrees() * 100.0).round() / 100.0 + 0.0;
    }

    /// Where it is within its parent after `time` seconds of its orbit.
    pub fn transform(&self, time: f32) -> Transform {
        let rest = Transform { rotation: self.rotation(), ..Transform::at(self.position) };
        let Some(orbit) = self.orbit else { return rest };
        let (turn, center) = (orbit.turn(time), Vec3::from(orbit.center));
        let translation = center + turn * (rest.translation - center);
        Transform { translation, rotation: turn * rest.rotation, ..rest }
    }
}

impl Orbit {
    /// The rotation about its axis after `time` seconds.
    pub fn turn(&self, time: f32) -> Quat {
        Quat::from_rotation_y(TAU * (time / self.period).fract())
    }
}

impl Flicker {
    /// What multiplies the brightness at `time` seconds: 1 at the start, and 1 on average. Lamps
    /// with different seeds keep out of step.
    pub fn factor(&self, time: f32, seed: u32) -> f32 {
        let detune = 0.8 + 0.4 * (seed.wrapping_mul(0x9e37_79b9) >> 16) as f32 / 65536.0;
        let wave = |rate: f32| (time * self.speed * detune * rate * TAU).sin();
        let noise = 0.45 * wave(0.23) + 0.35 * wave(0.61) + 0.2 * wave(1.37);
        if noise.is_finite() { (1.0 + self.amount * noise).max(0.0) } else { 1.0 }
    }
}

// A valid lamp holds no NaN. With `Eq`, rigs compare the lamps that they share by address alone.
impl Eq for Lamp {}
impl Eq for LampChanges {}

impl From<LampChanges> for Lamp {
    fn from(changes: LampChanges) -> Self {
        changes.applied_to(&Self::default())
    }
}

impl From<Lamp> for LampChanges {
    /// Leaves out the defaults, but for those that a reader looks for first.
    fn from(lamp: Lamp) -> Self {
        let changes = Self::between(&Lamp::default(), &lamp);
        Self { kind: Some(lamp.kind), position: Some(lamp.position), ..changes }
    }
}

impl LampChanges {
    /// Suits the lengths and the brightness among these changes to a world `factor` times as large,
    /// as [`Light::scaled`] does. The position is left alone.
    pub fn scale(&mut self, factor: f32, kind: Kind) {
        self.bulb = self.bulb.map(|radius| radius * factor);
        let lamp = Lamp { kind, ..self.applied_to(&Lamp::default()) };
        let scaled = lamp.light(None, 1.0).scaled(factor);
        if kind != Kind::Sun {
            self.intensity = self.intensity.map(|set| set.map(|_| scaled.intensity));
            self.radius = self.radius.map(|_| scaled.radius);
            self.falloff = self.falloff.map(|_| scaled.falloff);
            if let Some(Range::Metres(range)) = &mut self.range {
                *range *= factor;
            }
        }
    }

    pub(crate) fn profile(&self) -> Option<&PathBuf> {
        self.profile.as_ref()?.as_ref()
    }

    pub(crate) fn projects(&self) -> Option<&PathBuf> {
        self.projects.as_ref()?.as_ref()
    }

    pub(crate) fn borrows(&self) -> Option<&Lender> {
        self.borrows.as_ref()?.as_ref()
    }

    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let lender = self.borrows.iter_mut().flatten().map(|lender| &mut lender.file);
        [&mut self.profile, &mut self.projects].into_iter().flatten().flatten().chain(lender)
    }
}

impl<'de> Deserialize<'de> for Range {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Metres(f32),
            Word(String),
        }
        match Written::deserialize(deserializer) {
            Ok(Written::Metres(metres)) => Ok(Self::Metres(metres)),
            Ok(Written::Word(word)) if word == "automatic" => Ok(Self::Automatic),
            Ok(Written::Word(word)) if word == "unlimited" => Ok(Self::Unlimited),
            _ => Err(de::Error::custom(r#"range must be a number, "automatic" or "unlimited""#)),
        }
    }
}
