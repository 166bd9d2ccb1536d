//! `lavis render`, and the set-up that `bench` shares with it.

mod film;
mod sequence;

use std::{ops::RangeInclusive, path::Path, sync::Arc};

use anyhow::{Context, Result};
use image::{DynamicImage, ImageFormat, Rgba32FImage, RgbaImage};
use lavis::gpu::Device;
use lavis_platform::{Headless, Pixels, open_device};

use crate::{
    exit::Invalid,
    files::{Output, format_of},
    options::Options,
    parse,
    pipeline_cache::PipelineCache,
    stage::{Source, Stage},
    tracy,
};
use film::Film;

const FORMATS: [ImageFormat; 2] = [ImageFormat::Png, ImageFormat::OpenExr];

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
        match options.shot.time.or(stage.clip.map(|_| 0.0)) {
            Some(seconds) => film.shoot(&mut host, &mut stage, seconds),
            None => Ok(host.picture(stage.camera, &stage.settings, stage.time(0, film.fps.recip()))?),
        }
    })?;
    file.write(bytes)
}

/// Runs `work` on the chosen device, and fails if validation objected to it or to the clean-up after it.
pub fn on_device<T>(options: &Options, work: impl FnOnce(&Arc<Device>) -> Result<T>) -> Result<T> {
    let device = open_device(options.machine.device.as_deref(), options.machine.validate)?;
    let (instance, cache) = (device.instance().clone(), PipelineCache::load(&device));
    let result = work(&device);
    drop((cache, device));
    Invalid::check(&instance)?;
    result
}

pub fn set_up(
    device: &Arc<Device>,
    source: Source,
    options: &Options,
    pixels: Pixels,
) -> Result<(Stage, Headless)> {
    let (stage, scene) = Stage::load(source, options, device)?;
    let mut host = Headless::new(device, options.shot.size, pixels)?;
    source.install(scene, host.renderer())?;
    host.renderer().set_timing(options.machine.timing(false));
    host.renderer().set_switches(options.economies.switches());
    host.set_frames_in_flight(if options.economies.one_frame_in_flight { 1 } else { 2 });
    Ok((stage, host))
}

/// Where a headless picture goes.
pub struct PictureFile {
    pub pixels: Pixels,
    output: Output,
    format: ImageFormat,
    size: [u32; 2],
}

impl PictureFile {
    pub fn claim(path: &Path, options: &Options) -> Result<Self> {
        let (output, format) = Output::claim_picture(path, &FORMATS)?;
        Ok(Self { pixels: Self::pixels_of(path)?, output, format, size: options.shot.size })
    }

    fn pixels_of(path: &Path) -> Result<Pixels> {
        Ok(if format_of(path, &FORMATS)? == ImageFormat::OpenExr { Pixels::Linear32 } else { Pixels::Srgb8 })
    }

    pub fn write(&self, bytes: Vec<u8>) -> Result<()> {
        let [width, height] = self.size;
        let picture = match self.pixels {
            Pixels::Srgb8 => RgbaImage::from_raw(width, height, bytes).map(DynamicImage::from),
            _ => {
                let mut pixels: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(&bytes);
                // OpenEXR's colors are premultiplied.
                pixels
                    .iter_mut()
                    .for_each(|[color @ .., alpha]| color.iter_mut().for_each(|value| *value *= *alpha));
                Rgba32FImage::from_raw(width, height, pixels.into_flattened()).map(DynamicImage::from)
            }
        };
        self.output.write_picture(&picture.context("the device returned too few pixels")?, self.format)
    }
}
