use eframe::egui::vec2;
use manylight_assets::rig::{Kind, Range};
use manylight_core::{Image, Shading};
use manylight_scene::Surfaces;

use super::*;

const CTRL: Modifiers = Modifiers::COMMAND;

#[test]
fn place_drag_edit_many_undo_save_and_reopen() {
    let (folder, path) = level::plain();
    let mut session = Session::open(&path);
    let untouched = session.rig();
    session.place(Key::Num1, &[[-2.0, 0.0, 1.0], [0.0, 0.0, 1.0], [2.0, 0.0, 1.0]]);
    assert_near(session.pose(0).position, [-2.0, 0.3, 1.0]);
    let placed = session.rig();

    // An icon slides onto the crate, and that is one step.
    session.drag(session.on_screen([-2.0, 0.3, 1.0]), session.on_screen([0.0, 1.0, -2.0]));
    assert_near(session.pose(0).position, [0.0, 1.3, -2.0]);
    session.chord(CTRL, Key::Z);
    assert_eq!(session.rig(), placed);

    session.drag(session.on_screen([-1.0, 0.0, 3.0]), session.on_screen([3.0, 0.0, -1.0]));
    assert_eq!(session.editor().document.selection.len(), 2);
    session.0.get_by_role_and_label(Role::SpinButton, "Brightness").click();
    session.settle();
    session.enter("800");
    session.choose("+1");
    let lumens =
        |lamp: usize| 4.0 * std::f32::consts::PI * session.rig().lights[lamp].intensity.unwrap();
    assert_eq!([lumens(1).round(), lumens(2).round()], [1600.0; 2]);
    assert_eq!(session.rig().lights[0], placed.lights[0]);

    session.chord(CTRL, Key::S);
    session.press(Key::Enter);
    let saved = session.rig();
    assert!(!session.editor().document.is_unsaved());
    (0..5).for_each(|_| session.chord(CTRL, Key::Z));
    assert_eq!(session.rig(), untouched);

    let mut reopened = Session::open(&folder.path().join("level.rig.toml")).rig();
    assert_near(reopened.editor.camera.take().unwrap().position, [0.0, 7.0, 9.0]);
    assert_eq!(reopened, saved);
}

#[test]
fn gizmos_handles_and_aiming_shape_a_spot() {
    let (_folder, path) = level::plain();
    let mut session = Session::open(&path);
    session.place(Key::Num2, &[[0.1, 0.0, 1.0]]);
    assert_near(session.pose(0).forward(), Vec3::Y);

    session.choose("Snap");
    let arrow = session.on_screen(session.pose(0).position) + vec2(60.0, 0.0);
    session.drag(
        arrow,
        arrow + (session.on_screen([1.45, 0.3, 1.0]) - session.on_screen([0.0, 0.3, 1.0])),
    );
    assert_near(session.pose(0).position, [1.5, 0.3, 1.0]);

    session.press(Key::T);
    session.click([0.0, 0.3, -1.5]);
    session.press(Key::Escape);
    assert_near(session.pose(0).forward(), Vec3::new(-1.5, 0.0, -2.5).normalize());

    let handles: Vec<_> = session.editor().handle_places();
    let (origin, range) = (session.on_screen(session.pose(0).position), handles[0]);
    session.drag(handles[1], handles[1].lerp(range, 0.5));
    assert!((5.0..35.0).contains(&session.rig().lights[0].outer));
    let reach = session.editor().stage().lamps()[0].light.range.unwrap();
    session.drag(range, origin.lerp(range, 0.5));
    assert!(matches!(session.rig().lights[0].range, Range::Metres(metres) if metres < 0.7 * reach));

    // From inside the lamp, looking right turns it right, and leaving restores the camera.
    let (before, middle) = (session.pose(0), session.editor().viewport.rect.center());
    session.press(Key::V);
    session.drag_with(
        PointerButton::Secondary,
        &[middle, middle + vec2(50.0, 0.0), middle + vec2(100.0, 0.0)],
    );
    session.press(Key::V);
    assert!(session.pose(0).forward().dot(before.rotation * Vec3::X) > 0.2);
    assert_near(session.pose(0).position, before.position);
    assert_near(session.editor().camera.viewpoint.position, [0.0, 7.0, 9.0]);
}

