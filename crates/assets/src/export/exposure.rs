//! An exposure for a rig that holds none, found without a GPU.

use std::f32::consts::PI;

use glam::Vec3;
use manylight_core::{PlacedLight, luminance};
use manylight_scene::{Placement, Surfaces};

use crate::stage::Stage;

/// About how many triangles are read.
const READINGS: usize = 4096;

/// A white surface under the metered light comes out this bright.
const METERED_WHITE: f32 = 0.8;

/// Averages the light on all surfaces as the renderer's meter does that on the visible ones. It
/// knows nothing of shadows, so it errs towards a darker picture.
pub fn estimate_ev100(stage: &Stage) -> f32 {
    let shining = stage.lamps().iter().filter(|lamp| lamp.shines);
    let lights: Vec<PlacedLight> =
        shining.filter_map(|lamp| stage.scene.placed_light(lamp.node)).collect();
    let step = stage.scene.triangle_count() / READINGS + 1;
    let mut objects = stage.scene.world().query::<(&Surfaces, &Placement)>();
    let triangles = objects.iter().flat_map(|(surfaces, placement)| {
        surfaces.0.iter().flat_map(move |surface| {
            let triangles = surface.mesh.indices.as_chunks::<3>().0.iter();
            triangles.map(move |corners| (corners, &surface.mesh, placement.world_from_local))
        })
    });
    let (mut roots, mut weights) = (0.0, 0.0);
    for (corners, mesh, world_from_local) in triangles.step_by(step) {
        let [a, b, c] = corners.map(|corner| {
            world_from_local.transform_point3(mesh.positions[corner as usize].into())
        });
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        let middle: Vec3 = (a + b + c) / 3.0;
        let lux = |light: &PlacedLight| luminance(light.illuminance(middle.into(), normal.into()));
        let root = lights.iter().map(lux).sum::<f32>().sqrt();
        if root.is_finite() {
            roots += area * root.sqrt() * root;
            weights += area * root.sqrt();
        }
    }
    let white = (roots / weights).powi(2) / (PI * METERED_WHITE);
    Some((white / 1.2).log2()).filter(|ev100| ev100.is_finite()).unwrap_or(0.0)
}
