//! Rays against a scene's triangles, on the CPU, so that a click never waits for the GPU.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::{Arc, Weak},
    time::Duration,
};

use glam::{Affine3A, Vec2, Vec3, Vec4};
use manylight_core::{Aabb, Cursor, Mesh};
use manylight_scene::{Entity, Placement, Scene, Surface, Surfaces};
use obvhs::{
    BvhBuildParams,
    bvh2::{Bvh2, builder::build_bvh2},
    ray::RayHit,
};

/// A half-line in the world.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// In metres.
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
}

impl Ray {
    /// From an origin in metres, along a unit vector.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction }
    }

    /// The point this many metres along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The node that holds the surface.
    pub node: Entity,
    /// Which of the node's surfaces.
    pub surface: usize,
    /// Metres along the ray.
    pub distance: f32,
    /// In metres.
    pub point: Vec3,
    /// The triangle's unit normal, on the ray's side.
    pub normal: Vec3,
    /// The interpolated unit normal, on the same side.
    pub smooth_normal: Vec3,
    /// Whether the ray met the triangle's back.
    pub from_behind: bool,
}

/// A mesh's triangles, sorted for rays.
struct Tree {
    bvh: Bvh2,
    bounds: Aabb,
}

/// One surface in the world.
#[derive(Clone)]
struct Part {
    node: Entity,
    index: usize,
    surface: Surface,
    /// Its mesh, after any skin or morph.
    shape: Arc<Mesh>,
    tree: Arc<Tree>,
    local_from_world: Affine3A,
    bounds: Aabb,
}

/// Finds what rays hit in one scene. It keeps up with the scene's changes by itself.
#[derive(Clone, Default)]
pub struct Picker {
    /// By the mesh's address, which the weak pointer keeps from being reused.
    trees: HashMap<usize, (Weak<Mesh>, Arc<Tree>)>,
    nodes: HashMap<Entity, Vec<Part>>,
    stale: HashSet<Entity>,
    cursor: Cursor,
}

impl Picker {
    /// Sorts every mesh's triangles now, which the first ray would otherwise do.
    pub fn prepare(&mut self, scene: &Scene) {
        self.follow(scene);
        if self.stale.is_empty() {
            return;
        }
        for node in std::mem::take(&mut self.stale) {
            match self.parts(scene, node) {
                Some(parts) => self.nodes.insert(node, parts),
                None => self.nodes.remove(&node),
            };
        }
        self.trees.retain(|_, (mesh, _)| mesh.strong_count() > 0);
    }

    /// The nearest surface that a camera sees, given a section plane that hides its positive side.
    pub fn pick(&mut self, scene: &Scene, ray: Ray, section: Option<[f32; 4]>) -> Option<Hit> {
        let plane = Vec4::from(section.unwrap_or_default());
        // An unlit surface that casts nothing is a lamp's own bulb, or the like.
        let seen = |part: &Surface| part.visible && (part.casts_shadows || !part.material.unlit);
        self.cast(scene, ray, f32::MAX, seen, |part, distance, from_behind| {
            (part.material.double_sided || !from_behind)
                && plane.dot(ray.at(distance).extend(1.0)) <= 0.0
        })
    }

    /// The nearest surface that blocks light within `reach` metres.
    pub fn blocker(&mut self, scene: &Scene, ray: Ray, reach: f32) -> Option<Hit> {
        self.cast(scene, ray, reach, |part| part.casts_shadows, |_, _, _| true)
    }

    /// The box around a node's and its descendants' surfaces, in metres.
    pub(crate) fn bounds_of(&mut self, scene: &Scene, node: Entity) -> Aabb {
        self.prepare(scene);
        let nodes = scene.descendants(node);
        nodes
            .iter()
            .filter_map(|node| self.nodes.get(node))
            .flatten()
            .map(|part| part.bounds)
            .collect()
    }

    /// The box around some of a node's own surfaces, in metres.
    pub(crate) fn bounds_of_surfaces(
        &mut self,
        scene: &Scene,
        node: Entity,
        surfaces: Range<usize>,
    ) -> Aabb {
        self.prepare(scene);
        let parts = self.nodes.get(&node).and_then(|parts| parts.get(surfaces));
        parts.into_iter().flatten().map(|part| part.bounds).collect()
    }

