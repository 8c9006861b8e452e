//! Lights, and the illuminance that they give.

use std::{f32::consts::FRAC_PI_2, sync::Arc};

use glam::{Quat, Vec3};

use crate::{Image, LampProfile, facing};

/// The luminance of a linear colour, by the Rec. 709 weights.
pub fn luminance(color: [f32; 3]) -> f32 {
    Vec3::from(color).dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// A light, apart from where it is. It shines along its own −Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    /// Point, spot or sun.
    pub kind: LightKind,
    /// Linear RGB, which multiplies `intensity`.
    pub color: [f32; 3],
    /// Candela, or lux for a sun. A candle gives 1 cd, a 60 W bulb 65 cd, the noon sun 100,000 lux.
    /// With a profile, this is the candela in the profile's brightest direction.
    pub intensity: f32,
    /// No light reaches beyond this many metres. A sun ignores it.
    pub range: Option<f32>,
    /// Softens shadows: the lamp's radius in metres, or a sun's angular radius in radians (the
    /// real one's is 0.00465). Zero gives hard shadows.
    pub radius: f32,
    /// Whether objects block it.
    pub casts_shadows: bool,
    /// How it fades with distance. A sun ignores it.
    pub falloff: Falloff,
    /// How its intensity varies with direction. A sun ignores it.
    pub profile: Option<Arc<LampProfile>>,
    /// An sRGB picture that a spot projects across its outer cone, with +Y up.
    pub projected: Option<Arc<Image>>,
}

/// The shape of a light's beam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Shines in every direction.
    Point,
    /// Shines within a cone.
    Spot(Cone),
    /// A sun: parallel rays from infinitely far away.
    Directional,
}

/// A spot's beam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    /// The half-angle within which it is at full intensity, in radians.
    pub inner: f32,
    /// The half-angle beyond which it is dark, in radians; at most a right angle.
    pub outer: f32,
    /// How it fades between the two.
    pub shape: ConeShape,
}

/// How a spot fades with `ramp`, which runs from 0 at the outer cosine to 1 at the inner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case", deny_unknown_fields))]
pub enum ConeShape {
    /// `ramp²`.
    #[default]
    Gltf,
    /// `floor + (1 - floor) * ramp ^ falloff` inside the outer cone.
    Classic {
        /// The share left at the rim: 0 is Direct3D's cone, and 0.5 gives a hard rim.
        floor: f32,
        /// The exponent.
        falloff: f32,
    },
}

/// How a light fades over a distance of `d` metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case", deny_unknown_fields))]
pub enum Falloff {
    /// `clamp(1 - (d / range)⁴, 0, 1) / d²`.
    #[default]
    Physical,
    /// Direct3D 9's `1 / (a0 + a1 d + a2 d²)` inside the range.
    Classic {
        /// The constant term.
        a0: f32,
        /// The linear term, per metre.
        a1: f32,
        /// The quadratic term, per square metre.
        a2: f32,
    },
}

/// A field of a light whose value makes no sense.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{field} is {value}, but must be {expected}")]
pub struct LightError {
    /// The field's name.
    pub field: &'static str,
    /// What it holds.
    pub value: f32,
    /// What it may hold.
    pub expected: &'static str,
}

impl Cone {
    /// glTF's cone between two half-angles, in radians.
    pub fn new(inner: f32, outer: f32) -> Self {
        Self { inner, outer, shape: ConeShape::Gltf }
    }

    /// The cosines of the inner and outer half-angles differ by this much; never zero.
    pub fn ramp_width(&self) -> f32 {
        // The product form stays exact for narrow cones, where both cosines are nearly 1.
        let (sum, difference) = (self.outer + self.inner, self.outer - self.inner);
        (2.0 * (sum / 2.0).sin() * (difference / 2.0).sin()).max(1e-9)
    }

    /// Half the width of a projected picture one metre along the axis, in metres.
    pub fn slide_half_width(&self) -> f32 {
        // A flat picture cannot fill a half-space.
        self.outer.min(1.55).tan()
    }

    /// The share of the intensity that leaves `angle` radians off the axis.
    pub fn share(&self, angle: f32) -> f32 {
        if angle >= self.outer {
            return 0.0;
        }
        let ramp = (Self::new(angle, self.outer).ramp_width() / self.ramp_width()).min(1.0);
        match self.shape {
            ConeShape::Gltf => ramp * ramp,
            ConeShape::Classic { floor, falloff } => floor + (1.0 - floor) * ramp.powf(falloff),
        }
    }
}

