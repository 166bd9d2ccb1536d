//! Containers, encodings, uris, and what is refused.

use std::fs;
use std::path::{Path, PathBuf};

use lavis::import::{self, ErrorKind, ImportError, Model, Options};
use serde_json::json;

use crate::builder::{Gltf, assert_warned, faces};

pub fn inputs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs")
}

fn from_bytes(bytes: Vec<u8>) -> Result<Model, ImportError> {
    import::from_bytes(bytes, None, &Options::default())
}

/// The triangle as a .gltf whose buffer has this uri, beside its data under `Cartés/a b.bin`.
fn beside(uri: impl Fn(&Path) -> String) -> Result<Model, ImportError> {
    let (folder, mut file) = (tempfile::tempdir().unwrap(), Gltf::triangle());
    fs::create_dir(folder.path().join("Cartés")).unwrap();
    fs::write(folder.path().join("Cartés/a b.bin"), &file.binary).unwrap();
    file.json["buffers"][0]["uri"] = uri(folder.path()).into();
    fs::write(folder.path().join("model.gltf"), file.json.to_string()).unwrap();
    import::load(folder.path().join("model.gltf"), &Options::default())
}

#[test]
fn each_broken_file_is_refused_with_its_name_and_cause() {
    let table = fs::read_to_string(inputs().join("refuse/expected.tsv")).unwrap();
    assert!(table.lines().count() > 10);
    for (name, words) in table.lines().skip(1).map(|line| line.split_once('\t').unwrap()) {
        let message =
            import::load(inputs().join("refuse").join(name), &Options::default()).unwrap_err().to_string();
        let cause = message.split_once(name).unwrap().1.to_lowercase();
        assert!(words.to_lowercase().split('|').any(|word| cause.contains(word)), "{message}");
    }
}

#[test]
fn uris_are_found_however_they_are_spelled() {
    let data = "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAA\r\nAAAAAAAAAAAAAAAAgD8AAAAA";
    for uri in [
        "Cartés/a%20b.bin",
        "Cartés/a b.bin",
        ".\\CARTE\u{301}S\\A B.BIN",
        "Cartés/../Cartés/a+b.bin",
        "Cartés/a b.bin?v=2",
        data,
    ] {
        assert_eq!(faces(&beside(|_| uri.into()).unwrap()), faces(&Gltf::triangle().load()), "{uri}");
    }
}

#[test]
fn uris_reach_only_regular_files_by_relative_paths() {
    let absolute = |folder: &Path| folder.join("Cartés/a b.bin").display().to_string();
    let refusals = [
        beside(absolute),
        beside(|folder| absolute(folder).replace('/', "%2F")),
        beside(|folder| format!("file://{}", absolute(folder))),
        beside(|_| "C:\\Cartés\\a b.bin".into()),
        beside(|_| "https://example.invalid/a.bin".into()),
    ];
    for refusal in refusals {
        assert!(refusal.unwrap_err().cause.contains("only a relative uri"));
    }
    assert!(beside(|_| "Cartés".into()).unwrap_err().cause.contains("not a regular file"));
    #[cfg(unix)]
    {
        let pipe = |folder: &Path| {
            assert!(
                std::process::Command::new("mkfifo").arg(folder.join("pipe")).status().unwrap().success()
            );
            "pipe".into()
        };
        assert!(beside(pipe).unwrap_err().cause.contains("not a regular file"));
    }
}

#[test]
fn json_is_read_as_tools_write_it() {
    let file = Gltf::triangle().with("scenes", json!([{"name": "Café", "nodes": [0]}]));
    let text = file.json.to_string();
    let spellings = [
        [b"\xef\xbb\xbf", text.as_bytes(), b"\r\n\0\0"].concat(),
        text.chars().map(|c| c as u8).collect(),
        text.replace("\"count\":3", r#""count":3,"name":"\"NaN","min":[NaN,-Infinity,Infinity]"#).into(),
        format!("\u{feff}{text}{}", " ".repeat(text.chars().count() % 2 + 1))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        text.replace("\"count\":3", "\"count\":3.0")
            .replace("\"mesh\":0", "\"mesh\":0e0,\"name\":null")
            .into(),
    ];
    for spelling in spellings {
        let model = from_bytes([file.glb_with_text(spelling), b"trailing".to_vec()].concat()).unwrap();
        assert_eq!((faces(&model).len(), &*model.scene_names[0]), (1, "Café"));
    }
}

#[test]
fn a_glb_cut_anywhere_is_called_truncated() {
    let whole = Gltf::triangle().glb();
    for length in 4..whole.len() {
        assert!(from_bytes(whole[..length].to_vec()).unwrap_err().cause.contains("truncated"), "{length}");
    }
}

#[test]
fn other_things_under_a_models_name_are_named() {
    for (bytes, word) in
        [(&b"\n<!DOCTYPE html>"[..], "HTML"), (b"PK\x03\x04", "zip"), (b"{}", "asset.version")]
    {
        assert!(from_bytes(bytes.to_vec()).unwrap_err().cause.contains(word));
    }
}

#[test]
fn faults_are_named_with_their_place() {
    let triangle = Gltf::triangle;
    triangle()
        .with("nodes", json!([{"mesh": 0, "scale": "big"}]))
        .assert_refused("nodes[0].scale: invalid type");
    triangle().with("nodes", json!([{"mesh": 4}])).assert_refused("nodes[0]: meshes[4] does not exist");
    triangle().with("nodes", json!([{"mesh": 0, "scale": [1e39, 1, 1]}])).assert_refused("nodes[0]");
    triangle().with("nodes", json!([{"mesh": 0, "scale": [1e30, 1, 1]}])).assert_refused("the scene's edge");
    triangle().wearing(json!({"normalTexture": {"index": 2}})).assert_refused("textures[2] does not exist");
    triangle().with("asset", json!({"version": "2.1", "minVersion": "2.1"})).assert_refused("needs glTF 2.1");
}

#[test]
fn an_unknown_extension_is_one_warning_unless_it_is_required() {
    let names = json!(["X_\u{1b}[2J", "X_\u{1b}[2J", "KHR_materials_unlit"]);
    assert_warned(&Gltf::triangle().with("extensionsUsed", names.clone()).load(), "X_\\u{1b}[2J");
    let error = from_bytes(Gltf::triangle().with("extensionsRequired", names).glb()).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Unsupported);
    assert!(error.to_string().contains("X_\\u{1b}[2J"));
}

#[test]
fn progress_counts_meshes_and_pictures() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let report = move |step: import::Progress| sender.send((step.done, step.total)).unwrap();
    crate::specimens::layered().load_with(|options| options.progress = Some(std::sync::Arc::new(report)));
    let mut steps: Vec<_> = receiver.iter().collect();
    steps.sort();
    assert_eq!(steps, [(1, 2), (2, 2)]);
}

#[test]
fn no_refusal_names_a_rust_type() {
    Gltf::triangle().with("nodes", json!([7])).assert_refused("expected an object");
    Gltf::triangle().with("scene", json!("first")).assert_refused("expected a whole number");
    Gltf::triangle().with("meshes", json!({})).assert_refused("invalid type: object, expected a list");
}