#[test]
fn many_lamps_come_from_arrays_fixtures_and_the_clipboard() {
    let (_folder, path) = level::plain();
    let mut session = Session::open(&path);
    session.place(Key::Num1, &[[-2.0, 0.0, 1.0]]);
    session.choose("Row, grid or ring…");
    session.choose("Grid");
    session.choose("Make 15 lamps");
    assert_near(session.pose(14).position, [6.0, 0.3, 5.0]);
    session.press(Key::Delete);

    session.choose("Lamps at fixtures…");
    session.choose("Add 2 lamps");
    assert_near(session.pose(1).position, [3.0, 2.0, -4.0]);
    session.choose("Lantern 1");
    session.press(Key::F2);
    session.enter("Porch");
    session.press(Key::Num2);
    assert_eq!(
        (&*session.rig().lights[0].name, session.rig().lights[0].kind),
        ("Porch", Kind::Spot)
    );

    session.0.event(Event::Copy);
    session.0.step();
    let copied =
        session.0.output().platform_output.commands.iter().find_map(|command| match command {
            eframe::egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
    session.0.hover_at(session.on_screen([1.0, 0.0, 2.0]));
    session.0.event(Event::Paste(copied.unwrap()));
    session.settle();
    assert_near(session.pose(2).position, [1.0, 0.3, 2.0]);
    assert_eq!(session.rig().lights[2].kind, Kind::Spot);
}

#[test]
fn a_prop_turns_by_its_ring_and_escape_takes_a_drag_back() {
    let (_folder, path) = level::plain();
    let mut session = Session::open(&path);
    session.choose("Add");
    session.choose("Box");
    session.click([0.0, 0.0, 1.0]);
    let center = Vec3::from(session.rig().props[0].position);
    assert_near(center, [0.0, 0.5, 1.0]);

    session.press(Key::E);
    session.choose("Snap");
    let radius = 66.0 * session.editor().lens().metres_per_point(center);
    let [right, left] = [1.0, -1.0]
        .map(|x| session.on_screen(center + Vec3::new(x, 0.0, 1.0).normalize() * radius));
    session.drag(left, right);
    let turned = session.rig();
    let [x, y, z] = turned.props[0].rotation;
    assert!(x == 0.0 && z == 0.0 && [90.0, 105.0, 120.0].contains(&y), "{x} {y} {z}");

    session.0.hover_at(left);
    session.0.drag_at(left);
    session.0.hover_at(right);
    session.settle();
    assert_ne!(session.rig(), turned);
    session.press(Key::Escape);
    session.0.drop_at(right);
    session.settle();
    assert_eq!(session.rig(), turned);
}

#[test]
fn the_table_searches_groups_solos_and_hides() {
    let folder = tempfile::tempdir().unwrap();
    let bulbs = ["Wall 10", "Desk", "Wall 9"].map(|name| level::bulb(name, [0.0, 2.0, 0.0]));
    let mut session = Session::open(&level::write(folder.path(), 1.0, &bulbs));
    let top = |session: &Session, name| session.0.get_by_label(name).rect().top();
    assert!(top(&session, "Wall 9") < top(&session, "Wall 10"));
    session.choose("Sort by name");
    assert!(top(&session, "Wall 10") < top(&session, "Desk"));

    session.choose("Search");
    session.enter("WALL");
    assert!(!session.shows("Desk"));
    session.chord(CTRL, Key::A);
    session.chord(CTRL, Key::G);
    let grouped = session.rig();
    assert_eq!(grouped.models[0].lights.keys().collect::<Vec<_>>(), ["Wall 10", "Wall 9"]);

    let shining = |session: &Session| -> Vec<bool> {
        session.editor().stage().lamps().iter().map(|staged| staged.shines).collect()
    };
    session.press(Key::Slash);
    assert_eq!((shining(&session), session.rig()), (vec![true, false, true], grouped));
    session.press(Key::Slash);
    session.choose("Hide in the editor");
    assert_eq!(shining(&session), [true, true, false]);
}

#[test]
fn materials_orbits_and_added_models_are_set_from_the_inspector() {
    let (folder, path) = level::plain();
    let white = Image::from_fn(2, 2, |_, _| [255; 4]);
    manylight_render::save_png(&white, &folder.path().join("baked.png")).unwrap();
    let mut session = Session::open(&path);
    session.click([2.0, 0.0, 2.0]);
    session.pick("Shading", "Half Lambert");
    session.choose("Choose…");
    session.enter("baked.png");
    session.wait_until(|editor| !editor.is_busy());
    let stage = session.editor().stage();
    let stone = stage.scene.get::<Surfaces>(stage.scene.find("Crate").unwrap()).unwrap().0[0]
        .material
        .clone();
    assert_eq!(stone.shading, Some(Shading::HalfLambert));
    assert_eq!(*stone.light_map.as_ref().unwrap().image, white);

    session.place(Key::Num1, &[[2.0, 0.0, 0.0]]);
    ["Light", "Reach", "Motion", "Pick a centre"].into_iter().for_each(|name| session.choose(name));
    session.click([0.0; 3]);
    session.press(Key::Space);
    let circling = session.pose(0).position;
    assert!((circling.with_y(0.0).length() - 2.0).abs() < 0.02 && circling.z < -0.1, "{circling}");

    session.choose("Add");
    session.choose("Model…");
    session.enter("level.gltf");
    assert_eq!(session.editor().stage().scene.triangle_count(), 96);
}
