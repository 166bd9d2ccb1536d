//! What the commands that open no window share: a device, a host, and the picture's file.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result};
use image::{DynamicImage, ImageFormat, Rgba32FImage, RgbaImage};
use lavis::gpu::{Device, DeviceOptions, Instance, InstanceOptions};
use lavis_platform::{Headless, Pixels};

use crate::{
    exit::Invalid,
    files::{Output, format_of},
    options::Options,
    pipeline_cache::PipelineCache,
    stage::{Source, Stage},
};

const FORMATS: [ImageFormat; 2] = [ImageFormat::Png, ImageFormat::OpenExr];

/// Runs `work` on the chosen device, and fails if validation objected to it or to the clean-up after it.
pub fn on_device<T>(options: &Options, work: impl FnOnce(&Arc<Device>) -> Result<T>) -> Result<T> {
    let (machine, mut of_instance, mut of_device) =
        (&options.machine, InstanceOptions::default(), DeviceOptions::default());
    (of_instance.validate, of_device.describes_pipelines) = (machine.validate, machine.describes_pipelines);
    let instance = Instance::new(&of_instance)?;
    let device = Device::new(
        instance.clone(),
        instance.choose_adapters(machine.device.as_deref())?.remove(0),
        &of_device,
    )?;
    let cache = PipelineCache::load(&device);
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
    source.install(scene, host.renderer_mut())?;
    host.renderer_mut().set_timing(options.machine.timing(false));
    host.renderer_mut().set_counting(options.machine.counting(false));
    host.renderer_mut().set_switches(options.optimizations.switches());
    host.set_frames_in_flight(if options.optimizations.one_frame_in_flight { 1 } else { 2 });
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

    pub fn pixels_of(path: &Path) -> Result<Pixels> {
        Ok(if format_of(path, &FORMATS)? == ImageFormat::OpenExr { Pixels::Linear32 } else { Pixels::Srgb8 })
    }

    pub fn write(&self, bytes: Vec<u8>) -> Result<()> {
        let (_zone, [width, height]) = (lavis::profile::zone("write picture"), self.size);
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
