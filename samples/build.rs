//! Compiles the samples' own shaders, and lists their reference pictures.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    lavis_shader_build::Shaders::new("glsl").build();
    lavis_shader_build::Shaders::new("raw-glsl")
        .build_unreflected()
        .map_err(|error| io::Error::other(error.to_string()))?;

    println!("cargo::rerun-if-changed=references");
    let mut rows = String::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("references"))? {
        let path = entry?.path();
        rows += &format!("({:?}, include_bytes!({path:?})),", path.file_name().unwrap_or_default());
    }
    fs::write(
        Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("references.rs"),
        format!("&[{rows}]"),
    )
}
