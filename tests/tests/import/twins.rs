//! Each awkward file in `tests/inputs` against its clean twin.

use lavis::glam::Vec3;
use lavis::import::{self, Model};

use crate::builder::faces;
use crate::files::inputs;

/// The name of each kind, its clean file and its odd one.
fn twins() -> Vec<(String, [Model; 2])> {
    let folders =
        inputs().read_dir().unwrap().flatten().filter(|entry| entry.path().join("clean.glb").exists());
    let load = |folder: std::fs::DirEntry| {
        let mut files = folder.path().read_dir().unwrap().flatten().map(|entry| entry.path());
        let odd = files.find(|file| file.file_stem().is_some_and(|stem| stem == "odd")).unwrap();
        let models = [folder.path().join("clean.glb"), odd]
            .map(|file| import::load(file, &Default::default()).unwrap());
        (folder.file_name().into_string().unwrap(), models)
    };
    let twins: Vec<_> = folders.map(load).collect();
    assert!(twins.len() > 25);
    twins
}

#[test]
fn twins_load_without_a_warning_and_fill_the_same_part_of_the_view() {
    let rays = |model: &Model| -> [Vec3; 8] {
        model.scene.bounds().corners().map(|corner| (corner - model.cameras[0].camera.position).normalize())
    };
    for (name, [clean, odd]) in twins() {
        assert_eq!(odd.warnings, [""; 0], "{name}");
        assert_eq!(faces(&odd).len(), faces(&clean).len(), "{name}");
        assert!(rays(&odd).into_iter().zip(rays(&clean)).all(|(a, b)| a.abs_diff_eq(b, 1e-3)), "{name}");
    }
}
