//! `lavis samples`.

mod lesson;
mod pages;
mod suite;

use std::{
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::{Context, Result, bail, ensure};
use lavis_samples::{SAMPLES, lessons::LESSONS};

use crate::{
    exit::Usage,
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
    if let (true, Some(folder)) = (args.suite.all, &args.output) {
        return args.suite.run(folder, args.options.machine.device.as_deref(), typed);
    }
    let Some(name) = &args.name else {
        ensure!(args.output.is_none(), Usage("-o needs a sample's name, or --all".into()));
        let width = all().map(|(name, _)| name.len()).max().unwrap_or(0);
        return Ok(all().try_for_each(|(name, about)| writeln!(stdout(), "{name:width$}  {about}"))?);
    };
    if let Some(found) = LESSONS.iter().find(|lesson| lesson.name.eq_ignore_ascii_case(name)) {
        if let Some(option) = lesson::first_unknown(typed).or(args.render.range.as_ref().map(|_| "range")) {
            bail!(Usage(format!("the sample `{name}` records its own commands, and takes no --{option}")));
        }
        return lesson::run(found, &args.options, args.output.as_deref());
    }
    let sample = SAMPLES.iter().find(|sample| sample.name.eq_ignore_ascii_case(name)).with_context(|| {
        let names: Vec<_> = all().map(|(name, _)| name).collect();
        format!("there is no sample `{name}`; the samples are {}", names.join(", "))
    })?;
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
