//! The `lavis` command.

mod bench;
mod compare;
mod devices;
mod edits;
mod exit;
mod files;
mod headless;
mod inspect;
mod lab;
mod look_files;
mod mesh_cache;
mod options;
mod parse;
mod pipeline_cache;
mod preview;
mod render;
mod samples;
mod settings_page;
mod stage;
mod texture;
mod tracy;
mod viewer;

#[allow(missing_docs, clippy::all)]
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::{io::Write, path::PathBuf, process::ExitCode, time::Instant};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use exit::Printer;
use options::{Options, Typed};
use stage::Source;

/// Draws glTF scenes with toon and physically based shading. With no command it opens a window.
#[derive(Parser)]
#[command(name = "lavis", version, args_conflicts_with_subcommands = true, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: Subject,
}

#[derive(clap::Args)]
struct Subject {
    /// A .gltf, .glb or .vrm file; by default the built-in town
    file: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Subject {
    fn source(&self) -> Source<'_> {
        self.file.as_deref().map_or(Source::Sample(lavis_samples::town()), Source::File)
    }
}

#[derive(Subcommand)]
enum Command {
    /// Open a window
    View(Subject),
    /// Write a picture, or a sequence
    Render {
        /// A .png, or an .exr with linear radiance before tone mapping
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        args: render::Args,
        #[command(flatten)]
        subject: Subject,
    },
    /// Time frames and their passes
    Bench {
        #[command(flatten)]
        args: bench::Args,
        #[command(flatten)]
        subject: Subject,
    },
    /// Explain a frame: its passes, barriers and memory
    Inspect {
        /// A self-contained .html page, or the same as .json
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        subject: Subject,
    },
    /// Compare two pictures, or two bench files
    Compare(compare::Args),
    /// Make a tile, a normal map or a DUDV map from a picture
    #[command(subcommand)]
    Texture(texture::Command),
    /// List the samples, or open one
    Samples(samples::Args),
    /// List every setting, as Markdown
    Settings,
    /// List the Vulkan devices, and the optional paths that each has
    Devices,
    /// Print a script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Write man pages into a folder
    Man { folder: PathBuf },
}

fn run(command: Command, matches: &ArgMatches, start: Instant) -> anyhow::Result<()> {
    match command {
        Command::View(subject) => viewer::run(subject.source(), &subject.options),
        Command::Render { output, args, subject } => {
            render::run(subject.source(), &subject.options, &args, &output)
        }
        Command::Bench { args, mut subject } => {
            subject.options.shot.is_real_time = true;
            bench::run(subject.source(), &subject.options, &args, start)
        }
        Command::Inspect { output, subject } => inspect::run(subject.source(), &subject.options, &output),
        Command::Compare(args) => compare::run(&args),
        Command::Texture(command) => texture::run(&command),
        Command::Samples(args) => samples::run(&args, &Typed::all(matches)),
        Command::Settings => Ok(settings_page::write(&mut Printer)?),
        Command::Devices => devices::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lavis", &mut script);
            Ok(Printer.write_all(&script)?)
        }
        Command::Man { folder } => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .map_err(|error| anyhow::anyhow!("cannot write into {}: {error}", folder.display())),
    }
}

fn main() -> ExitCode {
    let start = Instant::now();
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("LAVIS_LOG", "off,lavis=warn"))
        .format(|out, record| {
            let level = record.level().as_str().to_lowercase().replace("warn", "warning");
            writeln!(out, "{level}: {}", exit::printable(&record.args().to_string()))
        })
        .init();
    // Tracy shows these names. If the threads cannot be made, rayon says so when they are first needed.
    rayon::ThreadPoolBuilder::new().thread_name(|index| format!("lavis worker {index}")).build_global().ok();
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome = match (cli.command, matches.subcommand()) {
        (Some(command), Some((_, own))) => run(command, own, start),
        _ => refuse_mistyped_command(&cli.view).and_then(|()| run(Command::View(cli.view), &matches, start)),
    };
    exit::status(outcome)
}

/// Where a file may stand, clap takes any word for one.
fn refuse_mistyped_command(view: &Subject) -> anyhow::Result<()> {
    let Some(word) = view.file.as_ref().filter(|file| !file.exists() && file.extension().is_none()) else {
        return Ok(());
    };
    let commands: Vec<_> =
        Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect();
    Err(exit::Usage(format!("`{}` is neither a file nor one of {}", word.display(), commands.join(", ")))
        .into())
}
