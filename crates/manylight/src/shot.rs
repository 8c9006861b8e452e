//! What `render` and `bench` share: their options, and a file opened on a GPU.

use std::{path::PathBuf, str::FromStr};

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use manylight_assets::Stage;
use manylight_core::{Exposure, Settings, Shading, ShadowMethod, ToneMap, View, Viewpoint};
use manylight_render::{Gpu, Renderer, wgpu};
use strum::VariantArray;

/// Every adapter can draw this wide and high.
const LARGEST_SIDE: u32 = 8192;

/// Options that are left out keep the file's own settings.
#[derive(clap::Args)]
pub struct Options {
    /// A .gltf, .glb or .rig.toml file [default: the built-in demo]
    file: Option<PathBuf>,
    /// The image's width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    size: [u32; 2],
    /// The camera [default: the file's first, or else one that frames the scene]
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
    /// The animation to play [default: none]
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// Samples for each pixel [default: 4, or 1 for an EXR file]
    #[arg(long, value_parser = PossibleValuesParser::new(["1", "4"]).try_map(|text| text.parse::<u32>()))]
    pub msaa: Option<u32>,
    /// Turns all shadows off
    #[arg(long)]
    no_shadows: bool,
    /// How shadows are drawn [default: paged]
    #[arg(long, value_name = "METHOD", value_parser = named::<ShadowMethod>())]
    shadow_method: Option<ShadowMethod>,
    /// The most memory for paged shadows [default: 256]
    #[arg(long, value_name = "MIB")]
    shadow_memory: Option<u32>,
    /// The side of a cube face, for layered and six-pass shadows [default: 512]
    #[arg(long, value_name = "TEXELS")]
    shadow_size: Option<u32>,
    /// The light model [default: pbr]
    #[arg(long, value_name = "MODEL", value_parser = named::<Shading>())]
    shading: Option<Shading>,
    /// What the image shows [default: lit]
    #[arg(long, value_parser = named::<View>())]
    view: Option<View>,
    /// The exposure value at ISO 100, where one more is half as bright, or "auto" [default: auto]
    #[arg(long, value_name = "EV100", allow_negative_numbers = true, value_parser = exposure)]
    exposure: Option<Exposure>,
    /// The curve from light to display colours [default: pbr-neutral]
    #[arg(long, value_name = "CURVE", value_parser = named::<ToneMap>())]
    tone_map: Option<ToneMap>,
}

impl Options {
    fn apply(&self, settings: Settings) -> Settings {
        let asked =
            self.shadow_method.is_some() || self.shadow_memory.or(self.shadow_size).is_some();
        let mut shadows = settings.shadows.or(asked.then(Default::default));
        if let Some(shadows) = &mut shadows {
            shadows.method = self.shadow_method.unwrap_or(shadows.method);
            shadows.memory_mib = self.shadow_memory.unwrap_or(shadows.memory_mib);
            shadows.cube_size = self.shadow_size.unwrap_or(shadows.cube_size);
        }
        Settings {
            view: self.view.unwrap_or(settings.view),
            shading: self.shading.unwrap_or(settings.shading),
            exposure: self.exposure.unwrap_or(settings.exposure),
            tone_map: self.tone_map.unwrap_or(settings.tone_map),
            msaa: self.msaa.unwrap_or(settings.msaa),
            shadows: shadows.filter(|_| !self.no_shadows),
            ..settings
        }
    }

    fn file_name(&self) -> String {
        self.file.as_ref().map_or("the demo".into(), |file| file.display().to_string())
    }
}

/// Accepts the name of any of an enum's variants.
pub fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Copy + Into<&'static str> + FromStr<Err = strum::ParseError> + Send + Sync,
{
    let names = T::VARIANTS.iter().map(|variant| -> &str { (*variant).into() });
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| *side > 0);
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a width and a height in pixels, such as 1920x1080")
}

pub fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("expected a number")
}

fn exposure(text: &str) -> Result<Exposure, &'static str> {
    if text == "auto" { Ok(Exposure::Automatic) } else { finite(text).map(Exposure::Ev100) }
}

/// A file, a camera and a target, ready to draw at any time of an animation.
pub struct Shot {
    options: Options,
    pub stage: Stage,
    settings: Settings,
    pub renderer: Renderer,
    pub target: wgpu::Texture,
    pub gpu: Gpu,
}

impl Shot {
    pub fn open(options: Options, format: wgpu::TextureFormat) -> Result<Self> {
        let [width, height] = options.size;
        anyhow::ensure!(
            width.max(height) <= LARGEST_SIDE,
            "{}: {width}x{height} is too large for an image; the limit is {LARGEST_SIDE} pixels a side",
            options.file_name()
        );
        // A driver takes about as long to start as a level does to load.
        let (stage, gpu) = std::thread::scope(|scope| {
            let gpu = scope.spawn(Gpu::open);
            (Stage::open(options.file.as_deref()), gpu.join())
        });
        let (stage, gpu) = (stage?, gpu.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        stage.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        let renderer = Renderer::new(&gpu.device, &gpu.queue);
        Ok(Self {
            target: renderer
                .create_target(options.size, format)
                .with_context(|| options.file_name())?,
            settings: options.apply(stage.settings.clone()),
            gpu,
            options,
            stage,
            renderer,
        })
    }

    /// The animation's length in seconds.
    pub fn duration(&self) -> Result<f32> {
        self.stage
            .duration(self.options.animation.as_deref())
            .with_context(|| self.options.file_name())
    }

    pub fn pose(&mut self, time: f32) -> Result<Viewpoint> {
        let Options { animation, camera, size: [width, height], .. } = &self.options;
        (self.stage.pose(animation.as_deref(), time))
            .and_then(|()| self.stage.viewpoint(camera.as_deref(), *width as f32 / *height as f32))
            .with_context(|| self.options.file_name())
    }

    pub fn draw(&mut self, viewpoint: &Viewpoint) -> Result<()> {
        (self.renderer.render(&mut self.stage.scene, viewpoint, &self.settings, &self.target))
            .with_context(|| self.options.file_name())
    }

    /// Waits for every frame, and says so if the shadows were not drawn as asked.
    pub fn finish(&mut self) -> Result<()> {
        self.renderer.finish().with_context(|| self.options.file_name())?;
        let used = self.renderer.statistics().and_then(|frame| frame.shadow_method);
        if let Some((asked, used)) = self.settings.shadows.as_mut().zip(used)
            && std::mem::replace(&mut asked.method, used) != used
        {
            eprintln!(
                "warning: this adapter cannot draw six views at once, so cubes take six passes"
            );
        }
        Ok(())
    }
}
