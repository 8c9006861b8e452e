//! Colours, type and spacing. The greys are neutral and dark, so that the picture is judged alone.

use eframe::egui::{
    self, Color32, ColorImage, FontData, FontFamily, FontId, FontTweak, Frame, Margin, Rgba,
    Stroke, TextStyle, Theme, Visuals,
    epaint::text::{
        FontInsert, FontPriority, GlyphBitmap, GlyphRasterizer, GlyphRasterizerRequest,
        InsertFontFamily, RasterizedGlyph,
    },
    vec2,
};
use lucide_icons::Icon;
use manylight_assets::rig::Kind;

pub const ACCENT: Color32 = Color32::from_rgb(255, 184, 77);
pub const WARNING: Color32 = Color32::from_rgb(255, 128, 104);
pub const TEXT: Color32 = Color32::from_gray(222);
pub const DIM: Color32 = Color32::from_gray(150);
pub const BACKDROP: Color32 = Color32::from_gray(16);
/// Behind text and icons that lie over the picture.
pub const SHADE: Color32 = Color32::from_black_alpha(190);
/// X, Y and Z.
pub const AXES: [Color32; 3] = [
    Color32::from_rgb(240, 84, 96),
    Color32::from_rgb(132, 208, 70),
    Color32::from_rgb(74, 150, 250),
];

const PANEL: Color32 = Color32::from_gray(33);

pub fn install(context: &egui::Context) {
    let family =
        InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest };
    let lowered = FontTweak { y_offset_factor: 0.1, ..Default::default() };
    let icons = FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).tweak(lowered);
    context.add_font(FontInsert::new("lucide", icons, vec![family]));
    context.add_glyph_rasterizer(GlyphRasterizer::new("clipboard", clipboard_glyph));
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        for (text, size) in [(TextStyle::Small, 11.0), (TextStyle::Heading, 17.0)] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(5.0, 5.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size.y = 21.0;
        style.spacing.scroll.bar_width = 6.0;
        style.spacing.combo_height = 420.0;
        style.spacing.window_margin = Margin::same(10);
        style.interaction.selectable_labels = false;
        style.visuals = visuals();
    });
}

/// Two sheets of paper, for the colour picker's copy button, whose glyph no bundled font has.
fn clipboard_glyph(request: &GlyphRasterizerRequest) -> Option<RasterizedGlyph> {
    const ROWS: [u8; 8] = [0x3f, 0x21, 0xfd, 0x85, 0x85, 0x87, 0x84, 0xfc];
    (request.cluster == "📋").then(|| {
        let cell = (request.font_size_px / 12.0).round().max(1.0) as usize;
        let side = 8 * cell;
        let is_ink = |at: usize| ROWS[at / side / cell] & (0x80 >> (at % side / cell)) != 0;
        let shade = |at| if is_ink(at) { Color32::WHITE } else { Color32::TRANSPARENT };
        let image = ColorImage::new([side; 2], (0..side * side).map(shade).collect());
        let bitmap = GlyphBitmap { image, offset_px: vec2(0.0, -(side as f32)), is_color: false };
        RasterizedGlyph { bitmap, advance_px: side as f32 }
    })
}

fn visuals() -> Visuals {
    let mut visuals = Visuals {
        panel_fill: PANEL,
        window_fill: Color32::from_gray(38),
        extreme_bg_color: Color32::from_gray(21),
        faint_bg_color: Color32::from_gray(37),
        weak_text_color: Some(DIM),
        warn_fg_color: WARNING,
        slider_trailing_fill: true,
        ..Visuals::dark()
    };
    // Blinking would keep an idle editor drawing frames.
    visuals.text_cursor.blink = false;
    visuals.selection.bg_fill = Color32::from_rgb(104, 74, 30);
    visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 224, 176));
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = TEXT;
    widgets.noninteractive.bg_stroke.color = Color32::from_gray(52);
    widgets.inactive.fg_stroke.color = TEXT;
    for (state, grey) in
        [(&mut widgets.inactive, 54), (&mut widgets.hovered, 70), (&mut widgets.active, 82)]
    {
        (state.bg_fill, state.weak_bg_fill) = (Color32::from_gray(grey), Color32::from_gray(grey));
        state.corner_radius = 4.into();
    }
    visuals
}

/// The menu and the status line.
pub fn bar() -> Frame {
    Frame::new().fill(Color32::from_gray(24)).inner_margin(Margin::symmetric(8, 2))
}

pub fn toolbar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(8, 5))
}

pub fn kind_icon(kind: Kind) -> Icon {
    match kind {
        Kind::Point => Icon::Lightbulb,
        Kind::Spot => Icon::Spotlight,
        Kind::Sun => Icon::Sun,
    }
}

/// A lamp's hue at full brightness, pale enough to read on a dark ground.
pub fn lamp_tint(color: [f32; 3]) -> Color32 {
    let brightest = color.into_iter().fold(1e-9, f32::max);
    let [red, green, blue] = color.map(|channel| 0.1 + 0.9 * channel / brightest);
    Rgba::from_rgb(red, green, blue).into()
}
