//! The lamps' icons in the picture.

use eframe::egui::{
    Align2, Color32, ColorImage, Context, FontId, Mesh, Painter, Pos2, Rect, Shape, TextureHandle,
    Vec2, pos2, vec2,
};
use glam::Vec3;
use manylight_assets::{rig::Kind, stage::StagedLamp};
use manylight_scene::Placement;

use super::{Lens, hud::paint_tag, tools::Target};
use crate::{Editor, document::Item, theme};

/// In points.
pub(super) const ICON_RADIUS: f32 = 10.0;

/// Among more lamps than this, distant ones shrink to dots, or they would bury the picture.
const CROWD: usize = 24;

pub(super) struct LampIcon<'a> {
    pub staged: &'a StagedLamp,
    pub at: Pos2,
    position: Vec3,
}

impl Editor {
    /// The lamps that can be seen and clicked.
    pub(super) fn icons(&self) -> impl Iterator<Item = LampIcon<'_>> {
        let (lens, stage) = (self.lens(), &self.document.stage);
        let shown = stage.lamps().iter().filter(|staged| {
            (self.viewport.icons && !staged.lamp.hidden || self.document.is_selected(&staged.key))
                && self.camera.lamp() != Some(&staged.key)
        });
        shown.filter_map(move |staged| {
            let position = stage.scene.get::<Placement>(staged.node)?.position();
            let at = lens.project(position).filter(|at| lens.rect.contains(*at))?;
            Some(LampIcon { staged, at, position })
        })
    }

    pub(super) fn paint_icons(&mut self, painter: &Painter, lens: &Lens, target: Option<&Target>) {
        let texture = self.viewport.disc.get_or_insert_with(|| disc_texture(painter.ctx())).id();
        // A thousand circles take milliseconds to tessellate, and a thousand quads do not.
        let (mut discs, mut above) = (Mesh::with_texture(texture), Vec::new());
        let mut disc = |at: Pos2, radius: f32, color| {
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            discs.add_rect_with_uv(
                Rect::from_center_size(at, Vec2::splat(2.0 * radius)),
                whole,
                color,
            );
        };
        let glyphs = [Kind::Point, Kind::Spot, Kind::Sun].map(|kind| {
            let glyph = theme::kind_icon(kind).unicode().into();
            painter.layout_no_wrap(glyph, FontId::proportional(12.0), Color32::PLACEHOLDER)
        });
        let crowded = self.document.stage.lamps().len() > CROWD;
        let (far, mut hovered) = (0.02 * self.document.yardstick(), None);
        for LampIcon { staged, at, position } in self.icons() {
            let (selected, kind) = (self.document.is_selected(&staged.key), staged.lamp.kind);
            let tint =
                if staged.shines { theme::lamp_tint(staged.light.color) } else { Color32::GRAY };
            if matches!(target, Some(Target::Icon(Item::Lamp(key))) if *key == staged.key) {
                hovered = Some((at, &staged.lamp.name));
            }
            let is_dot = crowded && kind != Kind::Sun && lens.metres_per_point(position) > far;
            // A visible bulb is its own icon.
            if staged.lamp.bulb > 0.0 && staged.shines && !is_dot {
                let color = if selected { theme::ACCENT } else { theme::DIM };
                above.push(Shape::circle_stroke(at, ICON_RADIUS + 1.0, (1.5, color)));
                continue;
            }
            let radius = if is_dot { 4.0 } else { ICON_RADIUS };
            if selected {
                disc(at, radius + 2.0, theme::ACCENT);
            }
            disc(at, radius, if selected { theme::BACKDROP } else { theme::SHADE });
            if is_dot {
                disc(at, 2.3, tint);
            } else {
                let glyph = &glyphs[kind as usize];
                above.push(Shape::galley(
                    at - glyph.mesh_bounds.center().to_vec2(),
                    glyph.clone(),
                    tint,
                ));
            }
        }
        painter.add(discs);
        painter.extend(above);
        if let Some((at, name)) = hovered {
            paint_tag(painter, at - vec2(0.0, 16.0), Align2::CENTER_BOTTOM, name);
        }
    }
}

/// A white disc, with an edge soft enough to shrink well.
fn disc_texture(context: &Context) -> TextureHandle {
    const SIDE: usize = 32;
    let radius = SIDE as f32 / 2.0;
    let pixel = |index: usize| {
        let offset = vec2((index % SIDE) as f32, (index / SIDE) as f32) - Vec2::splat(radius - 0.5);
        Color32::from_white_alpha((128.0 * (radius - offset.length())) as u8)
    };
    let image = ColorImage::new([SIDE; 2], (0..SIDE * SIDE).map(pixel).collect());
    context.load_texture("disc", image, Default::default())
}
