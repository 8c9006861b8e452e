//! A level with lamps, props and a camera that can each move.

use std::{f32::consts::TAU, path::PathBuf, sync::Arc};

use glam::{Vec3, vec3};
use manylight_assets::Model;
use manylight_core::{Aabb, Camera, Light, Material, Mesh, Viewpoint};
use manylight_scene::{Entity, Scene, Surface, Surfaces, Transform};

/// Everything that moves is back where it started after this many frames.
pub const CYCLE_FRAMES: u64 = 600;
const HALL: Vec3 = vec3(30.0, 6.0, 16.0);
const COLUMNS: u32 = 32;
const BALLS_PER_COLUMN: u32 = 4;
const PROPS: usize = 16;

/// What moves. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Motion {
    /// A still frame.
    Nothing,
    /// The camera turns.
    Camera,
    /// Props circle.
    Props,
    /// Every lamp circles too.
    Everything,
}

/// A scene to time.
pub struct Workload {
    /// What to draw.
    pub scene: Scene,
    bounds: Aabb,
    eye: Vec3,
    /// Each with the centre of its circle.
    props: Vec<(Entity, Vec3)>,
    lamps: Vec<(Entity, Vec3)>,
    random: fastrand::Rng,
}

impl Workload {
    /// A hall of about this many triangles, or the glTF file that `MANYLIGHT_SCENE` names, with this
    /// many lamps in place of its own.
    pub fn new(lights: usize, triangles: u32) -> Self {
        let mut scene = Scene::default();
        match std::env::var_os("MANYLIGHT_SCENE").map(PathBuf::from) {
            Some(file) => {
                _ = Model::load(&file)
                    .unwrap_or_else(|error| panic!("{error}"))
                    .spawn(&mut scene, None)
            }
            None => build_hall(&mut scene, triangles),
        }
        scene.nodes_with::<Light>().into_iter().for_each(|node| _ = scene.remove::<Light>(node));
        scene.update();
        let bounds = scene.bounds();
        let camera = scene.nodes_with::<Camera>().first().and_then(|node| scene.viewpoint(*node));
        let eye = camera
            .map_or(bounds.center().with_y(bounds.min.y + 0.6 * bounds.half_size().y), |own| {
                own.position
            });
        let random = fastrand::Rng::with_seed(1);
        let mut workload =
            Self { scene, bounds, eye, props: Vec::new(), lamps: Vec::new(), random };
        workload.add_objects(PROPS, PROPS, Mesh::sphere(0.3, 16));

        // About twenty lamps reach each point, however many there are.
        let floor_area = 4.0 * bounds.half_size().x * bounds.half_size().z;
        let range = (6.0 * floor_area / lights.max(64) as f32).sqrt();
        for _ in 0..lights {
            let (node, place) = workload.spawn_somewhere();
            let color = [(); 3].map(|()| 0.4 + 0.6 * workload.random.f32());
            workload
                .scene
                .insert(node, Light { color, range: Some(range), ..Light::point(range * range) });
            workload.lamps.push((node, place));
        }
        workload
    }

    /// Scatters copies of a mesh, of which `moving`, evenly spread, are props.
    pub fn add_objects(&mut self, count: usize, moving: usize, mesh: Mesh) {
        let surface = Surface::new(mesh, Material::default());
        for index in 0..count {
            let (node, place) = self.spawn_somewhere();
            self.scene.insert(node, Surfaces::from(surface.clone()));
            self.props.extend((index % count.div_ceil(moving) == 0).then_some((node, place)));
        }
    }

    /// Moves things to where they are in a frame at 60 Hz, and returns the camera.
    pub fn pose(&mut self, motion: Motion, frame: u64) -> Viewpoint {
        let phase = (frame % CYCLE_FRAMES) as f32 / CYCLE_FRAMES as f32 * TAU;
        let around = |angle: f32| vec3(angle.cos(), 0.0, angle.sin());
        for (from, nodes, radius) in
            [(Motion::Props, &self.props, 0.8), (Motion::Everything, &self.lamps, 0.25)]
        {
            for (node, center) in nodes.iter().filter(|_| motion >= from) {
                self.scene.insert(*node, Transform::at(center + radius * around(phase + center.x)));
            }
        }
        Viewpoint::looking_at(
            self.eye,
            self.eye + around(if motion >= Motion::Camera { phase } else { 0.0 }),
        )
    }

    fn spawn_somewhere(&mut self) -> (Entity, Vec3) {
        let share =
            Vec3::from_array([(); 3].map(|()| 0.1 + 0.8 * self.random.f32())) * vec3(1.0, 0.6, 1.0);
        let place = self.bounds.min + share * (self.bounds.max - self.bounds.min);
        (self.scene.spawn("", Transform::at(place), None), place)
    }
}

/// Four rows of columns, each a stack of balls, between walls.
fn build_hall(scene: &mut Scene, triangles: u32) {
    let stone = Arc::new(Material { roughness: 0.6, ..Material::default() });
    let mut add = |surface: &Surface, place: Vec3| {
        let node = scene.spawn("", Transform::at(place), None);
        scene.insert(node, Surfaces::from(surface.clone()));
    };
    for axis in Vec3::AXES {
        let slab =
            Surface::new(Mesh::cuboid((HALL * (1.0 - axis) + 0.2 * axis).into()), stone.clone());
        [-0.5, 0.5].into_iter().for_each(|side| add(&slab, HALL * axis * side));
    }
    let radius = HALL.y / BALLS_PER_COLUMN as f32 / 2.0;
    let rings = (triangles / COLUMNS / BALLS_PER_COLUMN / 4).isqrt().max(2);
    let ball = Surface::new(Mesh::sphere(radius, rings), stone);
    for index in 0..COLUMNS * BALLS_PER_COLUMN {
        let cell = vec3((index % 8) as f32, (index / COLUMNS) as f32, (index / 8 % 4) as f32);
        add(&ball, HALL * ((cell + 0.5) / vec3(8.0, BALLS_PER_COLUMN as f32, 4.0) - 0.5));
    }
}
