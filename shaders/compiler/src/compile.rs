//! One GLSL file to SPIR-V.

use std::{
    cell::RefCell,
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use shaderc::{
    CompileOptions, Compiler, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv,
};

use crate::{Error, clashes, spirv};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
    /// Only for shaders that are not reflected.
    Mesh,
}

impl Stage {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "vert" => Some(Self::Vertex),
            "frag" => Some(Self::Fragment),
            "comp" => Some(Self::Compute),
            _ => None,
        }
    }

    /// Its `VkShaderStageFlagBits`.
    pub fn bit(self) -> u32 {
        match self {
            Self::Vertex => 0x1,
            Self::Fragment => 0x10,
            Self::Compute => 0x20,
            Self::Mesh => 0x80,
        }
    }

    fn kind(self) -> ShaderKind {
        match self {
            Self::Vertex => ShaderKind::Vertex,
            Self::Fragment => ShaderKind::Fragment,
            Self::Compute => ShaderKind::Compute,
            Self::Mesh => ShaderKind::Mesh,
        }
    }
}

#[derive(Clone)]
pub struct Module {
    pub stage: Stage,
    pub words: Vec<u32>,
    /// Beside `shaders.rs`.
    pub file_name: String,
    /// The GLSL after preprocessing.
    pub source: String,
}

/// Which of a shader's versions to compile.
#[derive(Clone, Copy, PartialEq)]
pub enum Variant<'p> {
    Plain,
    /// It traces with `VK_KHR_ray_query`.
    RayQuery,
    /// It defines `CUSTOM`, and ends with the code that calls a material's function in this file.
    Custom(&'p Path),
}

impl Module {
    /// Whether it includes `lib/trace.glsl`, and so needs [`Variant::RayQuery`] too.
    pub fn traces_rays(&self) -> bool {
        self.source.contains("#pragma lavis_traces_rays")
    }
}

/// Compiles `path` into `out`, unless it and its includes are as they were last time.
pub fn compile(
    path: &Path,
    stage: Stage,
    folders: &[PathBuf],
    out: &Path,
    variant: Variant,
) -> Result<Module, Error> {
    let glsl = |error: shaderc::Error| match error {
        shaderc::Error::CompilationError(_, messages) => Error::Glsl(messages),
        other => Error::Glsl(format!("{}: {other}", path.display())),
    };
    let user_file = if let Variant::Custom(file) = variant { Some(file) } else { None };
    let included = RefCell::new(HashSet::new());
    // What goes before the user's file; `None` leaves that file out.
    let prelude = RefCell::new(None::<String>);
    let mut options = CompileOptions::new().map_err(glsl)?;
    // SPIR-V 1.5 states a workgroup's size as literals.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    options.set_optimization_level(OptimizationLevel::Performance);
    options.set_generate_debug_info(); // keeps the names that reflection reads
    options.set_warnings_as_errors();
    if stage == Stage::Fragment {
        options.add_macro_definition("LAVIS_FRAGMENT_STAGE", None);
    }
    if variant == Variant::RayQuery {
        options.add_macro_definition("LAVIS_RAY_QUERY", None);
    }
    if user_file.is_some() {
        options.add_macro_definition("CUSTOM", None);
    }
    options.set_include_callback(|name, _, from, _| {
        let beside = Path::new(from).parent().into_iter();
        let mut candidates =
            beside.chain(folders.iter().map(PathBuf::as_path)).map(|folder| folder.join(name));
        if name == "the user's file" {
            let content = prelude.borrow().as_ref().map(|prelude| format!("{prelude}#include \"its text\""));
            return Ok(ResolvedInclude {
                resolved_name: name.into(),
                content: content.unwrap_or_default() + "\n",
            });
        }
        let user_text = user_file.filter(|_| name == "its text").map(Path::to_path_buf);
        let found = user_text
            .or_else(|| candidates.find(|path| path.is_file()))
            .ok_or_else(|| format!("no file {name}"))?;
        let is_first = included.borrow_mut().insert(found.canonicalize().map_err(|error| error.to_string())?);
        let content =
            if is_first { read_text(&found).map_err(|error| error.to_string())? } else { "\n".into() };
        Ok(ResolvedInclude { resolved_name: found.display().to_string(), content })
    });

    let compiler = Compiler::new().map_err(glsl)?;
    let (mut source, name) = (read_text(path)?, path.display().to_string());
    let preprocess = |source: &str| {
        included.borrow_mut().clear();
        compiler.preprocess(source, &name, "main", Some(&options)).map(|text| text.as_text()).map_err(glsl)
    };
    if user_file.is_some() {
        let function = if stage == Stage::Compute { "vertex" } else { "surface" };
        source += &format!("\n#include \"lib/material/custom_{function}.glsl\"\n");
        let lavis_alone = preprocess(&source)?;
        let mut files: Vec<_> = included.borrow().iter().cloned().chain([path.to_owned()]).collect();
        files.sort();
        let undefines = files.iter().map(|file| Ok(clashes::undefines(&read_text(file)?)));
        let undefines = undefines.collect::<Result<String, Error>>()?;
        prelude.replace(Some(undefines.clone()));
        prelude.replace(Some(undefines + &clashes::renames(&lavis_alone, &preprocess(&source)?)));
    }
    let expanded = preprocess(&source)?;
    let names =
        user_file.into_iter().chain([path]).map(|path| path.file_name().unwrap_or_default().display());
    let file_name = names.map(|name| format!("{name}.")).collect::<String>() + "spv";
    let file_name =
        if variant == Variant::RayQuery { file_name.replacen('.', "_ray_query.", 1) } else { file_name };
    let (binary, last_source) = (out.join(&file_name), out.join(format!("{file_name}.source")));
    if !fs::read_to_string(&last_source).is_ok_and(|last| last == expanded) {
        included.borrow_mut().clear();
        let artifact = compiler
            .compile_into_spirv(&source, stage.kind(), &name, "main", Some(&options))
            .map_err(glsl)?;
        let words = spirv::without_source(artifact.as_binary());
        fs::write(&binary, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?;
        fs::write(&last_source, &expanded)?;
    }
    let words = fs::read(&binary)?.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)).collect();
    Ok(Module { stage, words, file_name, source: expanded })
}

fn read_text(path: &Path) -> std::io::Result<String> {
    Ok(fs::read_to_string(path)?.trim_start_matches('\u{feff}').to_owned())
}
