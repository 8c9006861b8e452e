//! Records one frame: depth, light lists, shadows, shading.

use std::time::Instant;

use glam::Mat4;
use manylight_core::{Ambient, Exposure, Frustum, Settings, View as Shown, Viewpoint};
use manylight_gpu::{DepthOrder, View, ViewInput};
use manylight_lighting::Lighting;
use manylight_scene::Scene;
use manylight_shadows::CubeShadows;

use crate::{
    RenderError,
    camera::CameraGroup,
    draws::{Draw, DrawList},
    meter::Meter,
    mirror::Mirror,
    occlusion::Occlusion,
    overlay::Overlay,
    pipelines::{Forward, Pass, Pipelines},
    shadows::{Method, Shadowing},
    statistics::{Recorded, Reporter},
    targets::{Targets, is_linear},
};

/// Behind a scene under the work light, so that dark materials show their outline.
const WORK_BACKGROUND: wgpu::Color = wgpu::Color { r: 0.018, g: 0.019, b: 0.022, a: 1.0 };

/// What to draw, and with what.
pub struct Frame<'a> {
    pub scene: &'a Scene,
    pub viewpoint: &'a Viewpoint,
    pub settings: &'a Settings,
    pub target: &'a wgpu::Texture,
    pub targets: &'a Targets,
    pub shadowing: &'a mut Shadowing,
    pub reporter: &'a mut Reporter,
}

/// The stages that outlive a change of target or of shadow method.
pub struct Stages {
    pub mirror: Mirror,
    pub view: View,
    pub lighting: Lighting,
    camera: CameraGroup,
    list: DrawList,
    occlusion: Occlusion,
    pipelines: Pipelines,
    meter: Meter,
    overlay: Overlay,
}

