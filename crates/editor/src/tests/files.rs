use std::fs;

use eframe::egui::{ViewportCommand, ViewportEvent, ViewportId};
use manylight_core::Light;

use super::*;

#[test]
fn a_changed_model_reloads_and_a_half_written_one_waits() {
    let (folder, path) = level::plain();
    let mut session = Session::open(&path);
    session.place(Key::Num1, &[[1.0, 0.0, 1.0]]);
    fs::write(&path, "{ \"asset\":").unwrap();
    session.wait_until(|editor| editor.status.is_warning());
    assert_eq!(session.editor().stage().scene.triangle_count(), 48);

    level::write(folder.path(), 1.0, &[level::bulb("New", [0.0, 2.0, 0.0])]);
    session.wait_until(|editor| editor.stage().lamps().len() == 2);
    assert_eq!(session.editor().document.active_lamp().unwrap().lamp.name, "Point 1");
    session.chord(Modifiers::COMMAND, Key::Z);
    assert!(session.rig().lights.is_empty());
}

#[test]
fn work_survives_a_failed_save_a_close_and_an_abrupt_end() {
    let (folder, path) = level::plain();
    let mut session = Session::open(&path);
    session.place(Key::Num1, &[[1.0, 0.0, 1.0]]);
    let work = session.rig();
    let window = session.0.input_mut().viewports.entry(ViewportId::ROOT).or_default();
    window.events.push(ViewportEvent::Close);
    session.0.step();
    let commands = &session.0.output().viewport_output[&ViewportId::ROOT].commands;
    assert!(commands.contains(&ViewportCommand::CancelClose));
    session.settle();
    assert!(session.shows("Save level first?"));
    session.choose("Save");
    session.enter("no such folder/level");
    assert!(
        session.shows("no such folder/level.rig.toml:") && session.editor().document.is_unsaved()
    );
    drop(session);

    let mut session = Session::open(&path);
    session.choose("Restore");
    session.wait_until(|editor| !editor.is_busy());
    assert!(session.rig() == work && session.editor().document.is_unsaved());

    session.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    session.press(Key::Enter);
    session.wait_until(|editor| !editor.is_busy());
    let exported = session.rig().export.unwrap().path;
    assert_eq!(level::document(&exported).stage.lamps()[0].lamp.name, "Point 1");
    session.chord(Modifiers::COMMAND, Key::Q);
    session.choose("Discard");
    drop(session);
    assert_eq!(fs::read_dir(folder.path().join("state/unsaved")).unwrap().count(), 0);
}

#[test]
fn a_missing_model_is_asked_after_and_a_vast_one_for_its_unit() {
    let folder = tempfile::tempdir().unwrap();
    let path = level::write(folder.path(), 100.0, &[]);
    let mut session = Session::open(&path);
    session.choose("Centimetres");
    assert_near(session.editor().stage().bounds().max, [5.0, 2.15, 5.0]);
    session.place(Key::Num1, &[[1.0, 0.0, 1.0]]);
    assert_near(session.pose(0).position, [1.0, 0.3, 1.0]);
    session.chord(Modifiers::COMMAND, Key::S);
    session.press(Key::Enter);
    drop(session);

    fs::rename(&path, folder.path().join("moved.gltf")).unwrap();
    let rig = folder.path().join("level.rig.toml");
    let mut session = Session::open(&rig);
    assert!(session.shows("Where is level.gltf?") && session.rig().lights.len() == 1);
    session.choose("Locate…");
    session.enter("moved.gltf");
    session.wait_until(|editor| editor.stage().scene.triangle_count() == 48);

    // An edit by hand does not silently replace the unsaved work.
    fs::write(&rig, fs::read_to_string(&rig).unwrap().replace("Point 1", "Typed")).unwrap();
    session.wait_until(|editor| !editor.dialogs.is_empty());
    assert_eq!(session.rig().lights[0].name, "Point 1");
    session.choose("Read the file");
    assert_eq!(session.rig().lights[0].name, "Typed");

    // Nor does saving silently replace an edit with a slip in it.
    fs::write(&rig, "version = 1\nlihgts = []").unwrap();
    session.wait_until(|editor| editor.status.is_warning());
    assert!(session.shows("line 2: unknown field `lihgts`"));
    session.chord(Modifiers::COMMAND, Key::S);
    assert!(session.shows("exists already"));
    assert!(fs::read_to_string(&rig).unwrap().contains("lihgts"));
}

#[test]
fn a_changed_model_arrives_with_the_renderer_that_uploaded_it() {
    let (folder, path) = level::plain();
    let mut session = Session::open(&path);
    session.place(Key::Num1, &[[1.0, 0.0, 1.0], [2.0, 0.0, 1.0], [3.0, 0.0, 1.0]]);
    let frames = |session: &Session| session.editor().picture.statistics.as_ref().unwrap().frame;
    let drawn = frames(&session);
    level::write(folder.path(), 1.0, &[level::tower()]);
    session.wait_until(|editor| editor.stage().scene.triangle_count() == 72);
    assert!(frames(&session) < drawn, "the window's own renderer did the upload");

    // The new renderer follows the document's scene, with its one work light.
    session.press(Key::L);
    assert_eq!(session.editor().stage().scene.nodes_with::<Light>().len(), 3);
    assert_eq!(session.editor().picture.statistics.as_ref().unwrap().lights.len(), 3);
}
