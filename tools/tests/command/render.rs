use crate::{
    model::{BLUE, GREEN, PLAIN, RED, extent},
    support::Folder,
};

fn square(options: &str) -> image::RgbaImage {
    let folder = Folder::with_square();
    folder.succeed(&format!("render square.gltf -o out.png --size 128x64 {PLAIN} {options}"));
    folder.picture("out.png")
}

#[test]
fn cameras_are_the_files_or_the_options() {
    assert_eq!(extent(&square(""), RED), Some([48, 16, 80, 48]));
    assert_eq!(extent(&square("--camera far"), RED), Some([56, 24, 72, 40]));
    assert_eq!(extent(&square("--eye -1,0,2 --target=-1,0,0 --fov 90"), RED), Some([64, 16, 96, 48]));
}

#[test]
fn a_lut_grades_the_picture_in_each_style_and_a_damaged_one_is_refused() {
    let folder = Folder::with_square();
    let render = format!("render square.gltf -o out.png --size 128x64 {PLAIN} --lut look.cube");
    folder.write("look.cube", "LUT_1D_SIZE 2\n0 1 0\n0 one 1\n");
    folder.refuse(&render, "look.cube: line 3: `one` is not a finite number");
    folder.write("look.cube", "LUT_1D_SIZE 2\n0 1 0\n0 1 0\n");
    for style in ["pbr", "toon"] {
        folder.succeed(&format!("{render} --style {style}"));
        assert!(folder.picture("out.png").pixels().all(|pixel| pixel.0 == GREEN));
    }
}

#[test]
fn time_scene_and_variant_choose_what_is_drawn() {
    assert_eq!(extent(&square("--time 0.5"), RED), Some([64, 16, 96, 48]));
    assert_eq!(
        extent(&square("--time 2.25 --animation slide --variant green"), GREEN),
        Some([56, 16, 88, 48])
    );
    assert!(square("--scene empty").pixels().all(|pixel| pixel.0 == BLUE));
}

#[test]
fn an_expression_is_set_by_name_at_rest_and_over_an_animation() {
    assert_eq!(extent(&square("--expression sick"), GREEN), Some([48, 16, 80, 48]));
    let halfway = square("--expression sick=0.5 --time 0.5");
    // A half lies between two bytes of sRGB.
    assert!(matches!(halfway[(90, 32)].0, [187 | 188, 187 | 188, 0, 255]) && halfway[(56, 32)].0 == BLUE);
    let folder = Folder::with_square();
    folder.refuse("render square.gltf -o out.png --expression smug", "the choices are: 0 \"sick\"");
    folder.refuse_usage("render square.gltf -o out.png --expression sick=2", "from 0 to 1");
}

#[test]
fn an_exr_holds_radiance_and_options_win_over_a_file() {
    let folder = Folder::with_square();
    folder.write("look.json", "\u{feff}{\r\n\"background\": [3, 0.25, 0],\r\n\"exposure\": 9\r\n}");
    folder
        .succeed("render square.gltf -o OUT.EXR --size 64x64 --settings look.json --exposure 1 --only none");
    let picture = image::open(folder.path("OUT.EXR")).unwrap().into_rgba32f();
    assert_eq!((picture[(2, 2)].0, picture[(32, 32)].0), ([3.0, 0.25, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]));
}

#[test]
fn an_environment_file_keeps_a_sun_that_is_too_bright_for_half_floats() {
    let folder = Folder::new();
    let triangle = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "corners.bin", "byteLength": 36}]}"#;
    folder.write("triangle.gltf", triangle);
    folder.write("corners.bin", [-1f32, -1., 0., 1., -1., 0., 0., 1., 0.].map(f32::to_le_bytes).concat());
    let sun = |x, y| if (x, y) == (192, 64) { [400_000.0, 40_000.0, 0.0] } else { [0.0; 3] };
    for name in ["sun.hdr", "sun.exr"] {
        folder.save(name, image::Rgb32FImage::from_fn(256, 128, |x, y| sun(x, y).into()));
        folder.succeed(&format!(
            "render triangle.gltf -o out.exr --size 16x16 --aa none --only none --env {name}"
        ));
        let [red, green, ..] = image::open(folder.path("out.exr")).unwrap().into_rgba32f()[(8, 8)].0;
        assert!(green > 1.0 && (red / green - 10.0).abs() < 0.3, "{name}: {red}, {green}");
    }
}

#[test]
fn what_cannot_be_done_gets_one_message_and_harms_no_file() {
    let folder = Folder::with_square();
    folder.write("out.png", "precious");
    folder.write("broken.glb", "glTF");
    folder.write("look.json", "{\n\"shadows\": {\"sise\": 1}}");
    for (arguments, cause) in [
        ("missing.glb", "missing.glb"),
        ("broken.glb", "broken.glb"),
        ("square.gltf --camera side", "far"),
        ("square.gltf --animation walk", "slide"),
        ("square.gltf --eye 1,1,1 --target 1,1,1", "the same point"),
        ("square.gltf --device no-such-card", "no-such-card"),
        ("square.gltf --settings look.json", "look.json: line 2: there is no setting `shadows.sise`"),
    ] {
        folder.refuse(&format!("render {arguments} -o out.png"), cause);
    }
    folder.refuse("render square.gltf -o out.jpg", "must end in .png or .exr");
    folder.refuse("view square.gltf", "no display");
    folder.refuse("samples nothing", "town");
    for arguments in ["render -o out.png", "devices"] {
        let mut command = folder.lavis(arguments);
        command.env("VK_DRIVER_FILES", "none.json").env("VK_ICD_FILENAMES", "none.json");
        folder.refuse_command(&mut command, "no Vulkan driver");
    }
    assert_eq!(std::fs::read(folder.path("out.png")).unwrap(), b"precious");
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::new();
    for (options, cause) in [
        ("--size 0x9", "WIDTHxHEIGHT"),
        ("--eye 1,2", "X,Y,Z"),
        ("--with sparkles", "shadows"),
        ("--set shadow.size=64", "the nearest is `shadows.size`"),
        ("--exposure -1", "`exposure` must be"),
    ] {
        folder.refuse_usage(&format!("render -o out.png {options}"), cause);
    }
}

#[test]
fn the_town_is_the_default_scene_and_a_listed_sample() {
    let folder = Folder::new();
    assert!(folder.succeed("samples").contains("town"));
    assert!(folder.succeed("devices").contains("the default"));
    folder.succeed("samples town -o sample.png --size 96x54 --validate");
    folder.succeed("render -o default.png --size 96x54");
    let town = folder.picture("sample.png");
    assert!(town == folder.picture("default.png"));
    assert!(town.pixels().collect::<std::collections::HashSet<_>>().len() > 100);
}
