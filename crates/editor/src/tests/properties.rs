//! Any edits, undone, restore the rig and its scene; and saving then loading changes nothing.

use fastrand::Rng;
use glam::{Quat, Vec3};
use manylight_assets::{
    Stage,
    rig::{Axis, Kind, Range, Rig, SavedView, Shape},
};
use manylight_core::{Falloff, PlacedLight, Shading};

use super::level;
use crate::{
    document::{Array, BULBS, Document, FixtureSearch, Item, Pattern},
    picking::Picker,
};

const NAMES: [&str; 5] = ["", "Lamp 7", "\"quoted\" # \\", "two\nlines", "灯 é"];

fn any<T: Copy>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())]
}

fn select_some(document: &mut Document, random: &mut Rng) {
    let (rig, lamps) = (document.rig(), document.stage.lamps().iter());
    let lamps = lamps.map(|staged| Item::Lamp(staged.key.clone()));
    let props = rig.props.iter().map(|prop| Item::Prop(prop.id));
    let object = Item::Object(rig.models[0].id, "Crate".into());
    let items: Vec<_> =
        lamps.chain(props).chain([object]).filter(|_| random.bool()).take(6).collect();
    document.select(items);
}

fn edit_somehow(document: &mut Document, random: &mut Rng, picker: &mut Picker) {
    let point = Vec3::from_array([(); 3].map(|()| 8.0 * random.f32() - 4.0));
    let (kind, name) = (any(random, &[Kind::Point, Kind::Spot, Kind::Sun]), any(random, &NAMES));
    let (level, share) = (document.rig().models[0].id, random.f32());
    match random.u32(..19) {
        0 | 1 => document.add_lamps("", [document.new_lamp(kind, point, Vec3::Y, 0.3)]),
        2 => document.change_poses("", |pose| pose.position += point),
        3 => document.change_poses("", |pose| pose.rotation *= Quat::from_scaled_axis(point)),
        4 => document.aim_at(point),
        5 => document.orbit_around(point),
        6 => document.set_kind(kind, |_, _| 1.0 + share),
        7 => document.brighten(point.x),
        8 => document.edit_selected("", |lamp, _| BULBS[random.usize(..BULBS.len())].apply(lamp)),
        9 => document.edit_selected("", |lamp, _| {
            (lamp.name, lamp.group, lamp.range) =
                (name.into(), name.into(), Range::Metres(point.y));
            lamp.falloff = Falloff::Classic { a0: share, a1: 0.1, a2: point.z };
        }),
        10 => document.paste("", &document.copy(), Some(point)),
        11 => _ = document.delete(),
        12 => document.hide(),
        13 => document.show_all(),
        14 => document.add_prop(any(random, &[Shape::Box, Shape::Plane]), point, Vec3::Y),
        15 => _ = document.set_unit_scale(level, 0.5 + share, picker),
        16 => document.edit_material(level, name, |changes| changes.shading = Some(Shading::Phong)),
        17 => {
            let lamps = document.missing_fixture_lamps(&FixtureSearch::default(), None, picker);
            document.add_lamps("", lamps);
        }
        _ => {
            let pattern = any(random, &[Pattern::Row, Pattern::Grid, Pattern::Ring]);
            let array =
                Array { pattern, counts: [3, 2], steps: [share; 2], axis: Axis::Y, radius: share };
            let lamps =
                document.active_lamp().map(|staged| array.lamps(&document.detached(staged)));
            document.repeat_active_lamp(lamps.unwrap_or_default());
        }
    }
    document.refusal = None;
}

fn lights(stage: &Stage) -> Vec<PlacedLight> {
    stage.lamps().iter().map(|staged| stage.scene.placed_light(staged.node).unwrap()).collect()
}

#[test]
fn edits_undo_redo_save_and_load_faithfully() {
    let folder = tempfile::tempdir().unwrap();
    let bulbs = [level::bulb("Own", [0.0, 3.0, 0.0]), level::bulb("Own", [1.0, 3.0, 0.0])];
    let (model, file) =
        (level::write(folder.path(), 1.0, &bulbs), folder.path().join("a.rig.toml"));
    for seed in 0..30 {
        let (mut random, mut picker) = (Rng::with_seed(seed), Picker::default());
        let mut document = level::document(&model);
        let state = |document: &Document| (document.rig().clone(), lights(&document.stage));
        let mut history = vec![state(&document)];
        for _ in 0..30 {
            select_some(&mut document, &mut random);
            edit_somehow(&mut document, &mut random, &mut picker);
            document.commit();
            history.push(state(&document));
        }
        history.dedup();
        assert!(history.len() > 10, "seed {seed}");

        document.save(&file, SavedView::default()).unwrap();
        let mut loaded = Rig::load(&file).unwrap();
        loaded.editor.camera = None;
        assert_eq!(loaded, *document.rig(), "seed {seed}");
        let afresh = Document::new(Stage::new(loaded, document.stage.library().clone()), None);
        assert_eq!(state(&afresh), state(&document), "seed {seed}");

        for earlier in history.iter().rev().skip(1) {
            document.undo();
            assert_eq!(state(&document), *earlier, "seed {seed}");
        }
        assert!(!document.can_undo());
        while document.redo().is_some() {}
        assert!(Some(&state(&document)) == history.last() && !document.is_unsaved(), "seed {seed}");
    }
}
