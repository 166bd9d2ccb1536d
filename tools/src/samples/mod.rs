//! `lavis samples`.

mod judge;
mod lesson;
mod pages;
mod process;
mod still;
mod suite;

use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lavis_samples::{SAMPLES, lessons::LESSONS};

use crate::{
    exit::{Printer, Usage},
    inspect, lab,
    options::{Options, Typed},
    render,
    stage::Source,
    viewer,
};

#[derive(clap::Args)]
pub struct Args {
    /// The sample to open; without it, they are listed
    name: Option<String>,
    /// Write its picture, as .png or .exr, or its frame explained, as .html, and open no window; with --all, a folder
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    render: render::Args,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    suite: suite::Suite,
}

pub fn run(args: &Args, typed: &[Typed]) -> Result<()> {
    let known = |wanted: &str| {
        all().map(|(name, _)| name).find(|name| name.eq_ignore_ascii_case(wanted)).with_context(|| {
            let names: Vec<_> = all().map(|(name, _)| name).collect();
            format!("there is no sample `{wanted}`; the samples are {}", names.join(", "))
        })
    };
    let name = args.name.as_deref().map(known).transpose()?;
    let lesson = LESSONS.iter().find(|lesson| Some(lesson.name) == name);
    if let Some((lesson, option)) =
        lesson.zip(lesson::first_unknown(typed).or(args.render.range.as_ref().map(|_| "range")))
    {
        bail!(Usage(format!(
            "the sample `{}` records its own commands, and takes no --{option}",
            lesson.name
        )));
    }
    if let (true, Some(folder)) = (args.suite.all, &args.output) {
        ensure!(args.render.range.is_none(), Usage("--all draws stills, and takes no --range".into()));
        args.options.look.check()?;
        return args.suite.run(folder, name, args.options.machine.device.as_deref(), typed);
    }
    if let Some(lesson) = lesson {
        return lesson::run(lesson, &args.options, args.output.as_deref());
    }
    let Some(sample) = SAMPLES.iter().find(|sample| Some(sample.name) == name) else {
        ensure!(args.output.is_none(), Usage("-o needs a sample's name, or --all".into()));
        ensure!(typed.is_empty(), Usage(format!("--{} needs a sample's name, or --all", typed[0].name)));
        let width = all().map(|(name, _)| name.len()).max().unwrap_or(0);
        return Ok(all().try_for_each(|(name, about)| writeln!(Printer, "{name:width$}  {about}"))?);
    };
    match &args.output {
        Some(output) if inspect::is_page(output) => {
            ensure!(
                args.render.range.is_none(),
                Usage("a page explains one frame, and takes no --range".into())
            );
            inspect::run(Source::Sample(sample), &args.options, output)
        }
        Some(output)
            if args.render.range.is_none()
                && lab::is_lab(Source::Sample(sample))
                && lab::has_room(&args.options, output) =>
        {
            lab::write_still(Source::Sample(sample), &args.options, output)
        }
        Some(output) => render::run(Source::Sample(sample), &args.options, &args.render, output),
        None => viewer::run(Source::Sample(sample), &args.options),
    }
}

/// Each name, with its line.
fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lessons = LESSONS.iter().map(|lesson| (lesson.name, lesson.about));
    SAMPLES.iter().map(|sample| (sample.name, sample.about)).chain(lessons)
}
