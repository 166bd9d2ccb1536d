use image::{Rgba, RgbaImage};

use crate::{
    desktop::Desktop,
    faults::faulty,
    model::{BLUE, GREEN, PLAIN, RED, extent},
    support::{Folder, eventually},
};

#[test]
fn a_window_shows_what_render_writes_at_every_size_though_its_swapchain_keeps_failing() {
    let folder = Folder::with_square();
    let options = format!("square.gltf {PLAIN} --time 0.25");
    let desktop = Desktop::run(&folder, faulty(&folder, &format!("{options} --size 128x64"), "swapchain"));
    let resize = |width, height| desktop.xdotool(&format!("windowsize {} {width} {height}", desktop.window));
    let expect = |width, height| {
        folder.succeed(&format!("render {options} --size {width}x{height} -o expected.png"));
        let expected = folder.picture("expected.png");
        desktop.see(&format!("it shows {width}x{height}"), [width, height], |seen| *seen == expected);
    };
    let live_views = || -> Vec<u32> {
        desktop.log().lines().filter_map(|line| line.strip_prefix("live views: ")?.parse().ok()).collect()
    };
    expect(128, 64);
    // Frames hold a view more for as long as pipelines are being warmed, so the quietest stretch counts.
    eventually("forty swapchains are made", || live_views().get(40).copied());
    let at_rest = live_views().windows(10).filter_map(|ten| ten.iter().copied().max()).min();
    for (width, height) in [(1, 1), (201, 97)] {
        resize(width, height);
        expect(width, height);
    }
    for step in 0..200 {
        resize(1 + step * 37 % 150, 1 + step * 53 % 110);
    }
    desktop.xdotool(&format!(
        "windowunmap --sync {0} windowmap --sync {0} windowfocus --sync {0}",
        desktop.window
    ));
    resize(160, 120);
    expect(160, 120);
    for fault in [
        "acquire: SUBOPTIMAL",
        "acquire: ERROR_OUT_OF_DATE",
        "present: SUBOPTIMAL",
        "present: ERROR_OUT_OF_DATE",
    ] {
        assert!(desktop.log().contains(fault), "{fault} never happened");
    }
    // Images of earlier sizes are kept for a few frames.
    eventually("no view is left over", || {
        (live_views().into_iter().rev().take(10).max() <= at_rest).then_some(())
    });
    desktop.quit();
}

#[test]
fn the_mouse_steers_and_the_keys_scrub() {
    let folder = Folder::with_square();
    let desktop = Desktop::open(&folder, &format!("view square.gltf {PLAIN} --size 200x80 --time 0"));
    let expect = |what, edges| desktop.see(what, [200, 80], |seen| extent(seen, RED) == Some(edges));
    expect("the square shows", [80, 20, 120, 60]);
    desktop.xdotool("mousemove 100 40 mousedown 3 mousemove 130 50 mouseup 3");
    expect("it follows the cursor", [110, 30, 150, 70]);
    desktop.xdotool("key Home Right Right");
    expect("it has slid for 0.2 s", [88, 20, 128, 60]);
    desktop.xdotool("click 4");
    desktop.see("it is nearer", [200, 80], |seen| extent(seen, RED).is_some_and(|edges| edges[1] < 18));
    desktop.xdotool("mousemove 20 40 mousedown 1 mousemove 100 40 mouseup 1");
    desktop.see("its back is turned", [200, 80], |seen| seen.pixels().all(|pixel| pixel.0 == BLUE));
    desktop.quit();
}

