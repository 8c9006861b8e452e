//! The editor's use of the renderer: the picture in the viewport, metering and screenshots.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use eframe::{egui::TextureId, egui_wgpu::RenderState};
use glam::Quat;
use manylight_assets::Stage;
use manylight_core::{Ambient, Exposure, Image, Light, Settings, View, Viewpoint};
use manylight_render::{FrameStatistics, RenderError, Renderer};
use manylight_scene::{Entity, Scene, Transform};

/// The frames that the plot of GPU time keeps.
pub(crate) const HISTORY: usize = 120;

/// What egui expects of a texture.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The height in pixels of the image that is metered.
const METERING_HEIGHT: u32 = 180;

/// Everything that decides the picture, so that an unchanged one is not drawn again.
#[derive(Clone, PartialEq)]
pub(crate) struct Shot {
    pub revision: u64,
    pub pose: (Option<String>, f32),
    pub viewpoint: Viewpoint,
    /// The whole picture's, or those of the two sides of a wipe.
    pub sides: Vec<Settings>,
    /// In pixels.
    pub size: [u32; 2],
    /// The lux of a headlamp that is no part of the rig; zero for none.
    pub work_lux: f32,
}

/// A texture that the renderer fills and egui shows.
#[derive(Clone)]
struct Target {
    texture: wgpu::Texture,
    id: TextureId,
}

/// What a target shows.
#[derive(Clone, Copy)]
enum Slot {
    Left,
    Right,
    Atlas,
    DepthCube,
}

pub(crate) struct Picture {
    pub gpu: RenderState,
    /// Whether a changing picture is drawn at half size, and in full once it rests.
    pub drafts: bool,
    /// Milliseconds by stage, oldest frame first.
    pub gpu_times: VecDeque<Vec<(&'static str, f32)>>,
    /// Those of the latest frame that has finished.
    pub statistics: Option<FrameStatistics>,
    pub time_in_renderer: Duration,
    /// Why the last picture could not be drawn.
    pub failure: Option<String>,
    renderer: Option<Renderer>,
    targets: [Option<Target>; 4],
    shown: Option<Shot>,
    progress: Progress,
    work_light: Option<Entity>,
}

/// What is left to do for the shot on show.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Drafted,
    AwaitingStatistics,
    Done,
}

impl Picture {
    pub fn new(gpu: &RenderState) -> Self {
        Self {
            gpu: gpu.clone(),
            drafts: gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu,
            gpu_times: VecDeque::new(),
            statistics: None,
            time_in_renderer: Duration::ZERO,
            failure: None,
            renderer: None,
            targets: Default::default(),
            shown: None,
            progress: Progress::Done,
            work_light: None,
        }
    }

    /// Takes the renderer that holds a newly opened scene.
    pub fn adopt(&mut self, renderer: Renderer) {
        self.work_light = None;
        self.replace_renderer(renderer);
    }

    /// Takes a renderer that holds the present scene's reloaded models.
    pub fn replace_renderer(&mut self, renderer: Renderer) {
        (self.renderer, self.shown) = (Some(renderer), None);
        self.gpu_times.clear();
        self.statistics = None;
    }

    /// The textures of the last shot's sides.
    pub fn sides(&self) -> impl Iterator<Item = TextureId> {
        let count = self.shown.as_ref().map_or(0, |shot| shot.sides.len());
        self.targets[..count].iter().flatten().map(|target| target.id)
    }

