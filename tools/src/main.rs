//! The `lavis` command.

mod bench;
mod compare;
mod files;
mod parse;
mod reference;
mod texture;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Draws glTF scenes with toon and physically based shading.
#[derive(Parser)]
#[command(name = "lavis", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compare two pictures, or two bench files
    Compare(compare::Args),
    /// Make a tile, a normal map or a DUDV map from a picture
    #[command(subcommand)]
    Texture(texture::Command),
    /// List every setting, as Markdown
    Settings,
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Compare(args) => compare::run(&args),
        Command::Texture(command) => texture::run(&command),
        Command::Settings => Ok(reference::write(&mut io::stdout())?),
    }
}

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("LAVIS_LOG", "error,lavis=warn"))
        .format(|out, record| match record.level() {
            log::Level::Warn => writeln!(out, "warning: {}", record.args()),
            level => writeln!(out, "{}: {}", level.as_str().to_lowercase(), record.args()),
        })
        .init();
    let Err(error) = run(Cli::parse().command) else { return ExitCode::SUCCESS };
    // A reader such as `head` has seen all that it wants.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
