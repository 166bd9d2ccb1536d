//! What a build script's author sees.

use std::fs;

use lavis_shader_build::{Error, Shaders};

fn build(files: &[(&str, &str)]) -> Result<String, Error> {
    let (source, out) = (tempfile::tempdir()?, tempfile::tempdir()?);
    for (name, text) in files {
        let path = source.path().join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, text)?;
    }
    Shaders::new(source.path()).build_into(out.path())?;
    Ok(fs::read_to_string(out.path().join("shaders.rs"))?)
}

#[test]
fn an_error_in_an_include_names_its_file_and_line() {
    let files =
        [("a.comp", "#version 460\n#include \"b.glsl\"\nvoid main() {}"), ("b.glsl", "\n\nfloat x = nope;")];
    let message = build(&files).unwrap_err().to_string();
    assert!(message.contains("b.glsl:3") && message.contains("nope"), "{message}");
}

#[test]
fn structs_are_padded_as_the_spirv_says() {
    let shader = "\u{feff}#version 460\r
        struct Item { float a; vec3 b; vec2 c; };
        layout(set = 2, binding = 0) buffer Items { Item items[]; };
        void main() { items[0].a = 1.0; }";
    let code = build(&[("a.comp", shader)]).unwrap();
    for part in ["_pad4: [u32; 3]", "_pad28: [u32; 1]", "size_of::<Item>() == 48", "pub r#items"] {
        assert!(code.contains(part), "{part} is not in {code}");
    }
}

#[test]
fn one_name_with_two_layouts_is_refused() {
    let shader = |ty: &str| {
        format!(
            "#version 460\nlayout(set = 2, binding = 0) buffer Tally {{ {ty} n; }};\nvoid main() {{ n++; }}"
        )
    };
    let message =
        build(&[("a.comp", &shader("uint")), ("b.comp", &shader("float"))]).unwrap_err().to_string();
    assert!(message.contains("`Tally` has another layout"), "{message}");
}

#[test]
fn two_shaders_of_one_name_are_refused() {
    let shader = "#version 460\nvoid main() {}";
    let message = build(&[("a/blur.comp", shader), ("b/blur.comp", shader)]).unwrap_err().to_string();
    assert!(message.contains("shader `blur`") && message.contains("the same name"), "{message}");
}

#[test]
fn constants_become_rust_or_are_left_out() {
    let glsl = "const uint A = 1u << 4, B = ~0U;
const uint C = (A+1u) * 0xFFu; // a, b
const uint OCTAL = 010;
const uint CALL = max(A, B), FLOAT = uint(2.5), CHOICE = A > 1 ? 2 : 3;
const uint LIST[2] = {1, 2};";
    let code = build(&[("a.glsl", glsl)]).unwrap();
    let constants: Vec<_> = code.lines().filter_map(|line| Some(line.split_once("pub const ")?.1)).collect();
    assert_eq!(
        constants,
        ["A: u32 = 1 << 4;", "B: u32 = !0;", "C: u32 = (A+1) * 0xff;", "OCTAL: u32 = 0o10;"]
    );
}
