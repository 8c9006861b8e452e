//! Builds a scene in code and renders it with no window: `cargo run -p manylight-examples --example
//! headless -- picture.png`.

use std::{error::Error, f32::consts::TAU, path::PathBuf, sync::Arc};

use manylight_render::{
    Gpu, Renderer,
    core::{Light, Material, Mesh, Settings, Viewpoint},
    save_png,
    scene::{Scene, Surface, Surfaces, Transform},
};

fn main() -> Result<(), Box<dyn Error>> {
    let out: PathBuf = std::env::args_os().nth(1).unwrap_or("headless.png".into()).into();
    let mut scene = Scene::default();
    let stone = Arc::new(Material { roughness: 0.6, ..Material::default() });
    let floor = scene.spawn("floor", Transform::default(), None);
    scene.insert(floor, Surfaces::from(Surface::new(Mesh::plane(30.0, 30.0), stone.clone())));

    // Surfaces that share a mesh and a material are uploaded once, and drawn together.
    let pillar = Surface::new(Mesh::cuboid([0.3, 2.0, 0.3]), stone);
    for step in 0..12 {
        let (sin, cos) = (step as f32 / 12.0 * TAU).sin_cos();
        let node = scene.spawn("pillar", Transform::at([3.0 * cos, 1.0, 3.0 * sin]), None);
        scene.insert(node, Surfaces::from(pillar.clone()));
    }
    for (x, color) in [(-1.2, [1.0, 0.3, 0.1]), (0.0, [0.2, 1.0, 0.3]), (1.2, [0.2, 0.4, 1.0])] {
        let lamp = scene.spawn("lamp", Transform::at([x, 1.5, 0.0]), None);
        scene.insert(lamp, Light { color, ..Light::point(65.0) });
    }

    let gpu = Gpu::open()?;
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let viewpoint = Viewpoint::looking_at([0.0, 6.0, 8.0], [0.0; 3]);
    let image = renderer.capture(&mut scene, &viewpoint, &Settings::default(), [640, 360])?;
    save_png(&image, &out)?;
    println!("Wrote {}", out.display());
    Ok(())
}