impl Light {
    /// A white point light of this many candela, with no range and hard shadows.
    pub fn point(candela: f32) -> Self {
        Self {
            kind: LightKind::Point,
            color: [1.0; 3],
            intensity: candela,
            range: None,
            radius: 0.0,
            casts_shadows: true,
            falloff: Falloff::Physical,
            profile: None,
            projected: None,
        }
    }

    /// A white spot, with half-angles in radians.
    pub fn spot(candela: f32, inner: f32, outer: f32) -> Self {
        Self { kind: LightKind::Spot(Cone::new(inner, outer)), ..Self::point(candela) }
    }

    /// A white sun that gives this many lux to a surface that faces it.
    pub fn sun(lux: f32) -> Self {
        Self { kind: LightKind::Directional, ..Self::point(lux) }
    }

    /// This light at a position in metres, shining along −Z.
    pub fn placed(self, position: [f32; 3]) -> PlacedLight {
        PlacedLight { light: self, position, rotation: Quat::IDENTITY.into() }
    }

    /// The light that gives the same lux in a scene whose lengths are all multiplied by `factor`.
    pub fn scaled(&self, factor: f32) -> Self {
        if self.kind == LightKind::Directional {
            return self.clone();
        }
        let falloff = match self.falloff {
            Falloff::Physical => Falloff::Physical,
            Falloff::Classic { a0, a1, a2 } => {
                Falloff::Classic { a0: a0 * factor * factor, a1: a1 * factor, a2 }
            }
        };
        Self {
            intensity: self.intensity * factor * factor,
            range: self.range.map(|range| range * factor),
            radius: self.radius * factor,
            falloff,
            ..self.clone()
        }
    }

    /// Lux for each candela at this many metres.
    pub fn attenuation(&self, distance: f32) -> f32 {
        let reach = distance / self.range.unwrap_or(f32::INFINITY);
        match self.falloff {
            _ if self.kind == LightKind::Directional => 1.0,
            _ if reach >= 1.0 => 0.0,
            Falloff::Physical => (1.0 - reach.powi(4)) / (distance * distance),
            Falloff::Classic { a0, a1, a2 } => 1.0 / (a0 + (a1 + a2 * distance) * distance),
        }
    }

    /// Names the first field that makes no sense.
    pub fn validate(&self) -> Result<(), LightError> {
        let check = |field, value: f32, holds: bool, expected| {
            (value.is_finite() && holds).then_some(()).ok_or(LightError { field, value, expected })
        };
        let not_negative = |field, value| check(field, value, value >= 0.0, "zero or more");
        self.color.iter().try_for_each(|channel| not_negative("color", *channel))?;
        not_negative("intensity", self.intensity)?;
        not_negative("radius", self.radius)?;
        if let Some(range) = self.range {
            check("range", range, range > 0.0, "more than zero")?;
        }
        if let Falloff::Classic { a0, a1, a2 } = self.falloff {
            not_negative("a0", a0)?;
            not_negative("a1", a1)?;
            not_negative("a2", a2)?;
            check("a0 + a1 + a2", a0 + a1 + a2, a0 + a1 + a2 > 0.0, "more than zero")?;
        }
        if let LightKind::Spot(Cone { inner, outer, shape }) = self.kind {
            let opens = outer > 0.0 && outer <= FRAC_PI_2 + 1e-6;
            check("outer", outer, opens, "more than zero and at most a right angle")?;
            check("inner", inner, (0.0..=outer).contains(&inner), "from zero to the outer angle")?;
            if let ConeShape::Classic { floor, falloff } = shape {
                check("floor", floor, (0.0..=1.0).contains(&floor), "from 0 to 1")?;
                not_negative("falloff", falloff)?;
            }
        }
        Ok(())
    }
}

/// A light in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedLight {
    /// What it emits.
    pub light: Light,
    /// In metres.
    pub position: [f32; 3],
    /// A unit quaternion, as x, y, z, w, that turns −Z to where it shines.
    pub rotation: [f32; 4],
}

