//! `lavis compare`: how two pictures or two bench files differ.

mod benches;
pub mod pictures;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use crate::{files::ends_in, parse};

#[derive(clap::Args)]
pub struct Args {
    /// The reference picture, or the earlier bench file
    a: PathBuf,
    /// The picture or the bench file to judge
    b: PathBuf,
    /// Write the pictures' error map, as a .png
    #[arg(short, long, value_name = "MAP")]
    output: Option<PathBuf>,
    /// Fail above this mean FLIP error (by default never), or if a time grows by more than this fraction
    /// and its noise (by default 0.05)
    #[arg(long, value_name = "X", value_parser = parse::within(0.0..=1000.0))]
    tolerance: Option<f32>,
}

pub fn run(args: &Args) -> Result<()> {
    match (ends_in(&args.a, "json"), ends_in(&args.b, "json")) {
        (false, false) => pictures::compare(args),
        (true, true) => {
            ensure!(args.output.is_none(), "-o writes an error map, which only pictures have");
            benches::compare(args)
        }
        _ => bail!("give two pictures or two .json bench files, not one of each"),
    }
}
