//! A user's own material: Lavis's shaders, compiled once more round the user's functions.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use crate::{
    Error,
    bindings::Generator,
    compile::{Module, Stage, Variant, compile},
};

const VERTEX_SHADER: &str = "visibility/skinning.comp";
const SURFACE_SHADERS: [&str; 11] = [
    "gbuffer/gbuffer.frag",
    "shadows/shadow_cutout.frag",
    "shadows/shadow_tint.frag",
    "transparency/peel.frag",
    "lighting/emission.frag",
    "lighting/layered.frag",
    "transparency/blended.frag",
    "transparency/blended_tail.frag",
    "transparency/glass.frag",
    "transparency/water/water.frag",
    "post/glow/glow_emitters.frag",
];

/// A module with a `MATERIAL` for each name among the `.vertex` and `.surface` files.
pub fn modules(files: &[PathBuf], folders: &[PathBuf], out: &Path) -> Result<String, Error> {
    let mut materials = BTreeMap::<String, String>::new();
    for own in files {
        let name = own.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        for (replaced, module) in shaders_around(own, folders, out)? {
            let program = Generator::program(&replaced, &[module])
                .map_err(|cause| Error::Interface { program: name.clone(), cause })?;
            *materials.entry(name.clone()).or_default() += &(program + ",\n");
        }
    }
    let module = |(name, programs)| {
        format!(
            "#[doc = \"The material `{name}`.\"]\n#[allow(unused, clippy::all)]\npub mod {name} {{\nuse ::lavis::shaders::Shape;\n\
             #[doc = \"Its code.\"]\npub static MATERIAL: ::lavis::shaders::MaterialCode = \
             ::lavis::shaders::MaterialCode {{ name: {name:?}, programs: &[{programs}] }};\n}}\n"
        )
    };
    Ok(materials.into_iter().map(module).collect())
}

/// Each of Lavis's shaders that calls the function in `own`, with its name. Any other kind of file has none.
pub fn shaders_around(own: &Path, folders: &[PathBuf], out: &Path) -> Result<Vec<(String, Module)>, Error> {
    let (stage, shaders) = match own.extension().and_then(|end| end.to_str()) {
        Some("vertex") => (Stage::Compute, &[VERTEX_SHADER][..]),
        Some("surface") => (Stage::Fragment, &SURFACE_SHADERS[..]),
        _ => return Ok(Vec::new()),
    };
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let compile = |shader: &&str| {
        let path = folders.iter().rev().map(|folder| folder.join(shader)).find(|path| path.is_file());
        let path = path.ok_or_else(|| Error::Interface {
            program: stem(own),
            cause: "a material needs Lavis's GLSL, so its crate must depend on `lavis-shaders`".into(),
        })?;
        Ok((stem(&path), compile(&path, stage, folders, out, Variant::Custom(own))?))
    };
    // Collected first, so that the error is the same on every run.
    shaders.par_iter().map(compile).collect::<Vec<_>>().into_iter().collect()
}
