//! Menus and panels, each followed through to the rig or the scene.

use eframe::egui::vec2;
use manylight_assets::rig::Preset;
use manylight_core::{Light, Shading, ToneMap, View};

use super::*;

#[test]
fn shift_click_duplicate_and_ring_make_and_select_lamps() {
    let (_folder, path) = level::plain();
    let mut session = Session::open(&path);
    session.place(Key::Num1, &[[-2.0, 0.0, 1.0], [2.0, 0.0, 1.0]]);
    session.click_holding(Modifiers::SHIFT, [-2.0, 0.3, 1.0]);
    session.chord(Modifiers::COMMAND, Key::D);
    assert_eq!(session.rig().lights.len(), 4);
    session.click_holding(Modifiers::SHIFT, [2.0, 0.3, 1.0]);
    assert_eq!(session.editor().document.selection.len(), 1);

    session.choose("Row, grid or ring…");
    session.choose("Ring");
    session.choose("Make 5 lamps");
    let (middle, radius) = (Vec3::new(-2.0, 0.3, 1.0), 2.0);
    let ring: Vec<_> = session.editor().document.selected_positions().collect();
    assert!(ring.len() == 5 && ring.iter().all(|at| (at.distance(middle) - radius).abs() < 0.01));
    assert_near(ring.iter().sum::<Vec3>() / 5.0, middle);
}

#[test]
fn a_candle_flickers_and_a_saved_view_is_returned_to() {
    let (_folder, path) = level::plain();
    let mut session = Session::open(&path);
    session.place(Key::Num1, &[[2.0, 0.0, 1.0]]);
    session.choose("Choose a bulb…");
    session.choose("Candle");
    let candela = |session: &Session| {
        let stage = session.editor().stage();
        stage.scene.get::<Light>(stage.lamps()[0].node).unwrap().intensity
    };
    let resting = candela(&session);
    assert!((resting - 1.0).abs() < 0.01 && session.rig().lights[0].kelvin == 1900.0);
    session.press(Key::Space);
    session.press(Key::Space);
    assert!(candela(&session) != resting && (candela(&session) - resting).abs() < 0.26);
    ["Light", "Reach", "Motion"].into_iter().for_each(|section| session.choose(section));
    session.tick("Flicker");
    assert_eq!((session.rig().lights[0].flicker, candela(&session)), (None, resting));

    session.press(Key::F);
    let framed = session.editor().camera.viewpoint;
    session.choose("Scene");
    session.choose("Save this view");
    session.press(Key::Home);
    session.pick("Camera", "View 1");
    assert_near(session.editor().camera.viewpoint.position, framed.position);
    assert_near(session.editor().camera.viewpoint.forward(), framed.forward());
}

#[test]
fn the_look_the_wipe_and_the_export_preset_are_set_from_their_controls() {
    let folder = tempfile::tempdir().unwrap();
    let bulbs = [level::bulb("Behind", [0.0, 2.0, -4.0])];
    let mut session = Session::open(&level::write(folder.path(), 1.0, &bulbs));
    session.choose("Scene");
    session.pick("Shading", "Lambert");
    session.pick("Tone map", "AgX");
    session.tick("Ambient");
    session.tick("Rim light");
    let settings = &session.editor().stage().settings;
    assert_eq!((settings.shading, settings.tone_map), (Shading::Lambert, ToneMap::Agx));
    assert!(settings.ambient.sky[0] > 0.0 && settings.rim.is_some());

    session.pick("View", "Shadow");
    assert_eq!(session.editor().viewport.view, View::Shadow);
    session.pick("View", "Lit");
    session.press(Key::B);
    session.pick("Shading", "As on the left");
    session.pick("Shadows", "Off");
    let statistics = session.editor().picture.statistics.as_ref().unwrap();
    assert!(statistics.shadows.pages_used > 0, "the costs are those of the side without shadows");
    session.press(Key::F12);
    session.enter("wipe");
    let shot = manylight_assets::load_image(folder.path().join("wipe.png")).unwrap();
    let [shadowed, open] = [-0.6, 0.6].map(|x| {
        let at = session.on_screen([x, 0.0, -0.5]) - session.editor().viewport.rect.min;
        shot.pixel(at.x as u32, at.y as u32)[1]
    });
    assert!(shadowed.saturating_add(20) < open, "{shadowed} and {open}");
    assert!(session.0.state_mut().as_mut().unwrap().editor.picture.atlas([64, 64]).is_some());

    session.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    session.pick("For", "Godot");
    session.choose("Export");
    session.wait_until(|editor| !editor.is_busy());
    assert_eq!(session.rig().export.unwrap().preset, Preset::Godot);
}

#[test]
fn the_colour_picker_keeps_its_hue_through_grey() {
    let (_folder, path) = level::plain();
    let mut session = Session::open(&path);
    session.place(Key::Num1, &[[2.0, 0.0, 1.0]]);
    session.0.get_by_role(Role::ColorWell).click();
    session.settle();
    // The picker's hue bar and its square have no names.
    let popup = session
        .0
        .ctx
        .memory(|memory| {
            memory
                .area_rect(memory.areas().top_layer_id(eframe::egui::Order::Foreground).unwrap().id)
        })
        .unwrap();
    let blue = popup.lerp_inside(vec2(0.66, 1.0)) - vec2(0.0, 16.0);
    session.drag_with(PointerButton::Primary, &[blue]);
    session.drag(popup.center(), popup.left_center());
    let [red, _, blue] = session.rig().lights[0].color;
    assert!(red == blue && red < 0.9);
    session.drag_with(PointerButton::Primary, &[popup.lerp_inside(vec2(0.9, 0.3))]);
    let [red, _, blue] = session.rig().lights[0].color;
    assert!(blue > 4.0 * red, "{red} and {blue}");
}
