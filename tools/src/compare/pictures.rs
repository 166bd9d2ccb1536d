//! NVIDIA's FLIP: the difference that a viewer sees when flipping between two pictures.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{ColorType, DynamicImage, ImageFormat, RgbImage, Rgba, RgbaImage, imageops};
use nv_flip::{FlipImageFloat, FlipImageRgb8};

use super::Args;
use crate::{
    exit::Printer,
    files::{Output, read_picture},
};

/// Transparent pictures are laid on this, so that the color of an unseen pixel does not count.
const GREY: Rgba<u8> = Rgba([128, 128, 128, 255]);

pub fn compare(args: &Args) -> Result<()> {
    if let Some(output) = args.output.as_ref().and_then(|path| path.canonicalize().ok()) {
        let is_input =
            [&args.a, &args.b].iter().any(|input| input.canonicalize().is_ok_and(|input| input == output));
        ensure!(!is_input, "-o would overwrite one of the pictures");
    }
    let map =
        args.output.as_deref().map(|path| Output::claim_picture(path, &[ImageFormat::Png])).transpose()?;
    let (a, b) = (flattened(&args.a)?, flattened(&args.b)?);
    let errors = flip(&a, &b)?;

    let mut sorted = errors.to_vec();
    sorted.sort_by(f32::total_cmp);
    let mean = sorted.iter().copied().map(f64::from).sum::<f64>() / sorted.len() as f64;
    let (p99, max) = (sorted[sorted.len() * 99 / 100], sorted[sorted.len() - 1]);
    let differing = a.pixels().zip(b.pixels()).filter(|(a, b)| a != b).count();
    writeln!(
        Printer,
        "FLIP mean {mean:.4}, p99 {p99:.4}, max {max:.4}; {differing} of {} pixels differ",
        sorted.len()
    )?;

    if let Some((output, format)) = map {
        output.write_picture(&error_map(&errors)?, format)?;
    }
    let tolerance = args.tolerance.unwrap_or(f32::INFINITY);
    ensure!(mean <= tolerance.into(), "the mean error {mean:.4} is above the tolerance {tolerance}");
    Ok(())
}

pub fn flip(reference: &RgbImage, test: &RgbImage) -> Result<FlipImageFloat> {
    check_sizes(reference, test)?;
    let [reference, test] = [reference, test].map(|it| FlipImageRgb8::with_data(it.width(), it.height(), it));
    Ok(nv_flip::flip(reference, test, nv_flip::DEFAULT_PIXELS_PER_DEGREE))
}

pub fn check_sizes(a: &RgbImage, b: &RgbImage) -> Result<()> {
    let (width, height) = a.dimensions();
    ensure!(
        a.dimensions() == b.dimensions(),
        "the sizes differ: {width}x{height} and {}x{}",
        b.width(),
        b.height()
    );
    Ok(())
}

pub fn error_map(errors: &FlipImageFloat) -> Result<DynamicImage> {
    let colors = errors.apply_color_lut(&nv_flip::magma_lut()).to_vec();
    Ok(RgbImage::from_raw(errors.width(), errors.height(), colors).context("no error map")?.into())
}

pub fn flattened(path: &Path) -> Result<RgbImage> {
    let picture = read_picture(path)?;
    let is_radiance = matches!(picture.color(), ColorType::Rgb32F | ColorType::Rgba32F);
    ensure!(!is_radiance, "{} holds radiance; compare tone-mapped pictures, such as .png", path.display());
    let mut flat = RgbaImage::from_pixel(picture.width(), picture.height(), GREY);
    imageops::overlay(&mut flat, &picture.into_rgba8(), 0, 0);
    Ok(DynamicImage::from(flat).into_rgb8())
}
