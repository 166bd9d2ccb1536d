//! `lavis render`, and the set-up that `bench` shares with it.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result};
use image::{DynamicImage, ImageFormat, Rgba32FImage, RgbaImage};
use lavis::gpu::Device;
use lavis_platform::{Headless, Pixels, open_device};

use crate::{
    exit::Invalid,
    files::Output,
    options::Options,
    stage::{Source, Stage},
    tracy,
};

pub fn run(source: Source, options: &Options, path: &Path) -> Result<()> {
    let file = PictureFile::claim(path, options)?;
    let _tracy = tracy::Session::start(options.machine.wait_for_tracy);
    let bytes = on_device(options, |device| {
        let (stage, mut host) = set_up(device, source, options, file.pixels)?;
        Ok(host.picture(stage.camera, &stage.settings, stage.time(0, 1.0 / 24.0))?)
    })?;
    file.write(bytes)
}

/// Runs `work` on the chosen device, and fails if validation objected to it or to the clean-up after it.
pub fn on_device<T>(options: &Options, work: impl FnOnce(&Arc<Device>) -> Result<T>) -> Result<T> {
    let device = open_device(options.machine.device.as_deref(), options.machine.validate)?;
    let (instance, result) = (device.instance().clone(), work(&device));
    drop(device);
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
    host.renderer().set_scene(scene)?;
    host.renderer().set_timing(options.machine.timing(false));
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
        let (output, format) = Output::claim_picture(path, &[ImageFormat::Png, ImageFormat::OpenExr])?;
        let pixels = if format == ImageFormat::OpenExr { Pixels::Linear32 } else { Pixels::Srgb8 };
        Ok(Self { pixels, output, format, size: options.shot.size })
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
