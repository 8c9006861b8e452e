//! The truth about shadows, from rays traced on the CPU in 64-bit floats.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use manylight_core::{AlphaMode, Light, Material, PlacedLight, Settings, Viewpoint, luminance};
use manylight_scene::{Placement, Scene, Surfaces};

use crate::support::{luminances, renderer};

struct Triangle {
    corners: [DVec3; 3],
    normals: [Vec3; 3],
    uvs: [Vec2; 3],
    material: Arc<Material>,
    /// On the side that the camera sees.
    front: DVec3,
    visible: bool,
    casts: bool,
}

pub struct Hit {
    pub position: DVec3,
    pub normal: Vec3,
    face: DVec3,
    distance: f64,
}

/// Each pixel's lux with shadows and without.
pub struct Truth {
    pub size: [u32; 2],
    pub shadowed: Vec<f32>,
    pub open: Vec<f32>,
}

pub struct Tracer {
    /// Runs of triangles, each with the corners of its box.
    runs: Vec<([DVec3; 2], Vec<Triangle>)>,
    pub lights: Vec<PlacedLight>,
}

impl Triangle {
    /// The distance, and the corners' weights.
    fn meet(&self, origin: DVec3, direction: DVec3) -> Option<(f64, Vec3)> {
        let [a, b, c] = self.corners.map(|corner| corner - origin);
        let volumes = DVec3::new(
            direction.dot(b.cross(c)),
            direction.dot(c.cross(a)),
            direction.dot(a.cross(b)),
        );
        let weights = volumes / volumes.element_sum();
        let distance = direction.dot(a * weights.x + b * weights.y + c * weights.z);
        weights.cmpge(DVec3::splat(-1e-12)).all().then_some((distance, weights.as_vec3()))
    }

    fn is_solid(&self, weights: Vec3) -> bool {
        let uv = self.uvs[0] * weights.x + self.uvs[1] * weights.y + self.uvs[2] * weights.z;
        let texel = self
            .material
            .base_color_texture
            .as_ref()
            .map_or(255, |texture| texture.texel(uv.into())[3]);
        let alpha = self.material.base_color[3] * f32::from(texel) / 255.0;
        self.material.alpha_mode.shadow_cutoff().is_none_or(|cutoff| alpha >= cutoff)
    }
}

impl Tracer {
    pub fn new(scene: &mut Scene) -> Self {
        scene.update();
        let shown = |node: &_| !scene.get::<Placement>(*node).unwrap().hidden;
        let mut runs = Vec::new();
        for node in scene.nodes_with::<Surfaces>().into_iter().filter(shown) {
            let matrix = scene.get::<Placement>(node).unwrap().world_from_local;
            for surface in &scene.get::<Surfaces>(node).unwrap().0 {
                let posed = scene.deformed(node, &surface.mesh);
                let (mesh, posed) = (&surface.mesh, posed.as_ref().unwrap_or(&surface.mesh));
                let triangle = |indices: &[u32]| {
                    let indices = [0, 1, 2].map(|corner| indices[corner] as usize);
                    let [a, b, c] = indices.map(|i| {
                        matrix
                            .as_daffine3()
                            .transform_point3(Vec3::from(posed.positions[i]).as_dvec3())
                    });
                    let front = (b - a).cross(c - a).normalize()
                        * f64::from(matrix.matrix3.determinant().signum());
                    let turned = |normal: &[f32; 3]| {
                        (matrix.matrix3.inverse().transpose() * Vec3::from(*normal)).normalize()
                    };
                    Triangle {
                        corners: [a, b, c],
                        normals: indices
                            .map(|i| posed.normals.get(i).map_or(front.as_vec3(), turned)),
                        uvs: indices
                            .map(|i| mesh.uvs[0].get(i).copied().unwrap_or_default().into()),
                        material: surface.material.clone(),
                        front,
                        visible: surface.visible,
                        casts: surface.casts_shadows,
                    }
                };
                for run in mesh.indices.chunks(3 * 48) {
                    let run: Vec<_> = run.chunks(3).map(triangle).collect();
                    let corners = run.iter().flat_map(|triangle| triangle.corners);
                    let bounds = corners.fold([DVec3::MAX, DVec3::MIN], |[low, high], at| {
                        [low.min(at - 1e-9), high.max(at + 1e-9)]
                    });
                    runs.push((bounds, run));
                }
            }
        }
        let lights = scene.nodes_with::<Light>().into_iter().filter(shown);
        Self { runs, lights: lights.filter_map(|node| scene.placed_light(node)).collect() }
    }

    fn along(
        &self,
        origin: DVec3,
        direction: DVec3,
    ) -> impl Iterator<Item = (&Triangle, f64, Vec3)> {
        let crosses = move |([low, high], _): &&([DVec3; 2], _)| {
            let (a, b) = ((low - origin) / direction, (high - origin) / direction);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element()
        };
        (self.runs.iter().filter(crosses).flat_map(|(_, run)| run))
            .filter_map(move |triangle| {
                triangle
                    .meet(origin, direction)
                    .map(|(distance, weights)| (triangle, distance, weights))
            })
            .filter(|(_, distance, _)| *distance > 0.0)
    }

