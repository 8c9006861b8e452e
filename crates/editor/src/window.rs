//! The editor in a window of its own.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use eframe::{
    egui::{self, ViewportCommand},
    egui_wgpu::{WgpuConfiguration, WgpuSetup, WgpuSetupCreateNew},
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

struct Window {
    editor: Editor,
    failure: Arc<OnceLock<EditorError>>,
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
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
        let (lost, context) = (failure.clone(), creation.egui_ctx.clone());
        gpu.device.set_device_lost_callback(move |reason, message| {
            if reason != wgpu::DeviceLostReason::Destroyed {
                _ = lost.set(EditorError::GpuLost(message));
                context.request_repaint();
            }
        });
        let editor = Editor::new(&creation.egui_ctx, gpu, file, &state_folder);
        Ok(Box::new(Window { editor, failure: failure.clone() }))
    });
    eframe::run_native("Manylight", options, create).map_err(|error| {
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
