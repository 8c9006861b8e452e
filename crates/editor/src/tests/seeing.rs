use eframe::egui::ViewportId;
use manylight_assets::rig::Kind;
use manylight_scene::Surfaces;

use super::*;

#[test]
fn the_probe_names_blockers_hidden_things_still_cast_and_rest_draws_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let bulbs = [level::bulb("Near", [0.0, 2.0, -1.0]), level::bulb("Behind", [0.0, 0.5, -3.5])];
    let mut session = Session::open(&level::write(folder.path(), 1.0, &bulbs));
    let metered = session.rig().settings.exposure.unwrap();
    assert!((-2.0..4.0).contains(&metered) && !session.editor().document.is_unsaved());

    session.click([0.3, 0.3, -1.5]);
    session.press(Key::H);
    assert!(session.rig().models[0].objects["Crate"].hidden);
    session.press(Key::I);
    session.click([0.0, 0.0, -1.0]);
    assert!(session.shows("10 lux from 1 lamp") && session.shows("Blocked by Crate"));
    session.click([0.3, 0.3, -1.5]);
    assert_eq!(session.editor().viewport.probe.unwrap().point.y.round(), 0.0);

    // Brighter lamps leave the exposure alone until it is metered again.
    session.chord(Modifiers::COMMAND, Key::A);
    (0..4).for_each(|_| session.press(Key::CloseBracket));
    assert_eq!(session.rig().settings.exposure, Some(metered));
    session.press(Key::M);
    assert!((session.rig().settings.exposure.unwrap() - metered - 2.0).abs() < 0.6);

    session.0.remove_cursor();
    session.0.run_steps(20);
    let frame = |session: &Session| session.editor().picture.statistics.as_ref().unwrap().frame;
    let rested = frame(&session);
    session.settle();
    assert_eq!(frame(&session), rested);
    assert_eq!(session.0.output().viewport_output[&ViewportId::ROOT].repaint_delay, Duration::MAX);
}

#[test]
fn the_classic_rig_plays_and_its_keys_switch_the_lamp() {
    let folder = tempfile::tempdir().unwrap();
    let classic = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/classic.rig.toml");
    let mut session = Session::open_on(&GPU, &classic, folder.path());
    assert!(session.editor().dialogs.is_empty());
    assert!(session.pose(0).position.distance(session.rig().lights[0].position.into()) > 0.05);
    session.press(Key::Space);
    for (key, kind) in [(Key::Num2, Kind::Spot), (Key::Num3, Kind::Sun), (Key::Num1, Kind::Point)] {
        session.press(key);
        assert_eq!(session.rig().lights[0].kind, kind);
    }
    let rect = session.editor().viewport.rect;
    session.drag(rect.center(), rect.center().lerp(rect.left_center(), 0.5));
    assert!((session.rig().wipe.unwrap().position - 0.25).abs() < 0.01);

    session.press(Key::F12);
    session.enter(folder.path().join("shot").to_str().unwrap());
    let shot = manylight_assets::load_image(folder.path().join("shot.png")).unwrap();
    assert_eq!(shot.width(), rect.width() as u32);
    assert!(shot.pixels().iter().any(|[red, green, ..]| *red > 100 && *green < red / 2), "no cube");
}

#[test]
fn hiding_takes_only_the_surface_that_was_clicked() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::open(&level::write(folder.path(), 1.0, &[level::tower()]));
    let shown_and_casting = |session: &Session| {
        let scene = &session.editor().stage().scene;
        let surfaces = scene.get::<Surfaces>(scene.find("Tower").unwrap()).unwrap();
        [0, 1].map(|at| (surfaces.0[at].visible, surfaces.0[at].casts_shadows))
    };
    session.click([2.0, 1.5, 1.5]);
    session.press(Key::F);
    assert_near(session.editor().camera.pivot(), [2.0, 1.5, 1.0]);
    session.press(Key::H);
    assert!(session.rig().models[0].objects["Tower/#Stone#2"].hidden);
    assert_eq!(shown_and_casting(&session), [(true, true), (false, true)]);
    assert!(session.editor().stage().orphans().is_empty());

    session.click([2.0, 1.0, 1.0]);
    session.choose("Shadows");
    assert_eq!(shown_and_casting(&session), [(true, false), (false, true)]);
    session.choose("Select the whole object");
    session.press(Key::H);
    assert_eq!(shown_and_casting(&session), [(false, false), (false, true)]);
    session.chord(Modifiers::ALT, Key::H);
    assert_eq!(shown_and_casting(&session), [(true, false), (true, true)]);
}
