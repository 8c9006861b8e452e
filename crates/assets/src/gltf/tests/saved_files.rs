//! Files as people really save them give the same result as clean ones.

use std::fs;

use serde_json::json;

use crate::{
    Model,
    fixtures::{Gltf, png},
};

#[test]
fn marks_line_ends_capitals_and_separators_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("my maps")).unwrap();
    fs::write(folder.path().join("my maps/böden 1.PNG"), png([1, 2, 3, 255])).unwrap();
    for uri in ["my%20maps/b%C3%B6den%201.PNG", "my maps\\böden 1.PNG", ".\\my maps%5Cböden 1.PNG"]
    {
        let mut gltf = Gltf::square();
        gltf.paint(json!({ "uri": uri }));
        gltf.0["nodes"][0] = json!({ "name": "床 \"1\"", "mesh": 0.0 });
        let path = folder.path().join("Große Halle.GLTF");
        fs::write(&path, format!("\u{feff}{:#}\n", gltf.0).replace('\n', "\r\n")).unwrap();

        let model = Model::load(&path).unwrap();
        assert_eq!((model.nodes[0].name.as_str(), model.warnings), ("床 \"1\"", vec![]));
        let texture = model.nodes[0].surfaces[0].material.base_color_texture.as_ref();
        assert_eq!(texture.unwrap().image.pixel(0, 0), [1, 2, 3, 255], "{uri}");
    }
}
