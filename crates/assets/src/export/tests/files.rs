//! What is kept of the model, and what happens to the files around an export.

use super::*;

#[test]
fn all_that_the_rig_does_not_change_is_kept() {
    let project = Project::new();
    write(
        &project.stage(&format!("lights.Right.intensity = 5\n{LAMPS}")),
        &project.target("out.gltf"),
    )
    .unwrap();
    let (before, after) = (project.json("level.gltf"), project.json("out.gltf"));
    for place in ["/asset", "/nodes/0/extras/author", "/nodes/1", "/meshes/0", "/materials/0"] {
        assert_eq!(after.pointer(place).unwrap(), before.pointer(place).unwrap(), "{place}");
    }
    assert_eq!(project.light("out.gltf", "Left"), project.light("level.gltf", "Left"));
    let right = project.light("out.gltf", "Right");
    assert_eq!((&right["intensity"], &right["extras"]["id"]), (&json!(5.0), &json!(7)));
}

#[test]
fn a_prop_shares_no_view_that_lacks_a_stride() {
    let project = Project::new();
    write(&project.stage("[[models]]\npath = 'level.gltf'"), &project.target("out.glb")).unwrap();
    let json = project.json("out.glb");
    let positions = &json["meshes"][1]["primitives"][0]["attributes"]["POSITION"];
    let view = &json["accessors"][document::whole(positions).unwrap()]["bufferView"];
    assert_eq!(json["bufferViews"][document::whole(view).unwrap()]["byteStride"], 12);
}

#[test]
fn a_gltf_names_the_files_beside_it_and_takes_in_the_rest() {
    let (project, elsewhere) = (Project::new(), Project(tempfile::tempdir().unwrap()));
    let stage = project.stage("");
    write(&stage, &project.target("out.gltf")).unwrap();
    let beside = project.json("out.gltf");
    assert_eq!(beside["images"][0]["uri"], "maps/wall%201.png");
    assert_eq!(beside["buffers"][1]["uri"], "level.bin");

    write(&stage, &elsewhere.target("out.gltf")).unwrap();
    drop(project);
    let moved = elsewhere.open("out.gltf");
    assert_eq!((moved.scene.triangle_count(), moved.warnings), (2, vec![]));
}

#[test]
fn an_input_is_not_overwritten_under_any_spelling() {
    let project = Project::new();
    let (stage, before) = (project.stage(LAMPS), project.json("level.gltf"));
    let refusal = write(&stage, &project.target("maps/../level.gltf"));
    assert!(matches!(refusal, Err(ExportError::IsInput { .. })), "{refusal:?}");
    assert_eq!(project.json("level.gltf"), before);
}

#[test]
fn a_failed_export_leaves_the_folder_as_it_was() {
    let project = Project::new();
    let stage = project.stage(LAMPS);
    fs::write(project.path("out.glb"), "earlier").unwrap();
    fs::create_dir(project.path("folder.glb")).unwrap();
    let count = || fs::read_dir(project.path("")).unwrap().count();
    let (files, fails) = (count(), |name| write(&stage, &project.target(name)).unwrap_err());
    assert!(matches!(fails("out.fbx"), ExportError::UnknownFormat { .. }));
    assert!(matches!(fails("folder.glb"), ExportError::Unwritable { .. }));
    fs::write(project.path("level.gltf"), Gltf::square().0.to_string()).unwrap();
    assert!(
        fails("out.glb").to_string().contains("level.gltf: it has changed since it was loaded")
    );
    assert_eq!((count(), fs::read(project.path("out.glb")).unwrap()), (files, b"earlier".into()));
}
