//! `lavis render`.

mod film;
mod sequence;

use std::{ops::RangeInclusive, path::Path};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{
    headless::{PictureFile, on_device, set_up},
    options::Options,
    parse,
    stage::Source,
    tracy,
};
use film::Film;

#[derive(clap::Args)]
#[group(id = "sequence", requires = "output", args = ["range", "fps", "turntable", "resume"])]
#[command(next_help_heading = "Sequences", group = clap::ArgGroup::new("timed").args(["range", "time"]))]
pub struct Args {
    /// Write these frames, each at its number over --fps; #### in OUT becomes the number
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse::frames)]
    pub range: Option<RangeInclusive<u32>>,
    #[command(flatten)]
    film: Film,
    /// Keep the frames that are already written
    #[arg(long, requires = "range", conflicts_with = "time")]
    resume: bool,
}

pub fn run(source: Source, options: &Options, args: &Args, path: &Path) -> Result<()> {
    let mut options = options.clone();
    options.shot.from_all_sides = args.film.turntable.is_some();
    let _tracy = tracy::Session::start(options.machine.wait_for_tracy);
    match args.range.clone() {
        Some(range) => sequence::run(source, &options, args, path, range),
        None => write_one(source, &options, args.film, path),
    }
}

fn write_one(source: Source, options: &Options, film: Film, path: &Path) -> Result<()> {
    let file = PictureFile::claim(path, options)?;
    let bytes = on_device(options, |device| {
        // A turntable circles the same point whatever the time.
        let mut aimed = options.clone();
        aimed.shot.time = film.turntable.map_or(options.shot.time, |_| Some(0.0));
        let (mut stage, mut host) = set_up(device, source, &aimed, file.pixels)?;
        if stage.settings.reference.active {
            // It shows only if standard error is a terminal.
            let style = ProgressStyle::with_template("Tracing paths {wide_bar} {percent}%, {eta} left")?;
            let bar = ProgressBar::new(1000).with_style(style).with_finish(ProgressFinish::AndClear);
            host.on_progress(move |progress| bar.set_position((progress * 1000.0) as u64));
        }
        match options.shot.time.or(stage.clip.map(|_| 0.0)) {
            Some(seconds) => {
                let scale = film.opening_scale(&mut host, &mut stage)?;
                film.shoot(&mut host, &mut stage, seconds, scale)
            }
            None => Ok(host.render(stage.camera, &stage.settings, stage.time(0, film.fps.recip()))?),
        }
    })?;
    file.write(bytes)
}