impl PlacedLight {
    /// This light, turned to shine along `direction`.
    pub fn facing(self, direction: [f32; 3]) -> Self {
        Self { rotation: facing(direction.into()).into(), ..self }
    }

    /// The unit vector from `point` to the light, and the metres to it: infinite for a sun.
    pub fn seen_from(&self, point: [f32; 3]) -> ([f32; 3], f32) {
        if self.light.kind == LightKind::Directional {
            return ((Quat::from_array(self.rotation) * Vec3::Z).into(), f32::INFINITY);
        }
        let offset = Vec3::from(self.position) - Vec3::from(point);
        (offset.normalize_or_zero().into(), offset.length())
    }

    /// The lux in red, green and blue on a surface with this unit normal, if nothing is in the way.
    pub fn illuminance(&self, point: [f32; 3], normal: [f32; 3]) -> [f32; 3] {
        let light = &self.light;
        let (toward, distance) = self.seen_from(point);
        let cosine = Vec3::from(toward).dot(normal.into()).max(0.0);
        let mut lux =
            Vec3::from(light.color) * light.intensity * light.attenuation(distance) * cosine;
        let leaving = Quat::from_array(self.rotation).inverse() * -Vec3::from(toward);
        if let Some(profile) = light.profile.as_ref().filter(|_| distance.is_finite()) {
            lux *= profile.share(leaving.into());
        }
        if let LightKind::Spot(cone) = light.kind {
            lux *= cone.share(leaving.truncate().length().atan2(-leaving.z));
            if let Some(image) = &light.projected {
                let slide = leaving.truncate() / (-leaving.z * cone.slide_half_width());
                let x = (0.5 + 0.5 * slide.x) * image.width() as f32;
                let y = (0.5 - 0.5 * slide.y) * image.height() as f32;
                let [r, g, b, _] = image.pixel(x as u32, y as u32);
                lux *= Vec3::from(
                    [r, g, b].map(|byte| crate::srgb_to_linear(f32::from(byte) / 255.0)),
                );
            }
        }
        lux.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn falloffs_follow_their_formulas() {
        let physical = Light { range: Some(4.0), ..Light::point(1.0) };
        assert_eq!(physical.attenuation(2.0), (1.0 - 1.0 / 16.0) / 4.0);
        let classic = Light { falloff: Falloff::Classic { a0: 1.0, a1: 0.5, a2: 0.5 }, ..physical };
        assert_eq!([classic.attenuation(2.0), classic.attenuation(4.1)], [0.25, 0.0]);
    }

    #[test]
    fn a_scaled_light_gives_the_same_lux_in_a_scaled_scene() {
        for falloff in [Falloff::Physical, Falloff::Classic { a0: 1.0, a1: 0.5, a2: 0.25 }] {
            let light = Light { range: Some(4.0), falloff, ..Light::point(8.0) };
            let large = light.scaled(64.0);
            assert_eq!(large.intensity * large.attenuation(128.0), 8.0 * light.attenuation(2.0));
        }
    }

    #[test]
    fn cones_follow_their_formulas() {
        let (cone, angle) = (Cone::new(0.2, 0.6), 0.4f32);
        let ramp = (angle.cos() - 0.6f32.cos()) / (0.2f32.cos() - 0.6f32.cos());
        assert!((cone.share(angle) - ramp * ramp).abs() < 1e-5);
        let rimmed = Cone { shape: ConeShape::Classic { floor: 0.5, falloff: 3.0 }, ..cone };
        assert!((rimmed.share(angle) - (0.5 + 0.5 * ramp.powi(3))).abs() < 1e-5);
        assert_eq!([rimmed.share(0.1), rimmed.share(0.61)], [1.0, 0.0]);
    }

    #[test]
    fn senseless_coefficients_are_refused_by_name() {
        let field = |a0, a1, a2| {
            let light = Light { falloff: Falloff::Classic { a0, a1, a2 }, ..Light::point(1.0) };
            light.validate().unwrap_err().field
        };
        assert_eq!(field(1.0, -1.0, 0.0), "a1");
        assert_eq!(field(1.0, 0.0, f32::NAN), "a2");
        assert_eq!(field(0.0, 0.0, 0.0), "a0 + a1 + a2");
        assert_eq!(Light::spot(1.0, 0.5, 0.4).validate().unwrap_err().field, "inner");
    }
}