#[test]
fn a_settings_file_reloads_and_a_mistake_keeps_the_last_look() {
    let folder = Folder::with_square();
    folder.write("look.json", r#"{"background": [0, 0, 1]}"#);
    let desktop =
        Desktop::open(&folder, "square.gltf --size 200x200 --tonemap none --only none --settings look.json");
    let expect = |what, color| desktop.see(what, [1, 1], |seen| seen[(0, 0)].0 == color);
    expect("it is blue", BLUE);
    folder.write("look.json", r#"{"background": [0, 1, 0] }"#);
    expect("it is green", GREEN);
    folder.write("look.json", "{\"background\": [1, 0, 0],\n\"exposur\": 2}");
    eventually("the mistake is told", || desktop.log().contains("look.json: line 2").then_some(()));
    expect("it is still green", GREEN);
    desktop.quit();
}

#[test]
fn a_slider_changes_the_picture_and_the_saved_file_renders_it_again() {
    const PANEL_WIDTH: u32 = 340;
    let folder = Folder::with_square();
    let shot = "square.gltf --size 720x160 --time 0";
    let desktop = Desktop::open(&folder, &format!("{shot} {PLAIN}"));
    let see = |what, test: &dyn Fn(&RgbaImage) -> bool| desktop.see(what, [720, 160], test);
    see("the picture shows", &|seen| seen[(2, 2)].0 == BLUE);
    desktop.xdotool("key Tab");
    let unfocused = see("the panel opens", &|seen| seen[(2, 2)].0 != BLUE);
    desktop.xdotool("mousemove 150 40 click 1");
    see("the search field has the focus", &|seen| seen[(200, 30)] != unfocused[(200, 30)]);
    desktop.xdotool("type exposure");
    let is_grey = |pixel: Rgba<u8>| pixel[0] > 50;
    see("one slider is left", &|seen| is_grey(seen[(100, 88)]) && !is_grey(seen[(60, 112)]));
    desktop.xdotool("mousemove 205 88 mousedown 1");
    let held = see("the picture darkens", &|seen| seen[(700, 2)].0 != BLUE);
    // A move to the side in the frame of the release would still drag the slider.
    desktop.xdotool("mouseup 1 mousemove 205 16");
    see("the file's field lights up", &|seen| (0..28).any(|y| seen[(280, y)] != held[(280, y)]));
    desktop.xdotool("mousemove 28 16 click 1");
    eventually("the file is saved", || folder.path("settings.json").exists().then_some(()));

    folder.succeed(&format!("render {shot} --settings settings.json -o saved.png"));
    let saved = folder.picture("saved.png");
    assert!((20..240).contains(&saved[(700, 2)][2]), "{:?}", saved[(700, 2)]);
    // The driver encodes sRGB for the window, and a shader for the file: they may round apart.
    let is_close = |a: Rgba<u8>, b: Rgba<u8>| a.0.into_iter().zip(b.0).all(|(a, b)| a.abs_diff(b) <= 1);
    see("the window shows the saved look", &|seen| {
        seen.enumerate_pixels().all(|(x, y, pixel)| x < PANEL_WIDTH || is_close(*pixel, saved[(x, y)]))
    });
    desktop.quit();
}

#[test]
#[cfg(feature = "reload")]
fn an_edited_shader_reloads_and_a_broken_one_leaves_the_last() {
    let folder = Folder::with_square();
    let mut copy = std::process::Command::new("cp");
    copy.args(["-r", concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders/glsl")]).arg(folder.path("glsl"));
    assert!(copy.status().unwrap().success());
    // One program is enough, and all of them take a minute to compile.
    let mut prune = std::process::Command::new("find");
    prune.arg(folder.path("glsl")).args("-type f ! -name *.glsl ! -name gbuffer.* -delete".split(' '));
    assert!(prune.status().unwrap().success());
    let mut viewer = folder.lavis(&format!("view square.gltf --size 128x64 --time 0 {PLAIN}"));
    viewer.env("LAVIS_GLSL", "glsl").env("LAVIS_LOG", "lavis=info");
    let desktop = Desktop::run(&folder, viewer);
    let shows = |color| {
        desktop.see("the square has its color", [128, 64], |picture| extent(picture, color).is_some())
    };
    shows(RED);
    eventually("the shaders are watched", || desktop.log().contains("watching").then_some(()));

    let source = folder.text("glsl/lib/material.glsl");
    let edit = |color| folder.write("glsl/lib/material.glsl", source.replace("= color.rgb;", color));
    edit("= color.grb;");
    shows(GREEN);
    edit("= colour;");
    eventually("the error shows", || desktop.log().contains("material.glsl:").then_some(()));
    shows(GREEN);
    desktop.quit();
}
