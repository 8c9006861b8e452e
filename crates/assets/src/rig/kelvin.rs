//! The colour of a glowing body.

use glam::{Mat3, Vec3};
use manylight_core::luminance;

/// The linear RGB of a black body at this temperature, with a luminance of 1, so that it changes a
/// lamp's hue but not its candela. A candle is about 1,900 K, a bulb 2,700 K and daylight 6,500 K.
pub fn kelvin_color(kelvin: f32) -> [f32; 3] {
    // Krystek's fit to the Planckian locus, in CIE 1960 coordinates.
    let t = kelvin.clamp(1000.0, 20000.0);
    let u = (0.860_117_8 + 1.541_182_5e-4 * t + 1.286_412e-7 * t * t)
        / (1.0 + 8.424_202e-4 * t + 7.081_452e-7 * t * t);
    let v = (0.317_398_7 + 4.228_062e-5 * t + 4.204_817e-8 * t * t)
        / (1.0 - 2.897_418e-5 * t + 1.614_560_5e-7 * t * t);
    let xyz = Vec3::new(3.0 * u, 2.0 * v, 4.0 - u - 10.0 * v);
    let rgb_from_xyz = Mat3::from_cols_array_2d(&[
        [3.2406, -0.9689, 0.0557],
        [-1.5372, 1.8758, -0.2040],
        [-0.4986, 0.0415, 1.0570],
    ]);
    let rgb = (rgb_from_xyz * xyz).max(Vec3::ZERO);
    (rgb / luminance(rgb.into())).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn daylight_is_white_and_a_bulb_is_warm_and_no_dimmer() {
        assert!(kelvin_color(6500.0).iter().all(|channel| (channel - 1.0).abs() < 0.06));
        let bulb = kelvin_color(2700.0);
        assert!((bulb[1] / bulb[0] - 0.42).abs() < 0.02 && (bulb[2] / bulb[0] - 0.1).abs() < 0.02);
        assert!((luminance(bulb) - 1.0).abs() < 1e-5);
    }
}
