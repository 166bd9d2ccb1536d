//! `lavis texture`: tiles and the maps that water needs.

mod gradients;
mod tile;

use std::path::PathBuf;

use anyhow::Result;
use image::{ColorType, DynamicImage, ImageFormat};

use crate::files::{Output, read_picture};
use crate::parse;
use gradients::Green;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make any photo into a tile that repeats with no seam
    Seamless {
        #[command(flatten)]
        files: Files,
        /// The tile's size; by default all of the photo but the overlap
        #[arg(long, value_name = "WxH", value_parser = parse::size)]
        size: Option<[u32; 2]>,
        /// The fraction of the tile in which opposite edges are blended
        #[arg(long, value_name = "FRACTION", default_value = "0.25", value_parser = parse::within(0.01..=1.0))]
        overlap: f32,
    },
    /// Make a normal map, reading brightness as height
    Normal {
        #[command(flatten)]
        files: Files,
        /// How far white stands above black, in pixels
        #[arg(long, value_name = "PIXELS", default_value = "8", allow_negative_numbers = true,
              value_parser = parse::within(-1e5..=1e5))]
        height: f32,
        /// Which way green points
        #[arg(long, default_value = "up")]
        green: Green,
    },
    /// Make a DUDV map: the change in a normal map's red across, and in its green down
    Dudv {
        #[command(flatten)]
        files: Files,
        /// Multiplies the change per pixel; by default the largest change fills the range
        #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = parse::within(-1e5..=1e5))]
        scale: Option<f32>,
        /// Which way the normal map's green points
        #[arg(long, default_value = "up")]
        green: Green,
    },
}

#[derive(clap::Args)]
pub struct Files {
    /// A PNG, JPEG or TGA file, grey or color, of 8 or 16 bits
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A .png, which keeps 16 bits, or a .jpg or .tga
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(command: &Command) -> Result<()> {
    let (Command::Seamless { files, .. } | Command::Normal { files, .. } | Command::Dudv { files, .. }) =
        command;
    let formats = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga];
    let (output, format) = Output::claim_picture(&files.output, &formats)?;
    let input = read_picture(&files.input)?;
    let color = input.color();
    let result: DynamicImage = match *command {
        Command::Seamless { size, overlap, .. } => tile::seamless(input.into_rgba32f(), size, overlap).into(),
        Command::Normal { height, green, .. } => {
            gradients::normals(&input.to_luma32f(), height, green).into()
        }
        Command::Dudv { scale, green, .. } => gradients::dudv(&input.into_rgb32f(), scale, green).into(),
    };
    output.write_picture(&stored(result, color, format), format)
}

/// With the input's depth and alpha, as far as the format holds them.
fn stored(result: DynamicImage, input: ColorType, format: ImageFormat) -> DynamicImage {
    let is_deep = input.bytes_per_pixel() > input.channel_count() && format == ImageFormat::Png;
    let has_alpha = input.has_alpha() && result.color().has_alpha() && format != ImageFormat::Jpeg;
    match (is_deep, has_alpha) {
        (true, true) => result.into_rgba16().into(),
        (true, false) => result.into_rgb16().into(),
        (false, true) => result.into_rgba8().into(),
        (false, false) => result.into_rgb8().into(),
    }
}
