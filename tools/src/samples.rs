//! `lavis samples`.

use std::{
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::{Context, Result};
use lavis_samples::SAMPLES;

use crate::{options::Options, render, stage::Source, viewer};

#[derive(clap::Args)]
pub struct Args {
    /// The sample to open; without it, they are listed
    name: Option<String>,
    /// Write its picture, as .png or .exr, and open no window
    #[arg(short, long, value_name = "OUT", requires = "name")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: &Args) -> Result<()> {
    let Some(name) = &args.name else {
        let width = SAMPLES.iter().map(|sample| sample.name.len()).max().unwrap_or(0);
        return Ok(SAMPLES
            .iter()
            .try_for_each(|sample| writeln!(stdout(), "{:width$}  {}", sample.name, sample.about))?);
    };
    let sample = SAMPLES.iter().find(|sample| sample.name.eq_ignore_ascii_case(name)).with_context(|| {
        let names: Vec<_> = SAMPLES.iter().map(|sample| sample.name).collect();
        format!("there is no sample `{name}`; the samples are {}", names.join(", "))
    })?;
    match &args.output {
        Some(output) => render::run(Source::Sample(sample), &args.options, output),
        None => viewer::run(Source::Sample(sample), &args.options),
    }
}
