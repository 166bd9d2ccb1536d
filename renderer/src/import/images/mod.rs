//! Decodes image files into textures. The format is told from the bytes, never from a name or a MIME type.

pub(super) mod cube;
mod downscale;
mod ktx;
mod openexr;
mod radiance;
mod textures;

use std::io::Cursor;

use half::f16;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::error::{Result, catch_panic, malformed};
use super::limits::{self, Budget};
use super::{ErrorKind, ImportError, Options};
use crate::scene::{Texture, TextureFormat};
pub(super) use textures::{Pictures, sampling};

/// The empty chunk that closes a PNG. Browsers show a picture that lacks it, so people have such files.
const PNG_END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

/// A picture as it was stored, before it is fitted to the device.
struct Levels {
    size: [u32; 2],
    format: TextureFormat,
    levels: Vec<Vec<u8>>,
    /// What its values were divided by.
    scale: f32,
}

impl Levels {
    /// Half floats end at 65504, so a picture with a brighter sun is scaled as a whole.
    fn of_radiance(size: [u32; 2], numbers: &[f32], channels: usize) -> Self {
        /// Past this an ordinary sky would lose its precision, so the rest is clamped.
        const MAX_SCALE: u32 = 1 << 14;
        let colors = numbers.chunks_exact(channels).flat_map(|pixel| &pixel[..3]);
        let brightest = colors.copied().filter(|number| number.is_finite()).fold(0.0, f32::max);
        let scale =
            ((brightest / f32::from(f16::MAX)).ceil() as u32).min(MAX_SCALE).next_power_of_two() as f32;
        Self {
            size,
            format: TextureFormat::Rgba16Float,
            levels: vec![halves(numbers, channels, scale)],
            scale,
        }
    }
}

/// The texture, and a warning if it had to be scaled down.
pub(super) fn decode(
    name: &str,
    bytes: &[u8],
    options: &Options,
    budget: &Budget,
) -> Result<(Texture, Option<String>)> {
    let mut picture = catch_panic(|| match bytes {
        _ if bytes.starts_with(b"\xabKTX 20") => ktx::decode(bytes, options, budget),
        _ if bytes.starts_with(b"#?") => radiance::decode(bytes, budget),
        _ if bytes.starts_with(openexr::MAGIC) => openexr::decode(bytes, budget),
        _ => decode_ldr(bytes, budget),
    })?;
    let ([width, height], max_side) = (picture.size, options.max_texture_side.max(1));
    let warning = (width.max(height) > max_side)
        .then(|| format!("it is {width}×{height}, and was scaled down to the device's limit of {max_side}"));
    downscale::fit(&mut picture, max_side)?;
    Ok((
        Texture { scale: picture.scale, ..Texture::new(name, picture.size, picture.format, picture.levels)? },
        warning,
    ))
}

/// Checks a size from a header before anything is allocated for it.
fn check_size(size @ [width, height]: [u32; 2], format: TextureFormat, budget: &Budget) -> Result<()> {
    if size.contains(&0) {
        return Err(malformed("the picture has no pixels"));
    }
    limits::PICTURE_SIDE.check(width.max(height).into())?;
    limits::PICTURE_PIXELS.check(u64::from(width) * u64::from(height))?;
    budget.spend(format.byte_count(size))
}

fn undecodable(error: impl std::fmt::Display) -> ImportError {
    malformed(format!("the picture cannot be decoded: {error}"))
}

/// PNG, JPEG, WebP or TGA.
fn decode_ldr(bytes: &[u8], budget: &Budget) -> Result<Levels> {
    let known = image::guess_format(bytes).ok();
    if known == Some(ImageFormat::Png) && !bytes.ends_with(PNG_END) {
        return decode_ldr(&[bytes, PNG_END].concat(), budget);
    }
    let refusal = |error: image::ImageError| match (known, error) {
        (_, image::ImageError::Limits(error)) => ErrorKind::TooLarge.because(format!("too large: {error}")),
        (None, _) => {
            malformed("it is not a readable PNG, JPEG, WebP, KTX2, TGA, Radiance or OpenEXR picture")
        }
        (_, error) => undecodable(error),
    };
    // TGA has no magic number.
    let mut reader = ImageReader::with_format(Cursor::new(bytes), known.unwrap_or(ImageFormat::Tga));
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(refusal)?;
    let (size, format) = (decoder.dimensions().into(), TextureFormat::Rgba8);
    check_size(size, format, budget)?;
    let level = match DynamicImage::from_decoder(decoder).map_err(refusal)? {
        DynamicImage::ImageRgb8(pixels) => {
            pixels.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect::<Vec<_>>().into_flattened()
        }
        other => other.into_rgba8().into_raw(),
    };
    Ok(Levels { size, format, levels: vec![level], scale: 1.0 })
}

/// Four half floats a pixel, each finite and not negative.
fn halves(numbers: &[f32], channels: usize, scale: f32) -> Vec<u8> {
    let half = |number: f32| f16::from_f32(if number > 0.0 { number.min(f16::MAX.into()) } else { 0.0 });
    let pixel = |pixel: &[f32]| {
        [0, 1, 2, 3]
            .map(|i| half(pixel.get(i).map_or(1.0, |it| if i < 3 { it / scale } else { *it })).to_le_bytes())
    };
    numbers.chunks_exact(channels).map(pixel).collect::<Vec<_>>().into_flattened().into_flattened()
}
