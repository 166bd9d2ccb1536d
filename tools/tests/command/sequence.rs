use lavis::settings::Settings;

use crate::{
    model::{BLUE, PLAIN, RED, extent},
    support::{Folder, Running, eventually},
};

fn names(folder: &Folder, inner: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(inner)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn frame_n_is_at_n_over_fps() {
    let folder = Folder::with_square();
    folder.succeed(&format!(
        "render square.gltf {PLAIN} --size 128x64 --range 8-10 --fps 16 -o new/take#1/#a##.png"
    ));
    assert_eq!(names(&folder, "new/take#1"), ["#a08.png", "#a09.png", "#a10.png"]);
    for (name, left) in [("08", 64), ("09", 66), ("10", 68)] {
        assert_eq!(
            extent(&folder.picture(&format!("new/take#1/#a{name}.png")), RED),
            Some([left, 16, left + 32, 48])
        );
    }
}

#[test]
fn a_turntable_goes_round_in_its_period_whatever_the_range() {
    let folder = Folder::with_square();
    // At whole seconds past the first, the square is back at its start.
    folder.succeed(&format!(
        "render square.gltf {PLAIN} --size 128x64 --range 1-4 --fps 0.5 --turntable=8 -o #.png"
    ));
    assert!(folder.picture("2.png").pixels().all(|pixel| pixel.0 == BLUE), "its back is turned");
    assert_eq!(extent(&folder.picture("4.png"), RED), Some([48, 16, 80, 48]));

    // From 30° to the right, the right edge is 1.5 ahead and the left one 2.5.
    folder.succeed(&format!("render square.gltf {PLAIN} --size 128x64 --time 2 --turntable=24 -o slant.png"));
    let [left, _, right, _] = extent(&folder.picture("slant.png"), RED).unwrap();
    assert_eq!([left, right], [-2.5, 1.5].map(|depth: f32| (64.0 + 32.0 * 0.866 / depth).round() as u32));
}

#[test]
fn resuming_redraws_a_truncated_frame_and_clears_dead_drafts() {
    let folder = Folder::with_square();
    let render = format!("render square.gltf {PLAIN} --size 64x64 --range 0-1 -o out/#.png");
    folder.succeed(&render);
    let whole = std::fs::read(folder.path("out/1.png")).unwrap();
    folder.write("out/1.png", &whole[..whole.len() / 2]);
    folder.write("out/.lavis-dead", "");
    let live = std::fs::File::create(folder.path("out/.lavis-live")).unwrap();
    live.lock().unwrap();
    folder.succeed(&format!("{render} --resume"));
    assert_eq!(names(&folder, "out"), [".lavis-live", "0.png", "1.png"]);
    assert_eq!(std::fs::read(folder.path("out/1.png")).unwrap(), whole);
}

#[test]
fn an_interrupted_run_leaves_whole_files_and_resumes() {
    let folder = Folder::with_square();
    let render = format!("render square.gltf {PLAIN} --size 32x16 -o #####.png");
    let running = Running::start(&mut folder.lavis(&format!("{render} --range 0-99999")));
    eventually("three frames are written", || folder.path("00002.png").exists().then_some(()));
    drop(running);
    let written: Vec<_> = names(&folder, "").into_iter().filter(|name| name.ends_with(".png")).collect();
    let pictures: Vec<_> = written.iter().map(|name| folder.picture(name)).collect();

    let marked = image::RgbaImage::new(32, 16);
    folder.save("00000.png", marked.clone());
    folder.save("00001.png", image::RgbaImage::new(8, 8));
    std::fs::remove_file(folder.path("00002.png")).unwrap();
    folder.succeed(&format!("{render} --range 0-2 --resume"));
    assert!(folder.picture("00000.png") == marked);
    assert!(folder.picture("00001.png") == pictures[1] && folder.picture("00002.png") == pictures[2]);
    folder.succeed(&format!("{render} --range 0"));
    assert!(folder.picture("00000.png") == pictures[0]);
}

fn assert_alone_equals_in_range(sample: &str, quality: &str) {
    let (folder, effects) = (Folder::new(), Settings::effects().join(","));
    let render = format!(
        "samples {sample} --size 64x36 --quality {quality} --with {effects} --exposure auto --turntable"
    );
    folder.succeed(&format!("{render} --range 11-12 -o #.exr"));
    folder.succeed(&format!("{render} --time 0.5 -o alone.exr"));
    let [before, in_range, alone] =
        ["11.exr", "12.exr", "alone.exr"].map(|name| image::open(folder.path(name)).unwrap());
    assert!(alone == in_range && before != in_range, "{sample} at {quality}");
}

#[test]
#[ignore = "slow"]
fn with_fire_fog_and_water_a_frame_alone_equals_the_same_frame_in_a_range() {
    assert_alone_equals_in_range("night-town", "medium");
}

#[test]
fn with_every_effect_on_a_frame_alone_equals_the_same_frame_in_a_range() {
    assert_alone_equals_in_range("animation", "medium");
}

#[test]
#[ignore = "slow"]
fn while_refining_a_frame_alone_equals_the_same_frame_in_a_range() {
    assert_alone_equals_in_range("animation", "high");
}

#[test]
fn a_sequence_that_cannot_be_made_leaves_nothing() {
    let folder = Folder::with_square();
    folder.refuse("render missing.glb --range 0-1 -o new/#.png", "missing.glb");
    folder.refuse("render square.gltf --range 0-1 -o new/#.jpg", "must end in .png or .exr");
    folder.refuse("render square.gltf --range 0-1 -o square.bin/#.png", "cannot make the folder square.bin");
    for (options, cause) in [
        ("--range 0-1 -o same.png", "needs #"),
        ("--range 5-2 -o #.png", "FIRST-LAST"),
        ("--range 0-1 --fps 0 -o #.png", "--fps"),
        ("--range 0-1 --time 2 -o #.png", "--time"),
        ("--resume -o a.png", "--range"),
        ("--turntable -o a.png", "--range"),
    ] {
        folder.refuse_usage(&format!("render square.gltf {options}"), cause);
    }
}

#[test]
fn both_motion_blurs_reach_half_a_shutter_each_way() {
    let folder = Folder::with_square();
    // At 2 frames a second the square moves 16 pixels in each.
    for (method, objects, reach) in [("gather", true, 4), ("accumulate", true, 4), ("accumulate", false, 0)] {
        folder.succeed(&format!(
            "render square.gltf {PLAIN} --size 128x64 --time 0.5 --fps 2 --with motion-blur -o blur.png \
             --set motion_blur.longest=0.3 --set motion_blur.method={method} --set motion_blur.objects={objects}"
        ));
        let picture = folder.picture("blur.png");
        // Taps are staggered from row to row, so a streak's faint ends show in only some.
        let is_mixed = |x: &u32| (24..40).any(|y| ![RED, BLUE].contains(&picture.get_pixel(*x, y).0));
        let mixed = (0..128).filter(is_mixed).count();
        let [left, _, right, _] = extent(&picture, RED).unwrap();
        assert!(
            mixed.abs_diff(4 * reach) <= 2 && (left + right).abs_diff(160) <= 1,
            "{method}: {mixed}, {left}, {right}"
        );
    }
}

#[test]
fn a_camera_with_another_angle_still_follows_its_animation() {
    let folder = Folder::with_square();
    let file = folder.text("square.gltf");
    folder.write("square.gltf", file.replace(r#""node":0"#, r#""node":2"#));
    // The camera `far` slides from the square's middle to its right.
    let shot = format!("render square.gltf {PLAIN} --size 64x64 --camera far");
    folder.write("square.bin", {
        let mut floats: Vec<f32> =
            bytemuck::pod_collect_to_vec(&std::fs::read(folder.path("square.bin")).unwrap());
        (floats[16], floats[19]) = (4.0, 4.0);
        bytemuck::pod_collect_to_vec::<_, u8>(&floats)
    });
    folder.succeed(&format!("{shot} --fov 53.130102 --range 0-1 --fps 2 -o #.png"));
    let edges = ["0.png", "1.png"].map(|name| extent(&folder.picture(name), RED));
    assert_eq!(edges, [Some([16, 16, 48, 48]), Some([0, 16, 32, 48])]);
}
