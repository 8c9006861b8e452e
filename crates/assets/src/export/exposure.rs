//! An exposure for a rig that holds none, found without a GPU.

use std::f32::consts::PI;

use glam::Vec3;
use manylight_core::{Exposure, PlacedLight, Viewpoint, luminance};
use manylight_scene::{Placement, Surfaces};

use crate::stage::Stage;

const READINGS: f64 = 1024.0;

/// Steps whose multiples fill the unit square evenly: the R2 sequence.
const SCATTER: [f32; 2] = [0.754_877_7, 0.569_840_3];

/// A white surface under the metered light comes out this bright.
const METERED_WHITE: f32 = 0.8;

/// Averages the light on the surfaces that face the default camera, as the renderer's meter does.
/// It knows nothing of shadows, nor of what hides what.
pub fn estimate_ev100(stage: &Stage) -> f32 {
    let shining = stage.lamps().iter().filter(|lamp| lamp.shines);
    let lights: Vec<PlacedLight> =
        shining.filter_map(|lamp| stage.scene.placed_light(lamp.node)).collect();
    let eye = stage.viewpoint(None, 1.0).unwrap_or_default();
    let mut total = 0.0;
    for_each_in_view(stage, &eye, |_, _, size| total += size);

    // Readings are spaced evenly through the total, so a large triangle takes several.
    let (mut passed, mut roots, mut weights) = (0f64, 0.0, 0.0);
    for_each_in_view(stage, &eye, |[a, b, c], normal, size| {
        let first = passed.round() as u16;
        passed += size * READINGS / total;
        for reading in first..passed.round() as u16 {
            let [along, across] = SCATTER.map(|step| (step * f32::from(reading)).fract());
            let point = a.lerp(b.lerp(c, across), along.sqrt());
            let lux =
                |light: &PlacedLight| luminance(light.illuminance(point.into(), normal.into()));
            let root = lights.iter().map(lux).sum::<f32>().sqrt();
            roots += root.sqrt() * root;
            weights += root.sqrt();
        }
    });
    let white = (roots / weights).powi(2) / (PI * METERED_WHITE);
    Some((white / Exposure::WHITE_AT_EV_ZERO).log2())
        .filter(|ev100| ev100.is_finite())
        .unwrap_or(0.0)
}

/// Gives the corners, the normal and the rough solid angle of each triangle that is ahead of the eye
/// and faces it.
fn for_each_in_view(stage: &Stage, eye: &Viewpoint, mut visit: impl FnMut([Vec3; 3], Vec3, f64)) {
    let forward = eye.forward();
    for (surfaces, placement) in &mut stage.scene.world().query::<(&Surfaces, &Placement)>() {
        let world = placement.world_from_local;
        let winding = world.matrix3.determinant().signum();
        for mesh in surfaces.0.iter().map(|surface| &surface.mesh).filter(|_| !placement.hidden) {
            for corners in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] =
                    corners.map(|at| world.transform_point3(mesh.positions[at as usize].into()));
                let (normal, area) = ((b - a).cross(c - a) * winding / 2.0).normalize_and_length();
                let middle = (a + b + c) / 3.0;
                let (ray, distance) = (middle - eye.position).normalize_and_length();
                let size = -ray.dot(normal) * area / (distance * distance + area);
                if size > 0.0 && ray.dot(forward) > 0.7 {
                    visit([a, b, c], normal, size.into());
                }
            }
        }
    }
}
