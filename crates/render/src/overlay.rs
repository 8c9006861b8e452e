//! A frame's last steps: the legend of a false-colour view, and the copy to a target that is not sRGB.

use foldhash::HashMap;
use manylight_core::View;
use manylight_gpu::{
    Error,
    plumbing::{Bindings, Resources, Shader, full_screen_pass},
};
use manylight_shaders::{
    Program,
    constants::{LEGEND_HEIGHT, LEGEND_WIDTH},
};

use crate::{pipelines::view_constant, targets::is_linear};

/// The legend gains a pixel for each of its dots with every this many pixels of width.
const PIXELS_PER_SCALE: u32 = 480;

pub struct Overlay {
    device: wgpu::Device,
    /// The legend of a view, or else the copy.
    pipelines: HashMap<(Option<View>, wgpu::TextureFormat), (wgpu::RenderPipeline, Bindings)>,
}

impl Overlay {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), pipelines: HashMap::default() }
    }

    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: View,
        picture: Option<&wgpu::Texture>,
        target: &wgpu::Texture,
    ) -> Result<(), Error> {
        let scale = (target.width() / PIXELS_PER_SCALE).max(1);
        let [width, height, margin] = [LEGEND_WIDTH, LEGEND_HEIGHT, 4].map(|dots| dots * scale);
        let fits = width + margin <= target.width() && 4 * height <= target.height();
        if matches!(view, View::Lux | View::LightCount) && fits && !is_linear(target.format()) {
            let mut pass =
                self.pass(encoder, Some(view), &Resources::default(), picture.unwrap_or(target))?;
            let top = target.height() - height - margin;
            pass.set_viewport(margin as f32, top as f32, width as f32, height as f32, 0.0, 1.0);
            pass.set_scissor_rect(margin, top, width, height);
            pass.draw(0..3, 0..1);
        }
        if let Some(picture) = picture {
            let mut resources = Resources::default();
            resources.set("picture", &picture.create_view(&Default::default()));
            self.pass(encoder, None, &resources, target)?.draw(0..3, 0..1);
        }
        Ok(())
    }

    fn pass<'a>(
        &mut self,
        encoder: &'a mut wgpu::CommandEncoder,
        legend: Option<View>,
        resources: &Resources,
        target: &wgpu::Texture,
    ) -> Result<wgpu::RenderPass<'a>, Error> {
        let (pipeline, bindings) =
            self.pipelines.entry((legend, target.format())).or_insert_with(|| {
                let entries =
                    legend.map_or(["full_screen", "copy"], |_| ["legend_corner", "legend"]);
                let constants = legend.map(view_constant);
                Shader::new(&self.device, Program::Overlay).full_screen(
                    entries,
                    target.format(),
                    constants.as_slice(),
                )
            });
        Ok(full_screen_pass(encoder, target, pipeline, bindings.bind(&self.device, &[resources])?))
    }
}
