//! `manylight render`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use manylight_render::{read_image, read_pixels, save_png, wgpu::TextureFormat};

use crate::shot::{Options, Shot, finite};

const LEAD_IN_HZ: f32 = 60.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .png file, or a .exr file for linear light before exposure and tone mapping
    #[arg(long, value_name = "IMAGE", value_parser = image_file)]
    out: ImageFile,
    /// Seconds into the animation
    #[arg(long, default_value = "0", allow_negative_numbers = true, value_parser = finite)]
    time: f32,
    /// First plays this many frames before that time, at 60 Hz
    #[arg(long, value_name = "FRAMES", default_value = "0")]
    lead_in: u32,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone)]
enum ImageFile {
    Png(PathBuf),
    Exr(PathBuf),
}

fn image_file(text: &str) -> Result<ImageFile, &'static str> {
    let path = PathBuf::from(text);
    match path
        .extension()
        .and_then(|extension| extension.to_str())
        .map(str::to_lowercase)
        .as_deref()
    {
        Some("png") => Ok(ImageFile::Png(path)),
        Some("exr") => Ok(ImageFile::Exr(path)),
        _ => Err("expected a file that ends in .png or .exr"),
    }
}

pub fn run(Arguments { out, time, lead_in, mut options }: Arguments) -> Result<()> {
    let format = match out {
        ImageFile::Png(_) => TextureFormat::Rgba8UnormSrgb,
        ImageFile::Exr(_) => {
            // A measurement should be of one surface, not of a mix at edges.
            options.msaa.get_or_insert(1);
            TextureFormat::Rgba32Float
        }
    };
    let mut shot = Shot::open(options, format)?;
    for frames_before in (0..=lead_in).rev() {
        let viewpoint = shot.pose(time - frames_before as f32 / LEAD_IN_HZ)?;
        shot.draw(&viewpoint)?;
    }
    shot.finish()?;
    let (ImageFile::Png(path) | ImageFile::Exr(path)) = &out;
    save(&shot, &out).with_context(|| format!("{}: cannot be written", path.display()))
}

fn save(Shot { gpu, target, .. }: &Shot, out: &ImageFile) -> Result<()> {
    match out {
        ImageFile::Png(path) => Ok(save_png(&read_image(&gpu.device, &gpu.queue, target)?, path)?),
        ImageFile::Exr(path) => {
            let (width, height) = (target.width() as usize, target.height() as usize);
            let pixels: Vec<[f32; 4]> = read_pixels(&gpu.device, &gpu.queue, target)?;
            Ok(exr::prelude::write_rgb_file(path, width, height, |x, y| {
                let [red, green, blue, _] = pixels[y * width + x];
                (red, green, blue)
            })?)
        }
    }
}
