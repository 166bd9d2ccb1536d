//! Compiles a shader or a material for the C API, with Lavis's includes and no Cargo.

use std::{env, error::Error, fs, path::PathBuf, process::ExitCode};

use lavis_shader_build::Shaders;

const USAGE: &str = "Usage: lavis-glslc [-I FOLDER]... -o OUTPUT FILE...

Compiles NAME.vert, NAME.frag or NAME.comp to SPIR-V, for lavisCreateShader;
or NAME.vertex, NAME.surface or both to a material, for lavisCreateMaterialShader.

  -o OUTPUT  The file to write
  -I FOLDER  Where #include looks, before Lavis's own GLSL in ../share/lavis/glsl beside this program";

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("{}", error.to_string().trim_end());
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn Error>> {
    let (mut files, mut folders, mut output) = (Vec::new(), Vec::new(), None);
    let mut arguments = env::args_os().skip(1).map(PathBuf::from);
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some("-h" | "--help") => {
                println!("{USAGE}");
                return Ok(());
            }
            Some("-o") => output = arguments.next(),
            Some("-I") => folders.push(arguments.next().ok_or(USAGE)?),
            Some(option) if option.starts_with("-I") => folders.push(option[2..].into()),
            Some(option) if option.starts_with('-') => return Err(USAGE.into()),
            _ if !argument.is_file() => return Err(format!("{}: no such file", argument.display()).into()),
            _ => files.push(argument),
        }
    }
    let output = output.ok_or(USAGE)?;
    folders.push(env::current_exe()?.canonicalize()?.with_file_name("..").join("share/lavis/glsl"));
    let shaders = folders[1..].iter().fold(Shaders::new(&folders[0]), Shaders::include);
    let bytes = shaders.compile_files(&files, tempfile::tempdir()?.path())?;
    Ok(fs::write(&output, bytes).map_err(|error| format!("{}: {error}", output.display()))?)
}
