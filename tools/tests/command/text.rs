//! Text as people save it, and as it comes back to them.

use crate::{model::PLAIN, support::Folder};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn utf_16_settings_and_materials_are_read() {
    let folder = Folder::with_square();
    let (settings, material) = (r#"{"background": [0, 1, 0]}"#, r#"{"version": 1, "base_color": [0, 0, 1]}"#);
    let render = || {
        folder.succeed(
            "render square.gltf --size 16x8 --only none --settings s.json --material m.json -o out.png",
        );
        folder.picture("out.png")
    };
    folder.write("s.json", settings);
    folder.write("m.json", material);
    let clean = render();
    folder.write("s.json", utf16(settings, u16::to_le_bytes));
    folder.write("m.json", utf16(material, u16::to_be_bytes));
    assert!(render() == clean && clean.get_pixel(0, 0).0[1] > 200);
}

#[test]
fn a_refusal_gives_the_line_and_stays_plain_text() {
    let folder = Folder::new();
    let cases = [
        ("{\"outline\": {},\n\"outline\": {}}", "line 2: `outline` is there twice"),
        ("{\"outline\": {\"width\": 1,\n\n\"width\": 2}}", "line 3: `width` is there twice"),
        (r#"{"x\u001b[31m\uffff": 1}"#, r"x\u{1b}[31m\u{ffff}"),
        ("[1]", "invalid type: list, expected an object"),
    ];
    for (text, cause) in cases {
        folder.write("s.json", text);
        folder.refuse("render --settings s.json -o out.png", cause);
    }
    folder.refuse("render \x1b[2J.glb -o out.png", r"\u{1b}[2J.glb");
    folder.write("b.json", r#"{"version": 1, "device": 3}"#);
    folder.refuse("compare b.json b.json", "expected an object");
}

#[test]
fn an_unwritable_standard_error_changes_no_status() {
    let full = std::fs::File::create("/dev/full").unwrap();
    assert_eq!(
        Folder::new().lavis("render missing.glb -o out.png").stderr(full).status().unwrap().code(),
        Some(1)
    );
}

#[test]
fn an_empty_cache_variable_is_unset() {
    let folder = Folder::with_square();
    let mut render = folder.lavis(&format!("render square.gltf {PLAIN} --size 8x8 -o out.png"));
    assert!(
        render.env("LAVIS_CACHE", "").env("XDG_CACHE_HOME", folder.path("home")).status().unwrap().success()
    );
    assert_eq!(folder.path("home/lavis").read_dir().unwrap().count(), 1);
}
