use eframe::egui::{MouseWheelSource, MouseWheelUnit, TouchPhase, vec2};

use super::*;

#[test]
fn orbit_zoom_and_pan_hold_the_point_under_the_pointer_and_flying_moves_ahead() {
    let (_folder, path) = level::plain();
    let mut session = Session::open(&path);
    let (point, eye) =
        (Vec3::new(2.0, 0.0, 1.0), |session: &Session| session.editor().camera.viewpoint);
    let (start, at) = (eye(&session), session.on_screen(point));
    session.drag_with(PointerButton::Middle, &[at, at + vec2(20.0, 0.0), at + vec2(80.0, 20.0)]);
    assert!(eye(&session).position.distance(start.position) > 2.0);
    assert!(session.on_screen(point).distance(at) < 1.0);

    session.0.hover_at(at);
    session.0.event(Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, 150.0),
        phase: TouchPhase::Move,
        source: MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    });
    session.0.run_steps(12);
    assert!(eye(&session).position.distance(point) < 0.6 * start.position.distance(point));
    assert!(session.on_screen(point).distance(at) < 1.0);

    session.0.event(Event::ModifiersChanged(Modifiers::SHIFT));
    session.drag_with(PointerButton::Middle, &[at, at - vec2(20.0, 0.0), at - vec2(120.0, 0.0)]);
    session.0.event(Event::ModifiersChanged(Modifiers::NONE));
    assert!(session.on_screen(point).distance(at - vec2(120.0, 0.0)) < 1.0);

    let (before, button) = (eye(&session), PointerButton::Secondary);
    let press =
        |pressed| Event::PointerButton { pos: at, button, pressed, modifiers: Modifiers::NONE };
    session.0.event(press(true));
    session.0.key_down(Key::W);
    session.settle();
    session.0.key_up(Key::W);
    session.0.event(press(false));
    session.settle();
    assert_near((eye(&session).position - before.position).normalize(), before.forward());
    assert!(!session.editor().document.is_unsaved());
}
