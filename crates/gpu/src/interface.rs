//! The bind group and the WGSL that a host's shader gets.

use manylight_shaders::{Program, Shadows};

use crate::{
    Error,
    plumbing::{Bindings, Reflection, Resources},
};

/// A [`View`](crate::View), a shadow method or the lighting: something that a fragment shader reads.
pub trait Stage {
    /// Turns on the WGSL that reads this stage.
    #[doc(hidden)]
    fn enable(&self, _shadows: &mut Shadows, _lighting: &mut bool) {}

    #[doc(hidden)]
    fn resources(&self) -> &Resources;
}

/// Joins stages into one bind group, with at most four storage buffers, and the WGSL to read it.
///
/// Views with the same kinds of stage share a layout and the WGSL, so one pipeline serves them all.
pub struct Interface {
    device: wgpu::Device,
    wgsl: String,
    bindings: Bindings,
}

impl Interface {
    /// For the bind group at index `group`. List a view, and then a shadow method, the lighting or
    /// both.
    pub fn new(device: &wgpu::Device, group: u32, stages: &[&dyn Stage]) -> Self {
        let (mut shadows, mut lighting) = (Shadows::None, false);
        stages.iter().for_each(|stage| stage.enable(&mut shadows, &mut lighting));
        let wgsl = Program::Host { shadows, lighting }.wgsl(group);
        let bindings = Reflection::new(&wgsl).bindings(
            device,
            wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
            None,
        );
        Self { device: device.clone(), wgsl, bindings }
    }

    /// Plain WGSL to put beside your own. All its names start with `manylight` or `ml`.
    pub fn wgsl(&self) -> &str {
        &self.wgsl
    }

    /// For your pipeline layout. It never changes.
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        self.bindings.layout()
    }

    /// The bind group for this frame, once the stages have recorded it. It is rebuilt only when one
    /// of their buffers was replaced.
    pub fn bind_group(&mut self, stages: &[&dyn Stage]) -> Result<&wgpu::BindGroup, Error> {
        let resources: Vec<_> = stages.iter().map(|stage| stage.resources()).collect();
        self.bindings.bind(&self.device, &resources)
    }
}
