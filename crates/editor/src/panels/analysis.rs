//! The Analysis tab and the shadow windows: where light comes from, and what it costs.

use eframe::egui::{Button, Label, RichText, TextureId, Ui, Window, load::SizedTexture, vec2};
use glam::Vec3;
use manylight_core::{Ambient, luminance};

use super::{
    counted, plots,
    widgets::{fact, section, significant},
};
use crate::{
    Editor,
    commands::Command,
    document::{Document, Item},
    picking::{Hit, Picker},
    playback::Playback,
    probe::{self, Contribution, Fate},
    theme,
};

/// The probe lists this many lamps that arrive, and as many that are blocked.
const MOST_LISTED: usize = 60;

/// The last probe's answer, which costs a ray for each lamp.
#[derive(Default)]
pub(crate) struct ProbeCache {
    asked: Option<(u64, Option<String>, f32, Vec3)>,
    answer: Vec<Contribution>,
}

impl ProbeCache {
    pub fn explain(
        &mut self,
        document: &Document,
        playback: &Playback,
        picker: &mut Picker,
        at: &Hit,
    ) -> &[Contribution] {
        let asked = Some((
            document.revision(),
            playback.animation.clone(),
            document.stage.time(),
            at.point,
        ));
        if asked != self.asked {
            (self.asked, self.answer) = (asked, probe::contributions(&document.stage, picker, at));
        }
        &self.answer
    }
}

impl Editor {
    pub(super) fn show_analysis(&mut self, ui: &mut Ui) {
        section(ui, "Light at a point", true, |ui| match self.viewport.probe {
            Some(hit) => self.show_probe(ui, &hit),
            None => _ = self.text_button(ui, Command::Probe, "Click a point in the picture"),
        });
        section(ui, "GPU time", true, |ui| self.show_gpu_time(ui));
        section(ui, "Shadows", true, |ui| self.show_shadow_costs(ui));
    }

    fn show_probe(&mut self, ui: &mut Ui, hit: &Hit) {
        let stage = &self.document.stage;
        let found =
            self.panels.probe.explain(&self.document, &self.playback, &mut self.picker, hit);
        let arriving: Vec<_> = found.iter().filter(|one| one.fate == Fate::Arrives).collect();
        let blocked: Vec<_> =
            found.iter().filter(|one| matches!(one.fate, Fate::Blocked(_))).collect();
        let total = significant(arriving.iter().map(|one| one.lux).sum(), 3);
        ui.heading(format!("{total} lux from {}", counted(arriving.len(), "lamp")));
        ui.add(
            Label::new(RichText::new(format!("On {}", probe::describe(stage, hit))).weak())
                .truncate(),
        );
        let Ambient { sky, ground } = stage.settings.ambient;
        let ambient = Vec3::from(ground).lerp(sky.into(), 0.5 + 0.5 * hit.smooth_normal.y);
        if ambient != Vec3::ZERO {
            ui.weak(format!(
                "Ambient light adds {} lux",
                significant(luminance(ambient.into()), 3)
            ));
        }
        let listed = arriving.iter().take(MOST_LISTED).chain(blocked.iter().take(MOST_LISTED));
        let clicked = listed.filter(|one| show_contribution(ui, &self.document, one)).last();
        let clicked = clicked.map(|one| Item::Lamp(one.key.clone()));
        let count = |fate: Fate| found.iter().filter(|one| one.fate == fate).count();
        let unlisted = [arriving, blocked].map(|list| list.len().saturating_sub(MOST_LISTED));
        for (count, reason) in [
            (unlisted[0] + unlisted[1], "fainter than these"),
            (count(Fate::Behind), "behind the surface"),
            (count(Fate::OutsideBeam), "aimed elsewhere"),
            (count(Fate::OutOfRange), "out of range"),
        ] {
            if count > 0 {
                ui.weak(format!("{} {reason}", counted(count, "lamp")));
            }
        }
        if clicked.is_some() {
            self.document.select(clicked);
        }
    }

