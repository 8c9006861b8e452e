//! A real lamp's intensity in each direction.

/// A table of candela over the whole sphere, in type C photometric angles.
///
/// The vertical angle is 0° along the light's −Z and 180° along +Z. The horizontal angle is 0° along
/// the light's +X and 90° along +Y.
#[derive(Clone, Debug, PartialEq)]
pub struct LampProfile {
    vertical: Vec<f32>,
    horizontal: Vec<f32>,
    candela: Vec<f32>,
    peak: f32,
}

impl LampProfile {
    /// From rising angles in degrees, and a run of candela over the vertical angles for each
    /// horizontal one. Horizontal angles wrap around, so symmetries must be written out; one angle
    /// means that the lamp is the same all round. It is dark outside its vertical angles.
    ///
    /// `None` if the angles do not rise, the sizes disagree, or a value is negative or not finite.
    pub fn new(vertical: Vec<f32>, horizontal: Vec<f32>, candela: Vec<f32>) -> Option<Self> {
        let rises = |angles: &[f32], most: f32| {
            angles.is_sorted_by(|a, b| a < b) && angles.iter().all(|a| (0.0..=most).contains(a))
        };
        let valid = rises(&vertical, 180.0)
            && rises(&horizontal, 360.0)
            && !candela.is_empty()
            && candela.len() == vertical.len() * horizontal.len()
            && candela.iter().all(|value| value.is_finite() && *value >= 0.0);
        let peak = candela.iter().copied().fold(0.0, f32::max);
        valid.then_some(Self { vertical, horizontal, candela, peak })
    }

    /// The vertical angles of the table, in degrees.
    pub fn vertical_angles(&self) -> &[f32] {
        &self.vertical
    }

    /// The horizontal angles of the table, in degrees.
    pub fn horizontal_angles(&self) -> &[f32] {
        &self.horizontal
    }

    /// The candela in the brightest direction. As a light's intensity, it gives the real lamp.
    pub fn peak_candela(&self) -> f32 {
        self.peak
    }

    /// The candela at these angles in degrees, interpolated linearly.
    pub fn candela(&self, vertical: f32, horizontal: f32) -> f32 {
        let angles = &self.horizontal;
        let (first, last) = (angles[0], angles.len() - 1);
        let angle = first + (horizontal - first).rem_euclid(360.0);
        let before = angles.partition_point(|a| *a <= angle).saturating_sub(1);
        let (after, end) =
            if before == last { (0, first + 360.0) } else { (before + 1, angles[before + 1]) };
        let along = (angle - angles[before]) / (end - angles[before]).max(1e-6);
        self.in_plane(before, vertical) * (1.0 - along) + self.in_plane(after, vertical) * along
    }

    /// The share of the peak that leaves along a direction in the light's own space.
    pub fn share(&self, [x, y, z]: [f32; 3]) -> f32 {
        let candela = self.candela(x.hypot(y).atan2(-z).to_degrees(), y.atan2(x).to_degrees());
        candela / self.peak.max(f32::MIN_POSITIVE)
    }

    fn in_plane(&self, plane: usize, angle: f32) -> f32 {
        let angles = &self.vertical;
        let values = &self.candela[plane * angles.len()..][..angles.len()];
        match angles.partition_point(|a| *a < angle) {
            after if after == angles.len() => 0.0,
            after if angles[after] == angle => values[after],
            0 => 0.0,
            after => {
                let along = (angle - angles[after - 1]) / (angles[after] - angles[after - 1]);
                values[after - 1] * (1.0 - along) + values[after] * along
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_interpolates_wraps_and_is_dark_outside_its_table() {
        let table = vec![100.0, 0.0, 100.0, 40.0];
        let profile = LampProfile::new(vec![0.0, 90.0], vec![0.0, 180.0], table).unwrap();
        assert_eq!(profile.candela(45.0, 0.0), 50.0);
        assert_eq!(profile.candela(90.0, 270.0), 20.0);
        assert_eq!(profile.candela(91.0, 180.0), 0.0);
        assert_eq!(profile.share([0.0, 0.0, -1.0]), 1.0);
    }
}