impl Stages {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            mirror: Mirror::new(device, queue),
            view: View::new(device, queue),
            lighting: Lighting::new(device, queue),
            camera: CameraGroup::new(device, queue),
            list: DrawList::new(device),
            occlusion: Occlusion::new(device),
            pipelines: Pipelines::new(device),
            meter: Meter::new(device),
            overlay: Overlay::new(device),
        }
    }

    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        mut frame: Frame<'_>,
    ) -> Result<(), RenderError> {
        let Frame { viewpoint, settings, target, targets, .. } = frame;
        let recorded = &mut Recorded::default();
        frame.reporter.mark(encoder, recorded, "start");
        self.lighting.set(settings.ambient, settings.rim)?;
        self.mirror.follow(
            encoder,
            frame.scene,
            matches!(frame.shadowing.method, Method::Paged(_)),
        )?;

        let aspect = target.width() as f32 / target.height() as f32;
        let frustum = Frustum::new(viewpoint.clip_from_relative(aspect), viewpoint.position);
        let instances = &self.mirror.surfaces.instances;
        self.list.clear();
        let draws = self.list.for_camera(instances, &frustum, viewpoint.position);
        self.list.upload(encoder);
        let camera = &self.camera.bind(
            viewpoint,
            aspect,
            settings,
            [instances.buffer(), &self.meter.readings],
        );
        let pass =
            Pass::Depth { samples: settings.msaa, section: settings.section_plane.is_some() };
        self.prepare(pass, None, &draws.depth)?;
        self.draw(&mut targets.depth_pass(encoder), pass, camera, &draws.depth);
        frame.reporter.mark(encoder, recorded, "depth");

        let input = ViewInput {
            clip_from_view: viewpoint.camera.clip_from_view(aspect).to_cols_array_2d(),
            world_from_view: Mat4::from_rotation_translation(
                viewpoint.rotation,
                viewpoint.position,
            )
            .to_cols_array_2d(),
            depth: &targets.depth,
            depth_order: DepthOrder::Reversed,
            normals: Some(&targets.normals),
            blended: &draws.blended_bounds,
        };
        self.view.record(encoder, &mut self.mirror.lamps.lights, &input)?;
        frame.reporter.mark(encoder, recorded, "light culling");
        self.record_shadows(encoder, &mut frame, recorded, camera)?;
        let (instances, buffers) =
            (&self.mirror.surfaces.instances, [&self.camera.uniform, self.list.buffer()]);
        let shaded =
            self.occlusion.record(encoder, draws.shaded, instances, &self.view, buffers)?;
        self.record_shading(encoder, &mut frame, recorded, camera, &shaded)?;
        self.overlay.record(encoder, settings.view, targets.picture.as_ref(), target)?;
        frame.reporter.mark(encoder, recorded, "shading");

        recorded.lights = self.mirror.lamps.shining.clone();
        frame.reporter.record(encoder, std::mem::take(recorded), &self.meter.readings);
        Ok(())
    }

    fn record_shadows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &mut Frame<'_>,
        recorded: &mut Recorded,
        camera: &wgpu::BindGroup,
    ) -> Result<(), RenderError> {
        let start = Instant::now();
        match &mut frame.shadowing.method {
            Method::None => {}
            Method::Paged(paged) => {
                let casters = &mut self.mirror.surfaces.caster_meshes.casters;
                paged.record_in_steps(encoder, &self.view, casters, |encoder, step| {
                    frame.reporter.mark(encoder, recorded, step);
                })?;
            }
            Method::Cubes(cubes) => {
                self.record_cubes(encoder, cubes, camera)?;
                frame.reporter.mark(encoder, recorded, "shadow drawing");
                recorded.cubes = Some(cubes.statistics().clone());
            }
        }
        recorded.shadow_cpu_ms = start.elapsed().as_secs_f32() * 1e3;
        Ok(())
    }

    fn record_cubes(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        cubes: &mut CubeShadows,
        camera: &wgpu::BindGroup,
    ) -> Result<(), RenderError> {
        let instances = &self.mirror.surfaces.instances;
        let passes = cubes.prepare(&self.view, &self.mirror.lamps.lights, instances.bounds())?;
        let draws: Vec<_> = (passes.iter())
            .map(|cube| {
                self.list.select(
                    instances,
                    |placed| placed.casts,
                    |bounds| cube.may_see(bounds),
                    |_| false,
                )
            })
            .collect();
        self.list.upload(encoder);
        let kind = Pass::Cube { multiview_mask: cubes.multiview_mask() };
        self.prepare(kind, Some(cubes.caster_layout()), draws.iter().flatten())?;
        let mut draws = draws.iter();
        Ok(cubes.record(encoder, 1, |pass, _| {
            self.draw(pass, kind, camera, draws.next().map_or(&[], Vec::as_slice));
        })?)
    }

    fn record_shading(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &mut Frame<'_>,
        recorded: &mut Recorded,
        camera: &wgpu::BindGroup,
        draws: &[Draw],
    ) -> Result<(), RenderError> {
        let settings = frame.settings;
        let lights = frame.shadowing.bind_group(&self.view, &self.lighting)?;
        let unlit =
            self.mirror.lamps.nodes().next().is_none() && settings.ambient == Ambient::default();
        let forward = Forward {
            format: frame.targets.format,
            samples: settings.msaa,
            section: settings.section_plane.is_some(),
            shadows: frame.shadowing.method.kind(),
            view: settings.view,
            shading: settings.shading,
            tone_map: settings.tone_map,
            rim: settings.rim.is_some(),
            work_light: unlit && settings.view == Shown::Lit,
            light_features: self.view.frame()?.lights.features,
        };
        let (layout, linear) = (frame.shadowing.interface.layout(), is_linear(forward.format));
        recorded.metered = settings.exposure == Exposure::Automatic && !linear;
        if recorded.metered {
            self.meter.record(encoder, (forward.shadows, forward.light_features), layout, &lights);
        }
        self.prepare(Pass::Forward(forward), Some(layout), draws)?;
        let background =
            if forward.work_light && !linear { WORK_BACKGROUND } else { wgpu::Color::BLACK };
        let pass = &mut frame.targets.main_pass(encoder, frame.target, background);
        pass.set_bind_group(1, &lights, &[]);
        self.draw(pass, Pass::Forward(forward), camera, draws);
        Ok(())
    }

    fn prepare<'a>(
        &mut self,
        pass: Pass,
        group_1: Option<&wgpu::BindGroupLayout>,
        draws: impl IntoIterator<Item = &'a Draw>,
    ) -> Result<(), RenderError> {
        let layouts =
            [Some(&self.camera.layout), group_1, Some(&self.mirror.surfaces.materials.layout)];
        self.pipelines.prepare(pass, layouts, draws)
    }

    fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        kind: Pass,
        camera: &wgpu::BindGroup,
        draws: &[Draw],
    ) {
        pass.set_bind_group(0, camera, &[]);
        self.list.record(
            pass,
            &self.mirror.surfaces,
            &self.occlusion,
            draws,
            &self.pipelines,
            kind,
        );
    }
}