    /// Notes what changed. Doing so each frame keeps the next ray quick.
    pub(crate) fn follow(&mut self, scene: &Scene) {
        let Some(changed) = scene.changes(&mut self.cursor) else {
            self.nodes.clear();
            return self.stale = scene.nodes_with::<Surfaces>().into_iter().collect();
        };
        let solid = |node: &&Entity| {
            scene.get::<Surfaces>(**node).is_some() || self.nodes.contains_key(node)
        };
        self.stale.extend(changed.iter().filter(solid));
    }

    fn parts(&mut self, scene: &Scene, node: Entity) -> Option<Vec<Part>> {
        let placement = scene.get::<Placement>(node).filter(|placement| !placement.hidden)?;
        let part = |(index, surface): (usize, &Surface)| {
            let (shape, tree) = match scene.deformed(node, &surface.mesh) {
                Some(posed) => {
                    let posed = Mesh { indices: surface.mesh.indices.clone(), ..posed };
                    let tree = Arc::new(Tree::new(&posed));
                    (Arc::new(posed), tree)
                }
                None => {
                    let build =
                        || (Arc::downgrade(&surface.mesh), Arc::new(Tree::new(&surface.mesh)));
                    let known = self.trees.entry(Arc::as_ptr(&surface.mesh).addr());
                    (surface.mesh.clone(), known.or_insert_with(build).1.clone())
                }
            };
            let bounds = tree.bounds.transformed(&placement.world_from_local);
            let local_from_world = placement.world_from_local.inverse();
            Part { node, index, surface: surface.clone(), shape, tree, local_from_world, bounds }
        };
        Some(scene.get::<Surfaces>(node)?.0.iter().enumerate().map(part).collect())
    }

    fn cast(
        &mut self,
        scene: &Scene,
        ray: Ray,
        mut reach: f32,
        considers: impl Fn(&Surface) -> bool,
        accepts: impl Fn(&Surface, f32, bool) -> bool,
    ) -> Option<Hit> {
        self.prepare(scene);
        let world_ray = tree_ray(ray.origin, ray.direction, reach)?;
        let mut candidates = Vec::new();
        for part in self.nodes.values().flatten() {
            let entry = tree_box(part.bounds).intersect_ray(&world_ray);
            if entry < reach && !part.bounds.is_empty() && considers(&part.surface) {
                candidates.push((entry, part));
            }
        }
        candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut nearest = None;
        for (entry, part) in candidates {
            if entry > reach {
                break;
            }
            if let Some(hit) = part.cast(ray, reach, &accepts) {
                (reach, nearest) = (hit.distance, Some(hit));
            }
        }
        nearest
    }
}

fn tree_box(bounds: Aabb) -> obvhs::aabb::Aabb {
    obvhs::aabb::Aabb::new(bounds.min.into(), bounds.max.into())
}

fn tree_ray(origin: Vec3, direction: Vec3, reach: f32) -> Option<obvhs::ray::Ray> {
    let sound = origin.is_finite() && direction.is_finite();
    sound.then(|| obvhs::ray::Ray::new(origin.into(), direction.into(), 0.0, reach))
}

fn corners(mesh: &Mesh, triangle: usize) -> [usize; 3] {
    [0, 1, 2].map(|corner| mesh.indices[3 * triangle + corner] as usize)
}

impl Tree {
    fn new(mesh: &Mesh) -> Self {
        let around = |triangle| Aabb::around(corners(mesh, triangle).map(|at| mesh.positions[at]));
        let boxes: Vec<_> = (0..mesh.triangle_count()).map(around).collect();
        let leaves: Vec<_> = boxes.iter().copied().map(tree_box).collect();
        let bvh = build_bvh2(&leaves, BvhBuildParams::fastest_build(), &mut Duration::default());
        Self { bvh, bounds: boxes.into_iter().collect() }
    }
}

