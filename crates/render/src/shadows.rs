//! The shadow method that the settings choose.

use manylight_core::{ShadowMethod, ShadowSettings};
use manylight_gpu::{Error, Interface, Stage, View};
use manylight_lighting::Lighting;
use manylight_shaders::Shadows;
use manylight_shadows::{CubeMethod, CubeShadows, PagedConfig, PagedShadows};

pub enum Method {
    None,
    Paged(Box<PagedShadows>),
    Cubes(Box<CubeShadows>),
}

/// A method, and the bind group through which shading reads it.
pub struct Shadowing {
    pub settings: Option<ShadowSettings>,
    pub method: Method,
    pub interface: Interface,
}

impl Shadowing {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        settings: Option<ShadowSettings>,
        view: &View,
        lighting: &Lighting,
    ) -> Result<Self, Error> {
        let cubes = |size, method| CubeShadows::new(device, queue, size, method).map(Box::new);
        let method = match settings {
            None => Method::None,
            Some(ShadowSettings { method, memory_mib, cube_size }) => match method {
                ShadowMethod::Paged => {
                    let config = PagedConfig { memory_mib, ..PagedConfig::default() };
                    Method::Paged(Box::new(PagedShadows::new(device, queue, config)))
                }
                ShadowMethod::Layered => Method::Cubes(cubes(cube_size, CubeMethod::Layered)?),
                ShadowMethod::SixPass => Method::Cubes(cubes(cube_size, CubeMethod::SixPass)?),
            },
        };
        let interface = Interface::new(device, 1, &method.stages(view, lighting));
        Ok(Self { settings, method, interface })
    }

    pub fn bind_group(
        &mut self,
        view: &View,
        lighting: &Lighting,
    ) -> Result<wgpu::BindGroup, Error> {
        self.interface.bind_group(&self.method.stages(view, lighting)).cloned()
    }
}

impl Method {
    pub fn kind(&self) -> Shadows {
        match self {
            Self::None => Shadows::None,
            Self::Paged(_) => Shadows::Paged,
            Self::Cubes(_) => Shadows::Layered,
        }
    }

    /// The technique that really runs.
    pub fn in_use(&self) -> Option<ShadowMethod> {
        match self {
            Self::None => None,
            Self::Paged(_) => Some(ShadowMethod::Paged),
            Self::Cubes(cubes) if cubes.method() == CubeMethod::Layered => {
                Some(ShadowMethod::Layered)
            }
            Self::Cubes(_) => Some(ShadowMethod::SixPass),
        }
    }

    fn stages<'a>(&'a self, view: &'a View, lighting: &'a Lighting) -> Vec<&'a dyn Stage> {
        match self {
            Self::None => vec![view, lighting],
            Self::Paged(paged) => vec![view, lighting, &**paged],
            Self::Cubes(cubes) => vec![view, lighting, &**cubes],
        }
    }
}
