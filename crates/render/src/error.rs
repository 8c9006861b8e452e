//! What can go wrong.

/// Why a frame was not drawn. The renderer stays usable.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// No graphics adapter can run Manylight; the text is wgpu's reason.
    #[error(
        "found no usable graphics adapter; install a Vulkan, Metal or Direct3D 12 driver, or \
         Mesa's software driver (mesa-vulkan-drivers): {0}"
    )]
    NoAdapter(String),
    /// The scene, the settings or the target make no sense, or are too large.
    #[error(transparent)]
    Refused(#[from] manylight_gpu::Error),
    /// The adapter's memory cannot hold the scene, the image and the shadows.
    #[error("the graphics adapter is out of memory")]
    OutOfMemory,
    /// The device refused a command or stopped; the text is wgpu's reason.
    #[error("the graphics device failed: {0}")]
    Device(String),
}

impl RenderError {
    pub(crate) fn device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }
}

/// Runs `work`, and returns the errors that it causes on this thread. Left to itself, wgpu panics.
pub(crate) fn catching<T>(
    device: &wgpu::Device,
    work: impl FnOnce() -> Result<T, RenderError>,
) -> Result<T, RenderError> {
    let memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let internal = device.push_error_scope(wgpu::ErrorFilter::Internal);
    let result = work();
    match [internal, validation, memory].map(|scope| pollster::block_on(scope.pop())) {
        [.., Some(_)] => Err(RenderError::OutOfMemory),
        [Some(error), ..] | [_, Some(error), _] => Err(RenderError::device(error)),
        _ => result,
    }
}