impl Part {
    /// The nearest accepted triangle.
    fn cast(
        &self,
        ray: Ray,
        reach: f32,
        accepts: &impl Fn(&Surface, f32, bool) -> bool,
    ) -> Option<Hit> {
        // The direction keeps its scale, so that distances stay in the world's metres.
        let origin = self.local_from_world.transform_point3(ray.origin);
        let direction = self.local_from_world.transform_vector3(ray.direction);
        let mut nearest = None;
        let test = |shortened: &obvhs::ray::Ray, leaf: usize| {
            let indices = corners(&self.shape, self.tree.bvh.primitive_indices[leaf] as usize);
            let [a, b, c] = indices.map(|at| Vec3::from(self.shape.positions[at]));
            let normal = (b - a).cross(c - a);
            let (to_corner, slope) = (a - origin, normal.dot(direction));
            let (distance, around) =
                (normal.dot(to_corner) / slope, direction.cross(to_corner) / slope);
            let (u, v) = (-around.dot(c - a), around.dot(b - a));
            let weights = Vec3::new(1.0 - u - v, u, v);
            // A little overlap, so that no ray slips between two triangles.
            let inside = weights.cmpge(Vec3::splat(-1e-5)).all()
                && distance > 0.0
                && distance < shortened.tmax;
            if !(inside
                && accepts(&self.surface, distance, slope > 0.0)
                && self.is_solid(indices, weights))
            {
                return f32::INFINITY;
            }
            nearest = Some((distance, normal, indices, weights));
            distance
        };
        self.tree.bvh.ray_traverse(tree_ray(origin, direction, reach)?, &mut RayHit::none(), test);
        let (distance, normal, indices, weights) = nearest?;
        let to_world =
            |normal: Vec3| (self.local_from_world.matrix3.transpose() * normal).try_normalize();
        let flat = to_world(normal)?;
        let from_behind = flat.dot(ray.direction) > 0.0;
        let flat = if from_behind { -flat } else { flat };
        let normals =
            indices.map(|at| Vec3::from(*self.shape.normals.get(at).unwrap_or(&[0.0; 3])));
        let smooth =
            to_world((0..3).map(|corner| normals[corner] * weights[corner]).sum()).unwrap_or(flat);
        Some(Hit {
            node: self.node,
            surface: self.index,
            distance,
            point: ray.at(distance),
            normal: flat,
            smooth_normal: smooth * smooth.dot(flat).signum(),
            from_behind,
        })
    }

    /// False in the holes of an alpha mask.
    fn is_solid(&self, indices: [usize; 3], weights: Vec3) -> bool {
        let Surface { mesh, material, .. } = &self.surface;
        let Some(cutoff) = material.alpha_mode.shadow_cutoff() else { return true };
        let texel = material.base_color_texture.as_ref().map_or(255, |texture| {
            let uvs = &mesh.uvs[usize::from(texture.uv_set).min(1)];
            let uv = |corner: usize| {
                Vec2::from(*uvs.get(indices[corner]).unwrap_or(&[0.0; 2])) * weights[corner]
            };
            texture.texel((0..3).map(uv).sum::<Vec2>().into())[3]
        });
        material.base_color[3] * f32::from(texel) / 255.0 >= cutoff
    }
}

#[cfg(test)]
mod tests {
    use manylight_core::Material;
    use manylight_scene::Transform;

    use super::*;

    #[test]
    fn clicks_go_through_what_is_hidden_or_cut_away_but_light_does_not() {
        let (mut scene, mut picker) = (Scene::default(), Picker::default());
        let slab = Surface::new(Mesh::cuboid([4.0, 0.2, 4.0]), Material::default());
        let [floor, roof] = [0.0, 3.0].map(|height| {
            let transform =
                Transform { scale: Vec3::splat(2.0), ..Transform::at([0.0, height, 0.0]) };
            let node = scene.spawn("slab", transform, None);
            scene.insert(node, Surfaces::from(slab.clone()));
            node
        });
        scene.update();
        let down = Ray::new(Vec3::new(1.0, 10.0, -2.0), Vec3::NEG_Y);
        let hit = picker.pick(&scene, down, None).unwrap();
        assert!(hit.node == roof && (hit.distance - 6.8).abs() < 1e-4 && hit.normal == Vec3::Y);
        assert_eq!(picker.pick(&scene, down, Some([0.0, 1.0, 0.0, -2.0])).unwrap().node, floor);
        assert!(
            picker.pick(&scene, Ray::new(Vec3::new(4.1, 10.0, 0.0), Vec3::NEG_Y), None).is_none()
        );

        scene.insert(roof, Surfaces::from(Surface { visible: false, ..slab }));
        scene.update();
        assert_eq!(picker.pick(&scene, down, None).unwrap().node, floor);
        assert_eq!(picker.blocker(&scene, down, 20.0).unwrap().node, roof);
        assert!(picker.blocker(&scene, down, 6.0).is_none());
    }
}
