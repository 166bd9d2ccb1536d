//! The Vulkan lessons: their pages, and that each one draws.

use crate::support::Folder;

#[test]
fn each_lesson_has_its_page() {
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let index = std::fs::read_to_string(docs.join("lessons/README.md")).unwrap();
    for page in lavis_samples::lessons::LESSONS.iter().map(|lesson| format!("{}.md", lesson.name)) {
        assert!(index.contains(&page) && docs.join("lessons").join(&page).exists(), "{page}");
    }
}

#[test]
fn each_lesson_draws_under_validation() {
    let folder = Folder::new();
    for lesson in lavis_samples::lessons::LESSONS {
        let run = folder
            .lavis(&format!("samples {} -o out.png --size 96x54 --validate", lesson.name))
            .output()
            .unwrap();
        let log = String::from_utf8_lossy(&run.stderr);
        if ["bindless", "ray-queries", "mesh-shaders"].contains(&lesson.name)
            && log.contains("the lesson needs")
        {
            let verdict = folder.succeed(&format!("samples {} --all --device 0 -o report", lesson.name));
            assert!(verdict.ends_with("unsupported\n"), "{verdict}");
            continue;
        }
        assert!(run.status.success(), "{}: {log}", lesson.name);
        let picture = folder.picture("out.png");
        let drawn = picture.pixels().filter(|pixel| *pixel != picture.get_pixel(0, 0)).count();
        assert!(drawn > 96 * 54 / 20, "{} drew {drawn} pixels", lesson.name);
    }
}

#[test]
fn the_custom_engine_presents_on_its_own_swapchain() {
    let folder = Folder::new();
    let desktop = crate::desktop::Desktop::open(&folder, "samples custom-engine --size 160x90 --validate");
    let is_ribbon = |pixel: &&image::Rgba<u8>| pixel[0] > 200 && pixel[2] < 90;
    let ribbon = |picture: &image::RgbaImage| picture.pixels().filter(is_ribbon).count();
    desktop.see("the ribbon shows", [160, 90], |picture| ribbon(picture) > 50);
    desktop.xdotool(&format!("windowsize {} 320 180", desktop.window));
    desktop.see("it fills the larger window", [320, 180], |picture| {
        picture.get_pixel(319, 179).0[..3] != [0; 3]
    });
    desktop.quit();
}
