//! A winit and wgpu renderer with its own meshes and shader, which gains 100 moving, shadowed lights:
//! `cargo run --release -p manylight-examples --example own_renderer`. A number after that closes it
//! after so many frames.
//!
//! This file is the window. All that concerns Manylight is in `renderer.rs` and `shader.wgsl`.

mod renderer;

use std::{error::Error, sync::Arc, time::Instant};

use renderer::Renderer;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Display {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    renderer: Renderer,
}

impl Display {
    fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("100 shadowed lights");
        let window = Arc::new(
            event_loop.create_window(attributes.with_inner_size(LogicalSize::new(960, 540)))?,
        );
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let mut config =
            surface.get_default_config(&adapter, 0, 0).ok_or("the window has no format")?;
        config.format = config.format.add_srgb_suffix();
        Ok(Self { renderer: Renderer::new(device, queue, config.format)?, window, surface, config })
    }

    fn draw(&mut self, seconds: f32) -> Result<()> {
        let size = self.window.inner_size();
        let size = (size.width.max(1), size.height.max(1));
        if size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            self.surface.configure(&self.renderer.device, &self.config);
        }
        match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame)
            | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => {
                self.renderer.draw(&frame.texture, seconds)?;
                self.renderer.queue.present(frame);
            }
            _ => self.surface.configure(&self.renderer.device, &self.config),
        }
        self.window.request_redraw();
        Ok(())
    }
}

struct App {
    display: Option<Display>,
    started: Instant,
    frames_left: u64,
    result: Result<()>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.result = Display::open(event_loop).map(|display| self.display = Some(display));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.display) {
            (WindowEvent::CloseRequested, _) => self.frames_left = 0,
            (WindowEvent::RedrawRequested, Some(display)) if self.frames_left > 0 => {
                self.result = display.draw(self.started.elapsed().as_secs_f32());
                self.frames_left -= 1;
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.frames_left == 0 || self.result.is_err() {
            event_loop.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(display) = self.display.take() {
            _ = display.renderer.device.poll(wgpu::PollType::wait_indefinitely());
        }
    }
}

fn main() -> Result<()> {
    let frames_left = std::env::args().nth(1).map_or(Ok(u64::MAX), |count| count.parse())?;
    let mut app = App { display: None, started: Instant::now(), frames_left, result: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.result
}
