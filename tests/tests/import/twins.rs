//! Each awkward file in `tests/inputs` against its clean twin.

use lavis::glam::Vec3;
use lavis::import::{self, Model};
use lavis::scene::Scene;
use lavis::settings::{Background, Settings};
use lavis_platform::Pixels;
use lavis_tests::Studio;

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

#[test]
fn twins_give_the_same_picture() {
    const SIZE: [u32; 2] = [320, 240];
    const AREA: usize = (SIZE[0] * SIZE[1]) as usize;
    let mut studio = Studio::with_pixels(Scene::new(), SIZE, Pixels::Srgb8);
    let mut settings = Settings::default();
    settings.background = Background::Transparent;
    for (name, models) in twins() {
        let [clean, odd] = models.map(|model| {
            studio.host.renderer_mut().set_scene(model.scene).unwrap();
            studio.shoot(model.cameras[0].camera, &settings)
        });
        assert!(clean.count(|pixel| pixel.w > 0.5) > AREA / 20, "{name} draws next to nothing");
        let differences = odd.differences(&clean, 8.0 / 255.0);
        assert!(differences <= AREA / 200, "{name}: {differences} pixels differ");
    }
}
