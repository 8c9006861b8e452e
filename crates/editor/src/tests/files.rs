use std::{fs, sync::Arc};

use eframe::egui::{DroppedFile, ViewportCommand, ViewportEvent, ViewportId};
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

#[test]
fn a_lost_gpu_closes_the_window_and_the_work_is_offered_back() {
    let (folder, path) = level::plain();
    let gpu = open_gpu();
    let mut session = Session::open_on(&gpu, &path, &folder.path().join("state"));
    session.place(Key::Num1, &[[1.0, 0.0, 1.0]]);
    gpu.device.destroy();
    session.0.key_press(Key::CloseBracket);
    session.0.run_steps(6);
    let failure = session.0.state().as_ref().unwrap().failure.get().unwrap().to_string();
    assert!(failure.starts_with("the GPU was lost"), "{failure}");
    let commands = &session.0.output().viewport_output[&ViewportId::ROOT].commands;
    assert!(commands.contains(&ViewportCommand::Close));
    let work = session.rig();
    drop(session);

    let mut session = Session::open(&path);
    session.choose("Restore");
    session.wait_until(|editor| !editor.is_busy());
    assert!(session.rig() == work && work.lights.len() == 1);
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn drop_file(session: &mut Session, path: &Path) {
    session.0.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
    session.settle();
    session.wait_until(|editor| !editor.is_busy());
}

#[test]
fn dropped_files_reach_lamps_or_open_and_the_recent_list_leads_back() {
    let (folder, path) = level::plain();
    let [profile, notes, other] =
        ["beam.IES", "notes.txt", "other.gltf"].map(|name| folder.path().join(name));
    fs::write(&profile, level::IES).unwrap();
    fs::write(&notes, "Buy bulbs").unwrap();
    fs::copy(&path, &other).unwrap();
    let mut session = Session::open(&path);
    drop_file(&mut session, &profile);
    assert!(session.shows("Select the lamps"));
    session.place(Key::Num1, &[[1.0, 0.0, 1.0]]);
    drop_file(&mut session, &profile);
    let light = &session.editor().stage().lamps()[0].light;
    assert!(light.profile.is_some() && light.intensity == 300.0);

    drop_file(&mut session, &notes);
    session.choose("Discard");
    session.wait_until(|editor| !editor.is_busy());
    assert!(session.shows("Cannot open the file") && session.rig().lights.len() == 1);
    session.choose("OK");
    drop_file(&mut session, &other);
    session.choose("Discard");
    session.wait_until(|editor| editor.document.title() == "other");

    session.chord(Modifiers::COMMAND, Key::O);
    session.0.get_by_label_contains("level.gltf").click();
    session.wait_until(|editor| editor.document.title() == "level");
    assert_eq!(Session::open(&path).editor().files.recent.files, [path, other]);
}
