//! Shaders and materials as files, which the C API takes at run time.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{
    Error, Shaders,
    compile::{Stage, Variant, compile},
    materials,
};

/// The first line of a material's file. Its shaders hold private bindings, so only the same release can read it.
const MATERIAL_HEADER: &str = concat!("lavis material ", env!("CARGO_PKG_VERSION"), "\n");

impl Shaders {
    /// The SPIR-V of one shader, or the file of the material that one or two functions make up.
    /// `scratch` is a folder for the files on the way.
    #[doc(hidden)]
    pub fn compile_files(&self, files: &[PathBuf], scratch: &Path) -> Result<Vec<u8>, Error> {
        if let [file] = files
            && let Some(stage) = Stage::of(file)
        {
            let module = compile(file, stage, &self.folders, scratch, Variant::Plain)?;
            return Ok(fs::read(scratch.join(module.file_name))?);
        }
        let kinds: Vec<_> = files.iter().map(|file| file.extension().and_then(|end| end.to_str())).collect();
        if !matches!(
            kinds[..],
            [Some("vertex" | "surface")]
                | [Some("vertex"), Some("surface")]
                | [Some("surface"), Some("vertex")]
        ) {
            let cause = "give one .vert, .frag or .comp file, or a material's .vertex and .surface files";
            return Err(Error::Glsl(cause.into()));
        }
        // After the header, each shader is a line with its name and its size, and then its SPIR-V. The last line shows
        // that none is missing.
        let mut bytes = Vec::from(MATERIAL_HEADER);
        for file in files {
            for (name, module) in materials::shaders_around(file, &self.folders, scratch)? {
                bytes.extend(format!("{name} {}\n", 4 * module.words.len()).bytes());
                bytes.extend(module.words.iter().flat_map(|word| word.to_le_bytes()));
            }
        }
        bytes.extend(b"end 0\n");
        Ok(bytes)
    }
}
