//! The device, small scenes, and comparisons of images.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    process::{Command, Output},
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

use glam::Vec3;
use manylight_core::{Light, Material, Mesh, Settings, ShadowSettings, View, Viewpoint, luminance};
use manylight_render::{Gpu, Renderer};
use manylight_scene::{Entity, Scene, Surface, Surfaces, Transform};

pub const SIZE: [u32; 2] = [160, 90];

/// Any validation error on it panics, or comes back from the renderer as an error.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());
    &GPU
}

/// One renderer for most tests, because a software adapter takes seconds to compile its pipelines.
pub fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(fresh_renderer()));
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn fresh_renderer() -> Renderer {
    Renderer::new(&gpu().device, &gpu().queue)
}

pub fn manylight(arguments: &[&dyn AsRef<OsStr>]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_manylight-under-test")).args(arguments).output().unwrap()
}

#[track_caller]
pub fn assert_fails(output: Output, code: i32, naming: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(code) && naming.iter().all(|word| message.contains(word)),
        "{output:?}"
    );
}

pub fn fault_scene(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenes/faults/{name}.gltf"))
}

pub fn lux_settings() -> Settings {
    Settings { view: View::Lux, msaa: 1, ..Settings::default() }
}

pub fn with_shadows(shadows: ShadowSettings) -> Settings {
    Settings { shadows: Some(shadows), ..lux_settings() }
}

pub fn add_surface(
    scene: &mut Scene,
    place: impl Into<Vec3>,
    mesh: Mesh,
    material: Material,
) -> Entity {
    let node = scene.spawn("surface", Transform::at(place), None);
    scene.insert(node, Surfaces::from(Surface::new(mesh, material)));
    node
}

pub fn add_box(scene: &mut Scene, place: impl Into<Vec3>, size: impl Into<Vec3>) -> Entity {
    add_surface(scene, place, Mesh::cuboid(size.into().into()), Material::default())
}

/// The light faces the origin.
pub fn add_light(scene: &mut Scene, place: impl Into<Vec3>, light: Light) -> Entity {
    let node = scene.spawn("light", Transform::at(place).looking_at(Vec3::ZERO), None);
    scene.insert(node, light);
    node
}

/// A floor with two pillars and a floating slab, and no light, `scale` times the size of a room.
pub fn yard(scale: f32) -> (Scene, Viewpoint) {
    let mut scene = Scene::default();
    add_surface(
        &mut scene,
        Vec3::ZERO,
        Mesh::plane(12.0 * scale, 12.0 * scale),
        Material::default(),
    );
    for (place, size) in [
        ([-1.5, 0.75, 0.0], [0.6, 1.5, 0.6]),
        ([1.6, 0.5, -1.0], [0.8, 1.0, 0.8]),
        ([0.3, 1.0, 0.8], [1.2, 0.1, 0.9]),
    ] {
        add_box(&mut scene, Vec3::from(place) * scale, Vec3::from(size) * scale);
    }
    let mut viewpoint = Viewpoint::looking_at(Vec3::new(0.5, 4.0, 4.5) * scale, Vec3::ZERO);
    viewpoint.camera =
        manylight_core::Camera::Perspective { y_fov: 0.9, near: 0.05 * scale, far: None };
    (scene, viewpoint)
}

pub fn luminances(pixels: &[[f32; 4]]) -> Vec<f32> {
    pixels.iter().map(|&[red, green, blue, _]| luminance([red, green, blue])).collect()
}

/// Each pixel's luminance, from the shared renderer.
pub fn measure(scene: &mut Scene, viewpoint: &Viewpoint, settings: &Settings) -> Vec<f32> {
    luminances(&renderer().capture_linear(scene, viewpoint, settings, SIZE).unwrap())
}

/// How many pixels differ by more than this share of the brighter one, and of the image's mean.
pub fn differing(a: &[f32], b: &[f32], share: f32) -> usize {
    let mean = a.iter().sum::<f32>() / a.len() as f32;
    assert!(mean > 0.0 && a.len() == b.len(), "the image is black, or the sizes differ");
    let close = |(a, b): &(&f32, &f32)| (*a - *b).abs() <= share * a.max(**b).max(mean);
    a.iter().zip(b).filter(|pair| !close(pair)).count()
}
