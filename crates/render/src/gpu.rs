//! Opens a device for programs that have none.

use wgpu::Features;

use crate::RenderError;

/// Asks for the adapter's own limits, and for each optional feature that Manylight can use:
/// timestamps, multiview, and blending and multisampling in float images. None is required.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let useful = Features::TIMESTAMP_QUERY
        | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS
        | Features::MULTIVIEW
        | Features::FLOAT32_BLENDABLE
        | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    wgpu::DeviceDescriptor {
        label: Some("manylight"),
        required_features: adapter.features() & useful,
        required_limits: adapter.limits(),
        ..Default::default()
    }
}

/// A device with no window.
pub struct Gpu {
    /// The fastest adapter, unless `WGPU_BACKEND` or `WGPU_POWER_PREF` says otherwise.
    pub adapter: wgpu::Adapter,
    /// Its device.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the fastest adapter, with [`device_descriptor`].
    pub fn open() -> Result<Self, RenderError> {
        Self::open_with(device_descriptor)
    }

    /// The same with your own features and limits.
    pub fn open_with(
        describe: impl FnOnce(&wgpu::Adapter) -> wgpu::DeviceDescriptor<'static>,
    ) -> Result<Self, RenderError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // Our own kernels write every indirect dispatch, within the limits.
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let instance = wgpu::Instance::new(descriptor.with_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|cause| RenderError::NoAdapter(cause.to_string()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&describe(&adapter)))
            .map_err(|cause| RenderError::NoAdapter(cause.to_string()))?;
        Ok(Self { adapter, device, queue })
    }
}
