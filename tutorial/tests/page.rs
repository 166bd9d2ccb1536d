//! The code that `docs/tutorial.md` shows is the code that this crate compiles.

use std::{fs, path::Path};

fn read(path: impl AsRef<Path>) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}")).replace("\r\n", "\n")
}

/// The page's blocks of code, shell commands aside, each with the file name that stands alone above it.
fn blocks() -> Vec<(String, String)> {
    let page = read("../docs/tutorial.md");
    let parts: Vec<_> = page.split("```").collect();
    let named = parts.as_chunks().0.iter().filter_map(|[text, block]| {
        let (language, code) = block.split_once('\n')?;
        let name = text.trim_end().lines().last()?.trim_matches(['`', ':']);
        (language != "sh").then(|| (name.to_owned(), code.to_owned()))
    });
    named.collect()
}

#[test]
fn each_block_of_the_page_is_a_file_of_the_crate() {
    // The reader's crate has a package of its own, and lies beside the clone.
    let dependencies = |manifest: &str| {
        manifest.split_once("[dependencies]").expect("dependencies").1.replace("../lavis/", "../")
    };
    for (name, code) in blocks() {
        match name.as_str() {
            "Cargo.toml" => assert_eq!(dependencies(&code), dependencies(&read(&name))),
            _ => assert_eq!(code, read(&name), "docs/tutorial.md differs from tutorial/{name}"),
        }
    }
}

#[test]
fn each_file_of_the_crate_is_on_the_page() {
    let mut files = vec!["Cargo.toml".to_owned(), "build.rs".to_owned()];
    for folder in ["src", "examples", "glsl"] {
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
            files.push(format!("{folder}/{}", entry.unwrap().file_name().display()));
        }
    }
    let mut shown: Vec<_> = blocks().into_iter().map(|(name, _)| name).collect();
    files.sort();
    shown.sort();
    assert_eq!(shown, files);
}
