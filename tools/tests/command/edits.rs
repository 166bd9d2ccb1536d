//! Flying, selecting and editing in the viewer, and the file that keeps the result.

use image::RgbaImage;

use crate::{
    desktop::Desktop,
    model::{BLUE, PLAIN, RED, extent},
    support::{Folder, eventually},
};

fn has_outline(seen: &RgbaImage) -> bool {
    seen.pixels().any(|pixel| pixel[0] > 240 && (140..180).contains(&pixel[1]) && pixel[2] < 60)
}

#[test]
#[ignore = "slow"]
fn the_keys_fly_and_the_view_found_by_hand_renders_again() {
    let (folder, size) = (Folder::with_square(), [200, 80]);
    let shot = format!("square.gltf {PLAIN} --size 200x80 --time 0");
    let desktop = Desktop::open(&folder, &shot);
    desktop.see("the square shows", size, |seen| extent(seen, RED) == Some([80, 20, 120, 60]));
    let fly = |key, what, test: &dyn Fn([u32; 4]) -> bool| {
        desktop.see(what, size, |seen| {
            desktop.xdotool(&format!("key --delay 60 {key}"));
            extent(seen, RED).is_some_and(test)
        })
    };
    fly("s", "it is farther", &|[left, _, right, _]| right - left < 37);
    fly("d", "it is to the left", &|[left, _, right, _]| left + right < 196);
    fly("e", "it is below", &|[_, top, _, bottom]| top + bottom > 84);

    desktop.xdotool("key p");
    eventually("a picture is saved", || folder.path("lavis-0001.png").exists().then_some(()));
    desktop.xdotool("key ctrl+s key p");
    eventually("another is saved", || folder.path("lavis-0002.png").exists().then_some(()));
    folder.succeed(&format!("render {shot} --edits edits.json -o rendered.png"));
    folder.succeed(&format!("bench {shot} --edits edits.json --frames 1 --warmup 0 -o timed.png"));
    let rendered = folder.picture("rendered.png");
    assert!(rendered == folder.picture("lavis-0002.png"));
    let height = |picture: &RgbaImage| extent(picture, RED).map(|[_, top, _, bottom]| [top, bottom]);
    assert_eq!(height(&folder.picture("timed.png")), height(&rendered));
    desktop.see("the window shows the same", size, |seen| *seen == rendered);
    desktop.quit();
    let another = Desktop::open(&folder, &shot);
    another.see("it opens as before", size, |seen| extent(seen, RED) == Some([80, 20, 120, 60]));
    another.xdotool("key ctrl+s");
    eventually("it saves beside the first file", || folder.path("edits-2.json").exists().then_some(()));
    another.quit();
    let again = Desktop::open(&folder, &format!("{shot} --edits edits.json"));
    again.see("it opens there", size, |seen| *seen == rendered);
    again.quit();
}

#[test]
fn a_click_selects_a_key_hides_and_the_wheel_passes_a_double_clicked_pivot() {
    let (folder, size) = (Folder::with_square(), [200, 80]);
    let desktop = Desktop::open(&folder, &format!("square.gltf {PLAIN} --size 200x80 --time 0"));
    let is_empty = |seen: &RgbaImage| seen.pixels().all(|pixel| pixel.0 == BLUE);
    desktop.see("the square shows", size, |seen| extent(seen, RED).is_some() && !has_outline(seen));
    desktop.xdotool("mousemove 100 40 click 1");
    desktop.see("it is outlined", size, has_outline);
    desktop.xdotool("key h");
    desktop.see("it is hidden", size, is_empty);
    desktop.xdotool("key h mousemove 10 10 click 1");
    desktop
        .see("it is back, and not selected", size, |seen| extent(seen, RED).is_some() && !has_outline(seen));
    desktop.xdotool("mousemove 117 23 click --repeat 2 --delay 1 1");
    desktop.see("its corner is in the middle", size, |seen| {
        extent(seen, RED).is_some_and(|[_, top, right, _]| right < 110 && top > 30)
    });
    desktop.xdotool("click --repeat 60 --delay 1 4");
    desktop.see("the camera has gone through", size, is_empty);
    desktop.quit();
}

#[test]
fn the_panel_edits_a_material_and_adds_a_lamp() {
    let (folder, size) = (Folder::with_square(), [800, 400]);
    let desktop = Desktop::open(&folder, &format!("square.gltf {PLAIN} --size 800x400 --time 0 --env 0,0,0"));
    let see = |what, test: &dyn Fn([u8; 4]) -> bool| desktop.see(what, size, |seen| test(seen[(410, 200)].0));
    see("the square shows", &|pixel| pixel == RED);
    desktop.xdotool("mousemove 410 200 click 1");
    desktop.see("it is outlined", size, has_outline);
    desktop.xdotool("key Tab");
    desktop.see("its shading is offered", size, |seen| {
        seen[(790, 146)].0 != BLUE && (540..700).any(|x| seen[(x, 140)][0] == 0 && seen[(x, 140)][1] > 60)
    });
    desktop.xdotool("mousemove 556 146 click 1");
    see("as PBR it is dark", &|pixel| pixel[0] < 10);
    desktop.xdotool("mousemove 575 40 click 1");
    see("the lamp lights it", &|pixel| pixel[0] > 60);
    desktop.xdotool("mousemove 575 16 click 1");
    let saved = eventually("the edits are saved", || std::fs::read(folder.path("edits.json")).ok());
    let saved: serde_json::Value = serde_json::from_slice(&saved).unwrap();
    assert_eq!(saved["materials"][0]["shading"], "pbr");
    assert!(saved["lights"][0]["position"][2].as_f64().unwrap() > 0.1, "{saved}");
    desktop.quit();
}

#[test]
fn a_file_of_version_1_applies_whole_and_a_mistake_is_named() {
    let folder = Folder::with_square();
    folder.write("edits.json", include_str!("../data/edits-1.json"));
    let render =
        format!("render square.gltf {PLAIN} --size 200x80 --env 0,0,0 --edits edits.json -o out.png");
    folder.succeed(&render);
    assert_eq!(extent(&folder.picture("out.png"), [255, 255, 0, 255]), Some([90, 30, 110, 50]));
    folder.write("edits.json", "\u{feff}{\"hidden\": [{\"index\": 0}]}\r\n");
    folder.succeed(&render);
    assert_eq!(extent(&folder.picture("out.png"), RED), None);

    for (edits, cause) in [
        (r#"{"version": 2, "decals": []}"#, "it has version 2"),
        (r#"{"hiden": []}"#, "hiden"),
        (r#"{"hidden": [{"name": "door"}]}"#, "hidden[0]: the model has no node named \"door\""),
        (r#"{"hidden": [{"name": ""}]}"#, "give one of the indices"),
        (r#"{"materials": [{"index": 0, "roughness": 2}]}"#, "from 0 to 1"),
        (r#"{"lights": [{"index": 0}]}"#, "the model has no light 0"),
        (r#"{"camera": {"eye": [0, 0, 0], "rotation": [0, 0, 0, 0]}}"#, "its rotation is 0"),
    ] {
        folder.write("edits.json", edits);
        folder.refuse(&render, cause);
    }
}
