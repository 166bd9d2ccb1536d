//! Compiles a folder of GLSL in a build script, and writes Rust types from the SPIR-V.
//!
//! Each `NAME.comp`, `NAME.frag` or `NAME.vert` becomes a module `NAME` with a struct `Bindings`, which has
//! a field for every resource, specialization constant and push constant that the shader uses. A `.frag`
//! and a `.vert` of one name are one program. Files that end in `.glsl` are for `#include`, which takes each
//! file once; their unindented `const uint` lines of integer arithmetic become Rust constants. `NAME.vertex` and
//! `NAME.surface` hold a material's own functions, and become `NAME::MATERIAL`. Two shaders cannot have one file name,
//! even in different folders.
//!
//! ```no_run
//! // build.rs
//! lavis_shader_build::Shaders::new("glsl").build();
//! // In the crate: mod shaders { include!(concat!(env!("OUT_DIR"), "/shaders.rs")); }
//! ```

mod bindings;
mod clashes;
mod compile;
mod constants;
mod layouts;
mod materials;
mod spirv;
mod standalone;

use std::{
    collections::BTreeMap,
    env, fs, io,
    path::{Path, PathBuf},
};

use compile::{Module, Stage, Variant};
use rayon::prelude::*;

/// Why the shaders could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The compiler's messages, each with its file and line.
    #[error("{0}")]
    Glsl(String),
    /// A shader's interface has no Rust equivalent.
    #[error("shader `{program}`: {cause}")]
    Interface {
        /// The shader's name.
        program: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A folder of shaders to build.
#[derive(Clone, Debug)]
pub struct Shaders {
    /// The shaders' own folder first.
    folders: Vec<PathBuf>,
    is_built_in: bool,
}

impl Shaders {
    /// The shaders in `folder` and below it. If the crate depends on `lavis-shaders`, they can include its files.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let lavis = env::var_os("DEP_LAVIS_SHADERS_GLSL").map(PathBuf::from);
        Self { folders: [folder.into()].into_iter().chain(lavis).collect(), is_built_in: false }
    }

    /// Adds a folder in which `#include` looks.
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// For `lavis-shaders` itself, which defines the types that other crates' shaders refer to.
    #[doc(hidden)]
    pub fn built_in(self) -> Self {
        Self { is_built_in: true, ..self }
    }

    /// Writes `shaders.rs` into Cargo's `OUT_DIR`, or fails the build with the compiler's messages.
    pub fn build(&self) {
        for folder in &self.folders {
            println!("cargo::rerun-if-changed={}", folder.display());
        }
        if let Err(error) = self.build_into(Path::new(&env::var_os("OUT_DIR").unwrap_or_default())) {
            error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
        }
    }

    /// Writes only `NAME.STAGE.spv` for each shader, mesh shaders too, for code that makes its own layouts.
    #[doc(hidden)]
    pub fn build_unreflected(&self) -> Result<(), Error> {
        println!("cargo::rerun-if-changed={}", self.folders[0].display());
        let (out, mut files) = (PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()), Vec::new());
        list_files(&self.folders[0], &mut files)?;
        for path in &files {
            if let Some(stage) =
                Stage::of(path).or(path.extension().filter(|end| *end == "mesh").map(|_| Stage::Mesh))
            {
                compile::compile(path, stage, &self.folders, &out, Variant::Plain)?;
            }
        }
        Ok(())
    }

    /// Writes `shaders.rs` and the SPIR-V that it includes into `out`.
    pub fn build_into(&self, out: &Path) -> Result<(), Error> {
        let mut files = Vec::new();
        list_files(&self.folders[0], &mut files)?;
        files.sort();
        check_names(&files)?;

        // By name: a program's modules, and the same with ray queries if any of them traces.
        let mut programs = BTreeMap::<String, [Vec<Module>; 2]>::new();
        let shaders: Vec<_> = files.iter().filter_map(|path| Some((path, Stage::of(path)?))).collect();
        let compile = |&(path, stage): &(&PathBuf, _)| {
            let plain = compile::compile(path, stage, &self.folders, out, Variant::Plain)?;
            let with_ray_query = match plain.traces_rays() {
                true => compile::compile(path, stage, &self.folders, out, Variant::RayQuery)?,
                false => plain.clone(),
            };
            Ok::<_, Error>([plain, with_ray_query])
        };
        let modules: Vec<_> = shaders.par_iter().map(compile).collect();
        for ((path, _), versions) in shaders.into_iter().zip(modules) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            programs
                .entry(name)
                .or_default()
                .iter_mut()
                .zip(versions?)
                .for_each(|(all, module)| all.push(module));
        }

        let root = if self.is_built_in { "crate" } else { "::lavis::shaders" };
        let mut generator = bindings::Generator::new(root);
        for (program, modules) in programs {
            generator.add(&program, &modules).map_err(|cause| Error::Interface { program, cause })?;
        }
        let mut code = generator.finish() + &materials::modules(&files, &self.folders, out)?;
        for path in files.iter().filter(|path| path.extension().is_some_and(|end| end == "glsl")) {
            code.extend(fs::read_to_string(path)?.lines().flat_map(constants::of_line));
        }
        Ok(fs::write(out.join("shaders.rs"), code)?)
    }
}

/// A shader's module and its SPIR-V are named after its file alone, so a namesake in another folder would overwrite them.
fn check_names(files: &[PathBuf]) -> Result<(), Error> {
    let is_material = |path: &Path| path.extension().is_some_and(|end| end == "vertex" || end == "surface");
    let mut by_name = BTreeMap::new();
    for path in files.iter().filter(|path| Stage::of(path).is_some() || is_material(path)) {
        if let Some(other) = by_name.insert(path.file_name(), path) {
            return Err(Error::Interface {
                program: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                cause: format!("{} and {} have the same name; rename one", other.display(), path.display()),
            });
        }
    }
    Ok(())
}

fn list_files(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { list_files(&path, files)? } else { files.push(path) }
    }
    Ok(())
}
