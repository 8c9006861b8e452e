//! Work on a model that holds an earlier export.

use std::path::Path;

use glam::Vec3;
use manylight_assets::{
    Overwrite, Stage, export,
    rig::{ExportTarget, Kind, Lamp, Rig, Shape},
};
use manylight_core::Image;

use super::level;
use crate::document::{Document, Item};

fn read_files(document: &mut Document) {
    let mut library = document.stage.library().clone();
    assert!(library.reload(&|_, _| ()).is_empty());
    library.load(document.rig(), &|_, _| ());
    document.set_library(library);
}

fn export_onto_level(document: &mut Document) {
    read_files(document);
    let target = ExportTarget { path: document.rig().models[0].path.clone(), ..Default::default() };
    export(document.rig(), document.stage.library(), &target, Overwrite::Anything).unwrap();
    read_files(document);
}

fn reopened(document: &Document, file: &Path) -> Stage {
    document.rig().save(file).unwrap();
    Stage::open(Some(file)).unwrap()
}

#[test]
fn a_copy_of_a_models_lamp_keeps_its_embedded_profile_and_picture() {
    let (folder, path) = level::plain();
    let [profile, picture, file] =
        ["beam.ies", "slide.png", "a.rig.toml"].map(|name| folder.path().join(name));
    std::fs::write(&profile, level::IES).unwrap();
    let slide = Image::from_fn(2, 2, |x, _| [255, 200 * x as u8, 0, 255]);
    manylight_render::save_png(&slide, &picture).unwrap();
    let mut first = level::document(&path);
    let (profile, projects) = (Some(profile), Some(picture));
    first.add_lamps("", [Lamp { kind: Kind::Spot, profile, projects, ..Lamp::default() }]);
    export_onto_level(&mut first);
    let assert_kept = |stage: &Stage| {
        let light = &stage.lamps().last().unwrap().light;
        assert_eq!(light.profile.as_ref().unwrap().peak_candela(), 300.0);
        assert_eq!(light.projected.as_deref(), Some(&slide));
    };

    let mut document = level::document(&path);
    let own = Item::Lamp(document.stage.lamps()[0].key.clone());
    document.select([own.clone()]);
    let copy = document.copy();
    document.paste("", &copy, None);
    assert_eq!(document.stage.lamps().len(), 2);
    assert_kept(&document.stage);
    assert_kept(&reopened(&document, &file));

    let mut elsewhere = Document::default();
    elsewhere.paste("", &Rig::parse(&copy.to_text(&file, "").unwrap(), &file).unwrap(), None);
    read_files(&mut elsewhere);
    assert_kept(&elsewhere.stage);

    document.select([own]);
    document.delete();
    export_onto_level(&mut document);
    assert_kept(&document.stage);

    level::write(folder.path(), 1.0, &[]);
    read_files(&mut elsewhere);
    assert!(elsewhere.stage.warnings[0].contains("finds no profile or picture"));
}

#[test]
fn deleting_does_not_bring_an_exported_copy_to_life() {
    let (folder, path) = level::plain();
    let (_other_folder, other) = level::plain();
    let mut document = level::document(&path);
    document.add_lamps("", [Lamp::default(), Lamp::default()]);
    document.add_prop(Shape::Box, Vec3::ZERO, Vec3::Y);
    document.add_model(&other, Vec3::X);
    export_onto_level(&mut document);
    let holds = |stage: &Stage| (stage.scene.triangle_count(), stage.lamps().len());
    assert_eq!(holds(&document.stage), (108, 2));

    document.select([Item::Lamp(document.stage.lamps()[0].key.clone())]);
    document.edit_selected("", |lamp, _| lamp.enabled = false);
    document.commit();
    let lamps = document.stage.lamps().iter().map(|staged| Item::Lamp(staged.key.clone()));
    let solids = [Item::Prop(document.rig().props[0].id), Item::Model(document.rig().models[1].id)];
    document.select(lamps.chain(solids).collect::<Vec<_>>());
    document.delete();
    assert_eq!(holds(&document.stage), (48, 0));
    assert_eq!(holds(&reopened(&document, &folder.path().join("a.rig.toml"))), (48, 0));
    document.undo();
    assert_eq!(holds(&document.stage), (108, 2));

    document.redo();
    export_onto_level(&mut document);
    assert_eq!(holds(&level::document(&path).stage), (48, 0));
}
