//! Many frames in which everything comes and goes. `scripts/soak.sh` runs 10,000.

use std::{collections::VecDeque, process::Command, sync::Arc};

use glam::Vec3;
use manylight_core::{AlphaMode, Image, Light, Material, Mesh, Settings, ShadowSettings, Texture};
use manylight_render::{Gpu, Renderer};

use crate::support::*;

const FRAMES: &str = "MANYLIGHT_SOAK_FRAMES";

/// The bytes that wgpu has allocated on the device. Metal does not tell.
fn device_bytes(device: &wgpu::Device) -> Option<u64> {
    device.generate_allocator_report().map(|report| report.total_allocated_bytes)
}

#[test]
fn memory_stays_flat() {
    let Ok(frames) = std::env::var(FRAMES) else {
        // Resident memory means nothing in a process that other tests share.
        let mut alone = Command::new(std::env::current_exe().unwrap());
        let output = alone.arg("soak::").env(FRAMES, "200").output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        return assert!(output.status.success() && said.contains("1 passed"), "{said}");
    };
    let frames: usize = frames.parse().unwrap();
    // As on Apple's GPUs, only passes have timestamps here. No other test covers that.
    let required_features = wgpu::Features::TIMESTAMP_QUERY;
    let gpu =
        Gpu::open_with(|_| wgpu::DeviceDescriptor { required_features, ..Default::default() })
            .unwrap();
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let settings = Settings {
        shadows: Some(ShadowSettings { memory_mib: 2, ..Default::default() }),
        ..Settings::default()
    };
    let ((mut scene, viewpoint), mut random) = (yard(1.0), fastrand::Rng::with_seed(1));
    let (mut nodes, mut samples) = (VecDeque::new(), Vec::new());
    for frame in 1..=frames {
        let mut place = || {
            Vec3::new(random.f32() * 6.0 - 3.0, 0.3 + 2.0 * random.f32(), random.f32() * 6.0 - 3.0)
        };
        let texture = Texture::new(Arc::new(Image::from_fn(64, 64, |x, _| [4 * x as u8; 4])));
        let alpha_mode = [AlphaMode::Opaque, AlphaMode::Mask(0.5), AlphaMode::Blend][frame % 3];
        let material =
            Material { base_color_texture: Some(texture), alpha_mode, ..Material::default() };
        nodes.push_back(add_surface(
            &mut scene,
            place(),
            Mesh::sphere(0.3, 3 + frame as u32 % 5),
            material,
        ));
        nodes.push_back(add_light(
            &mut scene,
            place(),
            Light { range: Some(3.0), ..Light::point(3.0) },
        ));
        nodes.drain(..nodes.len().saturating_sub(12)).for_each(|node| scene.despawn(node));
        let size = [9 + frame as u32 % 10 * 4, 7 + frame as u32 % 4 * 6];
        let target = renderer.create_target(size, wgpu::TextureFormat::Rgba8Unorm).unwrap();
        renderer.render(&mut scene, &viewpoint, &settings, &target).unwrap();
        if frame % (frames / 5) == 0 {
            renderer.finish().unwrap();
            let resident = memory_stats::memory_stats().unwrap().physical_mem;
            println!(
                "frame {frame}: {:?} bytes on the device, {resident} resident",
                device_bytes(&gpu.device)
            );
            samples.push((device_bytes(&gpu.device).unwrap_or(0), resident));
        }
    }
    assert!(samples[4].0 <= samples[1].0 + (256 << 10), "{samples:?}");
    // A driver that compiles a shader in every frame leaks megabytes each time.
    assert!(samples[4].1 <= samples[1].1 + (16 << 20), "{samples:?}");
}