    fn show_gpu_time(&self, ui: &mut Ui) {
        let frames = &self.picture.gpu_times;
        let Some(latest) = frames.back().filter(|stages| !stages.is_empty()) else {
            ui.weak("This GPU reports no times.");
            return;
        };
        plots::gpu_times(ui, frames);
        ui.columns(2, |columns| {
            let colors = plots::STAGE_COLORS.iter().cycle();
            for (index, ((name, milliseconds), color)) in latest.iter().zip(colors).enumerate() {
                let text = format!("{} {milliseconds:.2} ms", name.replace('_', " "));
                columns[index % 2]
                    .add(Label::new(RichText::new(text).small().color(*color)).truncate());
            }
        });
    }

    fn show_shadow_costs(&mut self, ui: &mut Ui) {
        if let Some(statistics) = &self.picture.statistics {
            let atlas = &statistics.shadows;
            fact(ui, "Pages", format!("{} of {}", atlas.pages_used, atlas.page_capacity));
            fact(ui, "Memory", format!("{} MiB", atlas.memory_bytes >> 20));
            fact(ui, "Drawn", counted(atlas.texels_drawn as usize, "texel"));
            if let Some(staged) = self.document.active_lamp()
                && let Some(light) = statistics.lights.get(&staged.node)
            {
                let why = light.reason.map_or("kept".into(), |reason| format!("drawn: {reason}"));
                fact(
                    ui,
                    &staged.lamp.name,
                    format!("{}, {why}", counted(light.pages as usize, "page")),
                );
            }
        }
        ui.horizontal(|ui| {
            self.text_button(ui, Command::Atlas, "Atlas");
            self.text_button(ui, Command::DepthCube, "Depth cube");
        });
    }

    pub(super) fn show_shadow_windows(&mut self) {
        let (context, corner) = (&self.context, self.viewport.rect.left_top() + vec2(16.0, 44.0));
        let window = |command: Command| {
            let name = format!("{} {}", command.icon().unicode(), command.label());
            Window::new(name).collapsible(false).default_width(300.0).min_width(120.0)
        };
        window(Command::Atlas).open(&mut self.panels.atlas).default_pos(corner).show(
            context,
            |ui| {
                show_texture(ui, 1.0, |size| self.picture.atlas(size));
            },
        );
        let cube = window(Command::DepthCube).open(&mut self.panels.depth_cube);
        cube.default_pos(corner + vec2(330.0, 0.0)).show(context, |ui| {
            match self.document.active_lamp() {
                Some(staged) => {
                    show_texture(ui, 0.75, |size| self.picture.depth_cube(staged.node, size))
                }
                None => {
                    _ = ui.weak("Select a lamp to see the pages of its cube that this view needs.")
                }
            }
        });
    }
}

/// Returns whether it was clicked.
fn show_contribution(ui: &mut Ui, document: &Document, one: &Contribution) -> bool {
    let Some(staged) = document.stage.lamp(&one.key) else { return false };
    let mut lux = RichText::new(format!("{} lux", significant(one.lux, 3)));
    if one.fate != Fate::Arrives {
        lux = lux.weak().strikethrough();
    }
    let button = Button::selectable(document.is_selected(&one.key), &staged.lamp.name);
    let response =
        ui.add(button.right_text(lux).truncate().min_size(vec2(ui.available_width(), 0.0)));
    if let Fate::Blocked(by) = &one.fate {
        ui.add_space(-7.0);
        let cause = RichText::new(format!("    Blocked by {by}")).small().color(theme::WARNING);
        ui.add(Label::new(cause).truncate());
    }
    response.clicked()
}

/// Fills the width with a picture that is `height` times as high, drawn at the screen's resolution.
fn show_texture(ui: &mut Ui, height: f32, draw: impl FnOnce([u32; 2]) -> Option<TextureId>) {
    let size = vec2(1.0, height) * ui.available_width().clamp(16.0, 1000.0);
    let pixels = size * ui.pixels_per_point();
    match draw([pixels.x as u32, pixels.y as u32]) {
        Some(texture) => _ = ui.image(SizedTexture::new(texture, size)),
        None => _ = ui.weak("There are no shadow pages to show. They need the paged method, and a lamp that shines."),
    }
}