    /// What each pixel sees. A blended surface counts as opaque.
    pub fn hits(&self, viewpoint: &Viewpoint, [width, height]: [u32; 2]) -> Vec<Option<Hit>> {
        let hit = |pixel: u32| {
            let place = (Vec2::new((pixel % width) as f32, (pixel / width) as f32) + 0.5)
                / Vec2::new(width as f32, height as f32);
            let (origin, direction) = viewpoint
                .ray((2.0 * place - 1.0) * Vec2::new(1.0, -1.0), width as f32 / height as f32);
            let (origin, direction) = (origin.as_dvec3(), direction.as_dvec3().normalize());
            let seen = self.along(origin, direction).filter(|(triangle, _, weights)| {
                let material = &triangle.material;
                let solid = material.alpha_mode == AlphaMode::Blend || triangle.is_solid(*weights);
                triangle.visible
                    && solid
                    && (material.double_sided || triangle.front.dot(direction) < 0.0)
            });
            let (triangle, distance, weights) = seen.min_by(|a, b| a.1.total_cmp(&b.1))?;
            let side = -triangle.front.dot(direction).signum();
            let [a, b, c] = triangle.normals;
            let normal = (a * weights.x + b * weights.y + c * weights.z).normalize() * side as f32;
            Some(Hit {
                position: origin + direction * distance,
                normal,
                face: triangle.front * side,
                distance,
            })
        };
        (0..width * height).map(hit).collect()
    }

    /// The share of rays that reach the light: one for a point, and a spiral over a sphere's outline.
    pub fn visibility(&self, hit: &Hit, placed: &PlacedLight) -> f32 {
        let origin = hit.position + hit.face * 1e-6 * hit.distance;
        let (toward, distance) = match placed.seen_from(hit.position.as_vec3().into()) {
            (toward, f32::INFINITY) => (Vec3::from(toward).as_dvec3().normalize(), f64::INFINITY),
            _ => (Vec3::from(placed.position).as_dvec3() - origin).normalize_and_length(),
        };
        let radius = f64::from(placed.light.radius);
        let spread = if distance.is_finite() { (radius / distance).asin() } else { radius }.tan();
        let (across, down) = toward.any_orthonormal_pair();
        let count = if radius > 0.0 { 48 } else { 1 };
        let reaches = |ray: &u32| {
            let (sin, cos) = (f64::from(*ray) * 2.399_963).sin_cos();
            let offset = (across * cos + down * sin)
                * spread
                * ((f64::from(*ray) + 0.5) / f64::from(count)).sqrt();
            let mut met = self.along(origin, (toward + offset).normalize());
            !placed.light.casts_shadows
                || !met.any(|(triangle, at, weights)| {
                    at < distance && triangle.casts && triangle.is_solid(weights)
                })
        };
        (0..count).filter(reaches).count() as f32 / count as f32
    }

    pub fn truth(&self, viewpoint: &Viewpoint, size: [u32; 2]) -> Truth {
        let lux = |hit: &Hit| {
            self.lights.iter().fold((0.0, 0.0), |(shadowed, open), light| {
                let lux =
                    luminance(light.illuminance(hit.position.as_vec3().into(), hit.normal.into()));
                (
                    shadowed + if lux > 0.0 { lux * self.visibility(hit, light) } else { 0.0 },
                    open + lux,
                )
            })
        };
        let (shadowed, open) = self
            .hits(viewpoint, size)
            .iter()
            .map(|hit| hit.as_ref().map_or((0.0, 0.0), lux))
            .unzip();
        Truth { size, shadowed, open }
    }
}

impl Truth {
    /// The percentage of lit pixels whose lux is outside what the rays found within two pixels, by a
    /// tenth of their unshadowed lux, or by a fiftieth in the dark.
    pub fn wrong_percent(&self, lux: &[f32]) -> f32 {
        let [width, height] = self.size.map(|side| side as usize);
        let lit: Vec<_> = (0..lux.len()).filter(|pixel| self.open[*pixel] > 0.0).collect();
        let is_wrong = |pixel: &&usize| {
            let around = |at: usize, end: usize| at.saturating_sub(2)..(at + 3).min(end);
            let near = around(**pixel / width, height)
                .flat_map(|y| around(**pixel % width, width).map(move |x| y * width + x));
            let open = self.open[**pixel];
            let (low, high) = near.fold((f32::MAX, 0.0f32), |(low, high), other| {
                let found = [self.shadowed[other], open * self.shadowed[other] / self.open[other]];
                (low.min(found[0]).min(found[1]), high.max(found[0]).max(found[1]))
            });
            let tolerance = (0.5 * high).clamp(0.02 * open, 0.1 * open);
            !(low - tolerance..=high + tolerance).contains(&lux[**pixel])
        };
        100.0 * lit.iter().filter(is_wrong).count() as f32 / lit.len() as f32
    }

    /// Also fails if the scene has too little shadow for that to mean anything.
    #[track_caller]
    pub fn assert_matches(&self, lux: &[f32], limit_percent: f32) {
        let (wrong, without_shadows) = (self.wrong_percent(lux), self.wrong_percent(&self.open));
        assert!(wrong <= limit_percent, "{wrong}% of the pixels are wrong");
        assert!(
            without_shadows > limit_percent,
            "only {without_shadows}% would be wrong with no shadows"
        );
    }
}

/// Renders the lux view, and compares it with rays.
#[track_caller]
pub fn assert_right_shadows(
    scene: &mut Scene,
    viewpoint: &Viewpoint,
    settings: &Settings,
    size: [u32; 2],
) {
    let lux = luminances(&renderer().capture_linear(scene, viewpoint, settings, size).unwrap());
    Tracer::new(scene).truth(viewpoint, size).assert_matches(&lux, 0.4);
}
