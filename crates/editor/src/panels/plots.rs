//! Curves: a falloff, a cone, a lamp profile, and the GPU's time.

use std::collections::VecDeque;

use eframe::egui::{Align2, Color32, FontId, Sense, Shape, Stroke, Ui, Vec2, vec2};
use egui_plot::{AxisHints, Bar, BarChart, Line, Plot};
use manylight_core::{Cone, Falloff, LampProfile, Light};

use super::widgets::significant;
use crate::{picture::HISTORY, theme};

const SAMPLES: usize = 180;

/// One for each stage of a frame, in order.
pub(super) const STAGE_COLORS: [Color32; 8] = [
    Color32::from_rgb(86, 180, 233),
    Color32::from_rgb(0, 158, 115),
    Color32::from_rgb(230, 159, 0),
    Color32::from_rgb(204, 121, 167),
    Color32::from_rgb(240, 228, 66),
    Color32::from_rgb(213, 94, 0),
    Color32::from_rgb(0, 114, 178),
    Color32::from_gray(170),
];

fn small(axis: AxisHints) -> AxisHints {
    axis.tick_label_font(FontId::proportional(9.5))
}

/// A plot that leaves scrolling and dragging to the panel around it.
fn still<'a>(name: &str, height: f32) -> Plot<'a> {
    let plot = Plot::new(name).height(height).include_y(0.0).allow_boxed_zoom(false);
    let plot = plot.custom_y_axes(vec![small(AxisHints::new_y()).label_spacing(6.0..=8.0)]);
    plot.allow_zoom(false).allow_drag(false).allow_scroll(false).allow_axis_zoom_drag(false)
}

fn curve(
    ui: &mut Ui,
    name: &str,
    [from, to]: [f32; 2],
    unit: &'static str,
    value: impl Fn(f32) -> f32,
) {
    let places = (0..=SAMPLES).map(|sample| from + (to - from) * sample as f32 / SAMPLES as f32);
    let points: Vec<[f64; 2]> = places.map(|x| [x.into(), value(x).into()]).collect();
    let marks =
        small(AxisHints::new_x()).formatter(move |mark, _| format!("{}{unit}", mark.value as f32));
    let plot =
        still(name, 100.0).include_x(0.0).custom_x_axes(vec![marks.label_spacing(22.0..=28.0)]);
    plot.show(ui, |plot| plot.line(Line::new(name, points).color(theme::ACCENT).fill(0.0f32)));
}

/// The lux along the lamp's brightest direction.
pub(super) fn falloff(ui: &mut Ui, light: &Light) {
    let end = light.range.unwrap_or(10.0);
    // Physical falloff has no peak, which would flatten all the rest of the curve.
    let start = if light.falloff == Falloff::Physical { 0.1 * end } else { 0.0 };
    curve(ui, "lux", [start, 1.05 * end], " m", |metres| {
        light.intensity * light.attenuation(metres)
    });
}

pub(super) fn cone(ui: &mut Ui, cone: Cone) {
    let edge = 1.15 * cone.outer.to_degrees();
    curve(ui, "share", [-edge, edge], "°", |degrees| cone.share(degrees.abs().to_radians()));
}

/// Candela in two upright planes, with the lamp's axis pointing down, as catalogues draw it.
pub(super) fn polar(ui: &mut Ui, profile: &LampProfile) {
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), 170.0), Sense::hover());
    let (rect, radius, grid) = (response.rect, 78.0, Stroke::new(1.0, Color32::from_gray(52)));
    let toward = |degrees: f32| Vec2::angled((90.0 - degrees).to_radians()) * radius;
    painter.rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
    for ring in 1..=4 {
        painter.circle_stroke(rect.center(), radius * ring as f32 / 4.0, grid);
    }
    for spoke in (0..6).map(|spoke| toward(30.0 * spoke as f32)) {
        painter.line_segment([rect.center() - spoke, rect.center() + spoke], grid);
    }
    let (peak, font) = (profile.peak_candela().max(f32::MIN_POSITIVE), FontId::proportional(11.0));
    for (plane, color, corner) in
        [(90.0, theme::AXES[2], Align2::RIGHT_BOTTOM), (0.0, theme::ACCENT, Align2::LEFT_BOTTOM)]
    {
        let point = |degrees: f32| {
            let candela =
                profile.candela(degrees.abs(), if degrees < 0.0 { plane + 180.0 } else { plane });
            rect.center() + toward(degrees) * candela / peak
        };
        painter.add(Shape::line(
            (-180..=180).map(|degrees| point(degrees as f32)).collect(),
            (1.5, color),
        ));
        let caption = format!("C{plane}-{}", plane + 180.0);
        painter.text(corner.pos_in_rect(&rect.shrink(5.0)), corner, caption, font.clone(), color);
    }
    let caption = format!("{} cd", significant(peak, 4));
    painter.text(rect.shrink(5.0).left_top(), Align2::LEFT_TOP, caption, font, theme::DIM);
}

/// A bar for each recent frame, stacked by stage.
pub(super) fn gpu_times(ui: &mut Ui, frames: &VecDeque<Vec<(&'static str, f32)>>) {
    let mut bars = Vec::new();
    for (frame, stages) in frames.iter().enumerate() {
        let mut below = 0.0;
        for ((name, milliseconds), color) in stages.iter().zip(STAGE_COLORS.iter().cycle()) {
            let place = (HISTORY - frames.len() + frame) as f64;
            let bar = Bar::new(place, (*milliseconds).into()).base_offset(below).width(1.0);
            bars.push(bar.name(name).fill(*color).stroke(Stroke::NONE));
            below += f64::from(*milliseconds);
        }
    }
    let plot = still("GPU time", 110.0).include_x(0.0).include_x(HISTORY as f64);
    let plot = plot.show_axes([false, true]).show_grid([false, true]);
    plot.show(ui, |plot| plot.bar_chart(BarChart::new("ms", bars)));
}