    /// Draws the shot unless it is on show. Returns whether it wants to be called again soon.
    /// While the user is still `handling` something, a draft stays a draft.
    pub fn show(&mut self, scene: &mut Scene, shot: Shot, handling: bool) -> bool {
        let (start, changed) = (Instant::now(), self.shown.as_ref() != Some(&shot));
        self.progress = match self.progress {
            _ if changed && self.drafts => self.draw(scene, shot, 2),
            _ if changed => self.draw(scene, shot, 1),
            _ if handling => return false,
            Progress::Drafted => self.draw(scene, shot, 1),
            Progress::AwaitingStatistics => {
                self.renderer.iter_mut().for_each(|renderer| _ = renderer.finish());
                Progress::Done
            }
            Progress::Done => return false,
        };
        self.time_in_renderer += start.elapsed();
        let seen = self.statistics.as_ref().map(|statistics| statistics.frame);
        let mut sides = self.shown.iter().flat_map(|shot| &shot.sides);
        let has_shadows = sides.any(|side| side.shadows.is_some());
        let latest = self.renderer.as_mut().and_then(|renderer| {
            renderer.recent_statistics().rfind(|frame| frame.shadow_method.is_some() == has_shadows)
        });
        if let Some(latest) = latest.filter(|latest| Some(latest.frame) != seen) {
            self.statistics = Some(latest.clone());
            self.gpu_times.push_back(latest.gpu_ms.clone());
            self.gpu_times.drain(..self.gpu_times.len().saturating_sub(HISTORY));
        }
        true
    }

    fn draw(&mut self, scene: &mut Scene, shot: Shot, shrink: u32) -> Progress {
        self.set_work_light(scene, shot.work_lux, shot.viewpoint.rotation);
        let size = shot.size.map(|side| side.div_ceil(shrink));
        self.failure = None;
        let mut sides: Vec<_> = [Slot::Left, Slot::Right].into_iter().zip(&shot.sides).collect();
        // The atlas can be shown only after a frame with shadows.
        sides.sort_by_key(|(_, settings)| settings.shadows.is_some());
        for (slot, settings) in sides {
            let texture = self.target(slot, size).texture.clone();
            let settings = with_work_fill(settings, shot.work_lux);
            if let Some(renderer) = &mut self.renderer
                && let Err(error) = renderer.render(scene, &shot.viewpoint, &settings, &texture)
            {
                self.failure = Some(error.to_string());
            }
        }
        self.shown = Some(shot);
        if shrink > 1 { Progress::Drafted } else { Progress::AwaitingStatistics }
    }

    /// The shadow atlas as of the last shot, if it has one.
    pub fn atlas(&mut self, size: [u32; 2]) -> Option<TextureId> {
        let Target { texture, id } = self.target(Slot::Atlas, size).clone();
        self.renderer.as_mut()?.draw_atlas(&texture).ok().map(|()| id)
    }

    /// One light's six faces as of the last shot, if it has any.
    pub fn depth_cube(&mut self, light: Entity, size: [u32; 2]) -> Option<TextureId> {
        let Target { texture, id } = self.target(Slot::DepthCube, size).clone();
        self.renderer.as_mut()?.draw_depth_cube(light, &texture).ok().map(|()| id)
    }

    /// The [`metered`] exposure of a view, without the work light.
    pub fn meter(
        &mut self,
        stage: &mut Stage,
        viewpoint: &Viewpoint,
        aspect: f32,
    ) -> Result<Option<f32>, RenderError> {
        self.set_work_light(&mut stage.scene, 0.0, Quat::IDENTITY);
        self.shown = None;
        let Some(renderer) = &mut self.renderer else { return Ok(None) };
        start_metering(renderer, stage, viewpoint, aspect)?;
        metered(renderer, stage)
    }

    /// The last shot at full size, with any wipe at `divider`, from 0 to 1.
    pub fn capture(&mut self, scene: &mut Scene, divider: f32) -> Result<Image, String> {
        let (renderer, shot) =
            self.renderer.as_mut().zip(self.shown.as_ref()).ok_or("there is no picture yet")?;
        let sides = shot.sides.iter().map(|settings| {
            let settings = with_work_fill(settings, shot.work_lux);
            renderer.capture(scene, &shot.viewpoint, &settings, shot.size)
        });
        let sides = sides.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
        // Drawing the shot again brings back its atlas.
        self.progress = Progress::Drafted;
        let [width, height] = shot.size;
        let side_at = |x| if (x as f32) < divider * width as f32 { 0 } else { sides.len() - 1 };
        Ok(Image::from_fn(width, height, |x, y| sides[side_at(x)].pixel(x, y)))
    }

