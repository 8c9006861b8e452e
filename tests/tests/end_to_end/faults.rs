//! Scenes in which shadow maps are known to go wrong, each at its own size, and some at others.

use glam::Vec3;
use manylight_assets::Stage;
use manylight_core::Light;

use crate::{rays::assert_right_shadows, support::*};

fn check(name: &str, size: [u32; 2]) {
    let mut stage = Stage::open(Some(&fault_scene(name))).unwrap();
    let viewpoint = stage.viewpoint(None, 16.0 / 9.0).unwrap();
    assert_right_shadows(&mut stage.scene, &viewpoint, &lux_settings(), size);
}

macro_rules! fault_tests {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(&stringify!($name).replace('_', "-"), [400, 225]);
        }
    )*};
}

fault_tests! {
    alpha_mask contact cube_seams dim_lamp endless_range far_from_origin grazing_floor mirrored
    near_plate off_screen_caster one_sided_wall sun thin_wall wide_spot
}

#[test]
fn pile_up() {
    check("pile-up", [320, 180]);
}

#[test]
fn from_centimetres_to_hundreds_of_metres() {
    for scale in [0.002, 0.05, 80.0] {
        for light in [Light::point(9.0 * scale * scale), Light::sun(3.0)] {
            let (mut scene, viewpoint) = yard(scale);
            add_light(&mut scene, Vec3::new(-1.0, 2.5, -2.0) * scale, light);
            assert_right_shadows(&mut scene, &viewpoint, &lux_settings(), SIZE);
        }
    }
}
