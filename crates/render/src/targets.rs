//! The textures that a frame draws into, on the way to the caller's.

use manylight_gpu::{Error, NORMAL_FORMAT, plumbing};
use manylight_shadows::CubeShadows;
use wgpu::{TextureFormat, TextureUsages};

/// Whether a target takes light as it is, with no exposure and no tone mapping.
pub fn is_linear(format: TextureFormat) -> bool {
    use TextureFormat::*;
    matches!(format, Rgba32Float | Rgba16Float | Rg11b10Ufloat)
}

pub struct Targets {
    pub depth: wgpu::Texture,
    pub normals: wgpu::Texture,
    /// The format that the main pass draws in.
    pub format: TextureFormat,
    multisampled: Option<wgpu::Texture>,
    /// Stands in for a target that is not sRGB, since blending and resolving need linear light.
    pub picture: Option<wgpu::Texture>,
    made_for: (wgpu::Extent3d, TextureFormat, u32),
}

impl Targets {
    /// Keeps the held ones if they suit the target.
    pub fn reserve<'a>(
        held: &'a mut Option<Self>,
        device: &wgpu::Device,
        target: &wgpu::Texture,
        samples: u32,
    ) -> Result<&'a Self, Error> {
        let drawable = target.usage().contains(TextureUsages::RENDER_ATTACHMENT)
            && target.format().has_color_aspect()
            && (target.sample_count(), target.depth_or_array_layers(), target.mip_level_count())
                == (1, 1, 1);
        Error::require(
            drawable,
            "the target must be a colour render attachment with one sample, layer and level",
        )?;
        Error::require(matches!(samples, 1 | 4), "msaa must be 1 or 4")?;
        let made_for = (target.size(), target.format(), samples);
        held.take_if(|held| held.made_for != made_for);
        Ok(held.get_or_insert_with(|| {
            let create = |label, format, sample_count, usage| {
                let usage = TextureUsages::RENDER_ATTACHMENT | usage;
                let descriptor =
                    plumbing::texture(label, [target.width(), target.height(), 1], format, usage);
                device.create_texture(&wgpu::TextureDescriptor { sample_count, ..descriptor })
            };
            let direct = target.format().is_srgb() || is_linear(target.format());
            let format = if direct { target.format() } else { TextureFormat::Rgba8UnormSrgb };
            let read = TextureUsages::TEXTURE_BINDING;
            Self {
                depth: create("depth", CubeShadows::FORMAT, samples, read),
                normals: create("face normals", NORMAL_FORMAT, samples, read),
                format,
                multisampled: (samples > 1)
                    .then(|| create("samples", format, samples, TextureUsages::empty())),
                picture: (!direct).then(|| create("picture", format, 1, read)),
                made_for,
            }
        }))
    }

    pub fn depth_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let clear =
            wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store };
        self.pass(encoder, "depth", &self.normals, None, wgpu::Color::TRANSPARENT, Some(clear))
    }

    pub fn main_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        background: wgpu::Color,
    ) -> wgpu::RenderPass<'a> {
        let picture = self.picture.as_ref().unwrap_or(target);
        let resolved = self.multisampled.as_ref().map(|_| picture);
        self.pass(
            encoder,
            "shading",
            self.multisampled.as_ref().unwrap_or(picture),
            resolved,
            background,
            None,
        )
    }

    fn pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        label: &str,
        color: &wgpu::Texture,
        resolved: Option<&wgpu::Texture>,
        clear: wgpu::Color,
        depth_ops: Option<wgpu::Operations<f32>>,
    ) -> wgpu::RenderPass<'a> {
        let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
        let store = if resolved.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &view(color),
                depth_slice: None,
                resolve_target: resolved.map(view).as_ref(),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &view(&self.depth),
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