    pub fn wait_for_gpu(&self) {
        // A lost device has nothing left to wait for.
        _ = self.gpu.device.poll(wgpu::PollType::wait_indefinitely());
    }

    fn set_work_light(&mut self, scene: &mut Scene, lux: f32, camera: Quat) {
        if lux > 0.0 {
            let spawn = || scene.spawn("work light", Transform::default(), None);
            let node = *self.work_light.get_or_insert_with(spawn);
            // From over the shoulder, because light along the line of sight hides all form.
            let rotation = camera * Quat::from_rotation_y(-0.4) * Quat::from_rotation_x(-0.4);
            scene.insert(node, Transform { rotation, ..Transform::default() });
            scene.insert(node, Light { casts_shadows: false, ..Light::sun(lux) });
        } else if let Some(node) = self.work_light.take() {
            scene.despawn(node);
        }
        scene.update();
    }

    fn target(&mut self, slot: Slot, size: [u32; 2]) -> &Target {
        let (gpu, target) = (&self.gpu, &mut self.targets[slot as usize]);
        let resized = |old: &mut Target| [old.texture.width(), old.texture.height()] != size;
        if let Some(old) = target.take_if(resized) {
            gpu.renderer.write().free_texture(&old.id);
        }
        target.get_or_insert_with(|| Target::new(gpu, size))
    }
}

impl Target {
    fn new(gpu: &RenderState, [width, height]: [u32; 2]) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("editor picture"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let (view, smooth) = (texture.create_view(&Default::default()), wgpu::FilterMode::Linear);
        let id = gpu.renderer.write().register_native_texture(&gpu.device, &view, smooth);
        Self { texture, id }
    }
}

/// Adds the work light's fill, which shows the faces that its beam misses.
fn with_work_fill(settings: &Settings, lux: f32) -> Settings {
    let Ambient { sky, ground } = settings.ambient;
    let ambient = Ambient {
        sky: sky.map(|own| own + 0.45 * lux),
        ground: ground.map(|own| own + 0.25 * lux),
    };
    Settings { ambient, ..settings.clone() }
}

/// Whether anything but a work light would show the scene.
pub(crate) fn is_lit(stage: &Stage) -> bool {
    let shines = stage.lamps().iter().any(|staged| staged.shines && staged.light.intensity > 0.0);
    shines || stage.settings.ambient != Ambient::default()
}

/// A renderer that holds a stage, and a frame for [`metered`]. Any thread may call this.
pub(crate) fn upload(
    gpu: &RenderState,
    stage: &mut Stage,
    viewpoint: &Viewpoint,
    aspect: f32,
) -> Result<Renderer, RenderError> {
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    start_metering(&mut renderer, stage, viewpoint, aspect)?;
    Ok(renderer)
}

/// Records a small frame for [`metered`] to read, and submits nothing.
fn start_metering(
    renderer: &mut Renderer,
    stage: &mut Stage,
    viewpoint: &Viewpoint,
    aspect: f32,
) -> Result<(), RenderError> {
    let settings =
        Settings { exposure: Exposure::Automatic, view: View::Lit, ..stage.settings.clone() };
    let width = (METERING_HEIGHT as f32 * aspect.clamp(0.2, 5.0)) as u32;
    let target = renderer.create_target([width, METERING_HEIGHT], FORMAT)?;
    renderer.render_later(&mut stage.scene, viewpoint, &settings, &target)
}

/// The EV100 that suits that frame, to a tenth of a stop; `None` if no light of the stage's own
/// reaches it.
pub(crate) fn metered(renderer: &mut Renderer, stage: &Stage) -> Result<Option<f32>, RenderError> {
    renderer.finish()?;
    let ev100 = renderer.statistics().and_then(|statistics| statistics.metered_ev100);
    Ok(ev100.filter(|_| is_lit(stage)).map(|ev100| (ev100 * 10.0).round() / 10.0))
}
