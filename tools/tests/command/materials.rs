//! `--material`, and the material lab.

use image::RgbaImage;

use crate::{
    desktop::Desktop,
    model::{GREEN, PLAIN, RED, extent},
    support::{Folder, eventually},
};

const PAINT: &str = r##"{
  "version": 1,
  "parameters": { "metal": { "value": 0, "min": 0, "max": 1 } },
  "base_color": "#00ff00",
  "metallic": "metal"
}"##;

#[test]
fn a_file_takes_the_place_of_a_models_material() {
    let folder = Folder::with_square();
    folder.write("a=b.json", PAINT);
    let render =
        |options| format!("render square.gltf {PLAIN} --size 16x16 --show albedo -o out.png {options}");
    for options in ["--material a=b.json", "--material wood --material 0=a=b.json"] {
        folder.succeed(&render(options));
        assert_eq!(extent(&folder.picture("out.png"), GREEN), Some([4, 4, 12, 12]));
    }
    folder.write("bad.json", PAINT.replace("metallic", "metalic"));
    folder.refuse(&render("--material bad.json"), "bad.json: line 5: `metalic`: there is no such key");
    folder.refuse(&render("--material oak"), "`oak` is neither a file nor one of wood, marble");
    folder.refuse(&render("--material Door=wood"), "there is no material `Door`; the scene has \"0\"");
}

#[test]
fn a_material_file_of_the_first_version_opens() {
    let folder = Folder::with_square();
    folder.write("brick.json", include_str!("../data/material-1.json"));
    folder.succeed(&format!(
        "render square.gltf {PLAIN} --size 64x64 --show albedo --material brick.json -o out.png"
    ));
    let picture = folder.picture("out.png");
    let bricks =
        picture.pixels().filter(|pixel| pixel.0 != RED && pixel[0] > pixel[2].saturating_add(30)).count();
    assert!(bricks > 32 * 32 / 2, "{bricks} pixels of brick");
}

#[test]
#[ignore = "slow"]
fn the_lab_applies_what_is_typed_and_its_sliders_write_back() {
    const SIZE: [u32; 2] = [800, 500];
    let folder = Folder::new();
    folder.write("paint.json", PAINT);
    let options = "--material paint.json --size 800x500 --time 0 --only none --aa none --validate";
    let desktop = Desktop::open(&folder, &format!("samples material-lab {options}"));
    // Only the thumbnail of the base color has such pure ones.
    let has = |color| move |seen: &RgbaImage| seen.pixels().filter(|pixel| pixel.0 == color).count() > 500;
    desktop.see("the base color is green", SIZE, has(GREEN));

    eventually("a slider changes the text that is saved", || {
        desktop.xdotool("mousemove 690 122 sleep 0.3 mousedown 1 sleep 1 mouseup 1 sleep 0.3");
        desktop.xdotool("mousemove 28 201 sleep 0.3 click 1 sleep 0.3");
        let saved = folder.text("paint.json");
        let (before, rest) = saved.split_once("\"value\": ")?;
        let (value, after) = rest.split_once(',')?;
        assert_eq!(format!("{before}\"value\": 0,{after}"), PAINT);
        (value.parse::<f32>().unwrap() > 0.2).then_some(())
    });

    desktop.xdotool("mousemove 150 270 sleep 0.3 click 1 sleep 0.3 key ctrl+a");
    desktop.xdotool(r#"type {"version":1,"base_color":[1,0,0]}"#);
    desktop.see("the base color is red", SIZE, has(RED));
    desktop.xdotool("mousemove 400 20 sleep 0.3 click 1 sleep 1");
    desktop.quit();
}
