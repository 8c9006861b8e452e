//! Submits frames, and keeps few of them in flight.

use std::{collections::VecDeque, time::Instant};

use manylight_core::{Settings, Viewpoint};
use manylight_gpu::Error;
use manylight_scene::{Entity, Scene};
use manylight_shadows::AtlasPicture;

use crate::{
    FrameStatistics, RenderError,
    error::catching,
    frame::{Frame, Stages},
    shadows::{Method, Shadowing},
    statistics::Reporter,
    targets::Targets,
};

/// The GPU draws one while the CPU records the next. More would only add lag.
const FRAMES_IN_FLIGHT: usize = 2;

/// Draws scenes. It keeps uploads and shadow pages from frame to frame, so give each camera that you
/// draw all the time a renderer of its own. Dropping it waits for its frames.
pub struct Renderer {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    stages: Stages,
    targets: Option<Targets>,
    shadowing: Option<Shadowing>,
    /// The one before, if either has no shadows, so that turning them off and on keeps the atlas.
    parked: Option<Shadowing>,
    reporter: Reporter,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    /// While this is `Some`, commands wait here in place of being submitted.
    held: Option<Vec<wgpu::CommandBuffer>>,
}

impl Renderer {
    /// Any device with wgpu's default limits will do. [`device_descriptor`](crate::device_descriptor)
    /// asks for what else is useful.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            stages: Stages::new(device, queue),
            targets: None,
            shadowing: None,
            parked: None,
            reporter: Reporter::new(device, queue),
            in_flight: VecDeque::new(),
            held: None,
        }
    }

    /// Updates the scene, and draws and submits one frame.
    ///
    /// A float target gets linear light, before exposure and tone mapping; any other gets sRGB
    /// colours. A scene with no light and no ambient light is shown under a work light.
    pub fn render(
        &mut self,
        scene: &mut Scene,
        viewpoint: &Viewpoint,
        settings: &Settings,
        target: &wgpu::Texture,
    ) -> Result<(), RenderError> {
        self.submit_held();
        self.draw_frame(scene, viewpoint, settings, target)
    }

    /// As [`render`](Self::render), but the frame is not submitted until the next `render` or
    /// [`finish`](Self::finish). Use it to upload a scene and compile its shaders on a loading
    /// thread: wgpu cannot resize a window's surface while another thread submits.
    pub fn render_later(
        &mut self,
        scene: &mut Scene,
        viewpoint: &Viewpoint,
        settings: &Settings,
        target: &wgpu::Texture,
    ) -> Result<(), RenderError> {
        self.submit_held();
        self.held = Some(Vec::new());
        self.draw_frame(scene, viewpoint, settings, target)
    }

    fn submit_held(&mut self) {
        self.in_flight.extend(self.held.take().map(|held| self.queue.submit(held)));
    }

    fn draw_frame(
        &mut self,
        scene: &mut Scene,
        viewpoint: &Viewpoint,
        settings: &Settings,
        target: &wgpu::Texture,
    ) -> Result<(), RenderError> {
        let same_shadows =
            self.shadowing.as_ref().is_some_and(|held| held.settings == settings.shadows);
        self.wait(if same_shadows { FRAMES_IN_FLIGHT - 1 } else { 0 })?;
        if !same_shadows {
            let resumed = self.parked.take().filter(|parked| parked.settings == settings.shadows);
            self.parked = std::mem::replace(&mut self.shadowing, resumed)
                .filter(|before| before.settings.is_none() || settings.shadows.is_none());
        }
        let start = Instant::now();
        scene.update();
        let result = self.submit(|this, encoder| {
            let Self { device, queue, stages, reporter, .. } = this;
            let targets = Targets::reserve(&mut this.targets, device, target, settings.msaa)?;
            let shadowing = match &mut this.shadowing {
                Some(held) => held,
                none => none.insert(Shadowing::new(
                    device,
                    queue,
                    settings.shadows,
                    &stages.view,
                    &stages.lighting,
                )?),
            };
            stages.record(
                encoder,
                Frame { scene, viewpoint, settings, target, targets, shadowing, reporter },
            )
        });
        match &result {
            Ok(()) => self.reporter.submitted(start.elapsed().as_secs_f32() * 1e3),
            Err(RenderError::Refused(_)) => {}
            // The submission was lost, and the uploads in it too.
            Err(_) => self.start_afresh(),
        }
        result
    }

    /// Waits until the GPU has finished every frame.
    pub fn finish(&mut self) -> Result<(), RenderError> {
        self.submit_held();
        self.wait(0)
    }

    /// The latest frame that has finished. This does not wait.
    pub fn statistics(&mut self) -> Option<&FrameStatistics> {
        self.recent_statistics().next_back()
    }

    /// The last few frames that have finished, oldest first. Call this after each frame to miss none.
    pub fn recent_statistics(&mut self) -> impl DoubleEndedIterator<Item = &FrameStatistics> {
        // A poll that does not wait cannot time out.
        _ = self.device.poll(wgpu::PollType::Poll);
        self.collect();
        self.reporter.finished.iter()
    }

    /// Draws the paged atlas as the last frame left it.
    pub fn draw_atlas(&mut self, target: &wgpu::Texture) -> Result<(), RenderError> {
        self.draw_picture(AtlasPicture::Atlas, target)
    }

    /// Draws the pages that the last frame used of one light, as a cross of 4 by 3 faces.
    pub fn draw_depth_cube(
        &mut self,
        light: Entity,
        target: &wgpu::Texture,
    ) -> Result<(), RenderError> {
        let light = *self.stages.mirror.lamps.shining.get(&light).ok_or(Error::StaleHandle)?;
        self.draw_picture(AtlasPicture::DepthCube(light), target)
    }

    fn draw_picture(
        &mut self,
        picture: AtlasPicture,
        target: &wgpu::Texture,
    ) -> Result<(), RenderError> {
        self.submit_held();
        self.submit(|this, encoder| match &mut this.shadowing {
            Some(Shadowing { method: Method::Paged(paged), .. }) => {
                Ok(paged.record_picture(encoder, &this.stages.view, picture, target)?)
            }
            _ => {
                Err(Error::InvalidInput("only a frame with paged shadows has an atlas to show")
                    .into())
            }
        })
    }

    /// Submits even what a refused frame recorded, since it holds uploads that are not made twice.
    fn submit<T>(
        &mut self,
        record: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        catching(&self.device.clone(), || {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let result = record(self, &mut encoder);
            match &mut self.held {
                Some(held) => held.push(encoder.finish()),
                None => self.in_flight.push_back(self.queue.submit([encoder.finish()])),
            }
            result
        })
    }

    fn wait(&mut self, left_in_flight: usize) -> Result<(), RenderError> {
        let done = self.in_flight.len().saturating_sub(left_in_flight);
        if let Some(index) = self.in_flight.drain(..done).next_back() {
            let wait = wgpu::PollType::Wait { submission_index: Some(index), timeout: None };
            self.device.poll(wait).map_err(RenderError::device)?;
        }
        self.collect();
        Ok(())
    }

    fn collect(&mut self) {
        if let Some(shadowing) = &mut self.shadowing {
            self.reporter.collect(&mut shadowing.method);
        }
    }

    fn start_afresh(&mut self) {
        (self.targets, self.shadowing, self.parked, self.held) = (None, None, None, None);
        self.in_flight.clear();
        self.reporter.abandon(&self.device);
        if let Ok(stages) = catching(&self.device, || Ok(Stages::new(&self.device, &self.queue))) {
            self.stages = stages;
        }
    }
}

impl Drop for Renderer {
    /// Some drivers fault if a process ends with a frame in flight.
    fn drop(&mut self) {
        // wgpu panics if the device is lost, and a second panic while unwinding would abort.
        let wait = || self.device.poll(wgpu::PollType::wait_indefinitely());
        _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(wait));
    }
}
