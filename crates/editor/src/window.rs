//! The editor in a window of its own.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use eframe::{
    egui::{self, ViewportCommand},
    egui_wgpu::{RenderState, WgpuConfiguration, WgpuSetup, WgpuSetupCreateNew},
};
use etcetera::BaseStrategy;

use crate::Editor;

/// Why the editor could not start, or had to stop.
#[derive(Clone, Debug, thiserror::Error)]
pub enum EditorError {
    /// There is no display, or no usable adapter.
    #[error("cannot open a window: {0}")]
    Window(String),
    /// The file that it was started with could not be opened. The message names it.
    #[error("{0}")]
    Open(String),
    /// The GPU stopped working.
    #[error("the GPU was lost ({0}); the next start offers any unsaved work back")]
    GpuLost(String),
    /// There is nowhere to keep unsaved work.
    #[error("cannot find the home folder, where unsaved work is kept")]
    NoHome,
}

/// The editor, and the failure that ends it.
pub(crate) struct Window {
    pub editor: Editor,
    pub failure: Arc<OnceLock<EditorError>>,
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

impl Window {
    pub fn new(
        context: &egui::Context,
        gpu: &RenderState,
        file: Option<PathBuf>,
        state_folder: &Path,
        failure: Arc<OnceLock<EditorError>>,
    ) -> Self {
        let (lost, waker) = (failure.clone(), context.clone());
        gpu.device.set_device_lost_callback(move |reason, message| {
            let cause = if message.is_empty() { format!("{reason:?}") } else { message };
            _ = lost.set(EditorError::GpuLost(cause));
            waker.request_repaint();
        });
        Self { editor: Editor::new(context, gpu, file, state_folder), failure }
    }

    pub fn show(&mut self, ui: &mut egui::Ui) {
        if self.failure.get().is_some() {
            return ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
        self.editor.ui(ui);
        if let Some(message) = self.editor.files.first_failure.take() {
            _ = self.failure.set(EditorError::Open(message));
            ui.ctx().request_repaint();
        }
    }
}

/// How eframe, or another host, should open the GPU for an [`Editor`].
pub fn wgpu_setup() -> WgpuSetup {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.device_descriptor = Arc::new(manylight_render::device_descriptor);
    // OpenGL lacks the storage textures that shadows need.
    setup.instance_descriptor.backends &= wgpu::Backends::PRIMARY;
    setup.instance_descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    setup.into()
}

/// Opens the editor on a `.gltf`, a `.glb`, a `.rig.toml` or the demo, and returns when it closes.
/// Call it from the main thread.
pub fn run(file: Option<PathBuf>) -> Result<(), EditorError> {
    // A mistyped name or command should not flash a window first.
    if let Some(path) = &file {
        path.metadata()
            .map_err(|cause| EditorError::Open(format!("{}: {cause}", path.display())))?;
    }
    let folders = etcetera::choose_base_strategy().map_err(|_| EditorError::NoHome)?;
    let state_folder = folders.state_dir().unwrap_or(folders.data_dir()).join("manylight");

    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_app_id("manylight")
            .with_inner_size([1600.0, 900.0])
            .with_min_inner_size([640.0, 360.0]),
        wgpu_options: WgpuConfiguration { wgpu_setup: wgpu_setup(), ..Default::default() },
        ..Default::default()
    };
    let failure = Arc::new(OnceLock::new());
    let create: eframe::AppCreator = Box::new(|creation| {
        let gpu = creation.wgpu_render_state.as_ref().ok_or("wgpu did not start")?;
        Ok(Box::new(Window::new(&creation.egui_ctx, gpu, file, &state_folder, failure.clone())))
    });
    // egui and wgpu panic if the GPU goes in the middle of a frame.
    let run = AssertUnwindSafe(|| eframe::run_native("Manylight", options, create));
    let ended = catch_unwind(run).unwrap_or_else(|panic| match failure.get() {
        Some(EditorError::GpuLost(_)) => Ok(()),
        _ => resume_unwind(panic),
    });
    ended.map_err(|error| {
        let message = error.to_string();
        EditorError::Window(match error {
            // Its message starts with a place in winit's source.
            eframe::Error::WinitEventLoop(_) => message.rsplit(": ").take(1).collect(),
            eframe::Error::Wgpu(_) => {
                format!("no usable Vulkan, Metal or DirectX 12 adapter ({message})")
            }
            _ => message,
        })
    })?;
    failure.get().cloned().map_or(Ok(()), Err)
}
