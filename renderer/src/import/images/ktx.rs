//! KTX2: Basis Universal, and the plain formats that a texture can hold.

use std::io::Read;

use ktx2::{Format, Header, Level, LevelIndex, SupercompressionScheme};

use super::{Levels, check_size};
use crate::import::data::slice;
use crate::import::error::{Result, malformed};
use crate::import::limits::Budget;
use crate::import::{ErrorKind, Options};
use crate::scene::TextureFormat;

/// No format here takes more than this for a pixel or a block, which bounds what a level may claim.
const MAX_BYTES_PER_PIXEL: u64 = 16;

pub(super) fn decode(bytes: &[u8], options: &Options, budget: &Budget) -> Result<Levels> {
    let (header, levels) = layout(bytes).ok_or_else(|| malformed("the KTX2 file is truncated or damaged"))?;
    let size = [header.pixel_width, header.pixel_height.max(1)];
    check_size(size, TextureFormat::Rgba8, budget)?;
    if header.pixel_depth > 1 || header.layer_count > 1 || header.face_count > 1 {
        return Err(ErrorKind::Unsupported.because("it is a KTX2 volume, array or cube, not one picture"));
    }
    let max_bytes = |level: usize| {
        size.iter().map(|side| u64::from(side >> level).max(1)).product::<u64>() * MAX_BYTES_PER_PIXEL
    };
    if header.level_count > size[0].max(size[1]).ilog2() + 1
        || levels.iter().enumerate().any(|(index, level)| level.uncompressed_byte_length > max_bytes(index))
    {
        return Err(malformed("the KTX2 file's levels do not fit its size"));
    }
    let (format, channels) = match header.format {
        #[cfg(feature = "basis")]
        None => return basis(bytes, options),
        Some(Format::R8_UNORM | Format::R8_SRGB) => (TextureFormat::Rgba8, 1),
        Some(Format::R8G8B8_UNORM | Format::R8G8B8_SRGB) => (TextureFormat::Rgba8, 3),
        Some(Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB) => (TextureFormat::Rgba8, 4),
        Some(Format::R16G16B16A16_SFLOAT) => (TextureFormat::Rgba16Float, 4),
        Some(Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK) if options.bc7 => (TextureFormat::Bc7, 4),
        #[cfg(not(feature = "basis"))]
        None => return Err(ErrorKind::Unsupported.because("Basis Universal needs the cargo feature `basis`")),
        Some(other) => {
            return Err(ErrorKind::Unsupported.because(format!("the KTX2 format {other:?} cannot be shown")));
        }
    };
    let level = |(index, level): (usize, &Level)| {
        let stored = inflate(level, header.supercompression_scheme)?;
        let bytes: Vec<u8> = match (format, channels) {
            (_, 1) => stored.iter().flat_map(|&grey| [grey, grey, grey, 255]).collect(),
            (_, 3) => stored.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect(),
            (TextureFormat::Rgba16Float, _) => {
                let number = |&bits| half::f16::from_le_bytes(bits).to_f32();
                super::halves(&stored.as_chunks().0.iter().map(number).collect::<Vec<_>>(), 4, 1.0)
            }
            _ => stored,
        };
        let fits = bytes.len() as u64 == format.byte_count(size.map(|side| (side >> index).max(1)));
        if fits {
            Ok(bytes)
        } else {
            Err(malformed(format!("the KTX2 file's level {index} has the wrong length")))
        }
    };
    Ok(Levels {
        size,
        format,
        levels: levels.iter().enumerate().map(level).collect::<Result<_>>()?,
        scale: 1.0,
    })
}

/// `ktx2::Reader` would also parse the color descriptor, which is not needed and overflows when damaged.
fn layout(bytes: &[u8]) -> Option<(Header, Vec<Level<'_>>)> {
    let (header, rest) = bytes.split_first_chunk()?;
    let header = Header::from_bytes(header).ok()?;
    let entries = rest.as_chunks().0.get(..header.level_count.max(1) as usize)?;
    let level = |LevelIndex { byte_offset, byte_length, uncompressed_byte_length }| {
        Some(Level { data: slice(bytes, byte_offset, byte_length)?, uncompressed_byte_length })
    };
    Some((header, entries.iter().map(LevelIndex::from_bytes).map(level).collect::<Option<_>>()?))
}

fn inflate(level: &Level, scheme: Option<SupercompressionScheme>) -> Result<Vec<u8>> {
    match scheme {
        None => Ok(level.data.to_vec()),
        Some(SupercompressionScheme::Zstandard) => {
            let mut bytes = Vec::new();
            let stream = ruzstd::decoding::StreamingDecoder::new(level.data).map_err(malformed)?;
            stream.take(level.uncompressed_byte_length).read_to_end(&mut bytes).map_err(malformed)?;
            Ok(bytes)
        }
        Some(other) => {
            Err(ErrorKind::Unsupported.because(format!("KTX2 compressed with {other:?} is not read")))
        }
    }
}

#[cfg(feature = "basis")]
fn basis(bytes: &[u8], options: &Options) -> Result<Levels> {
    use basisu::{DecodeFlags, TargetFormat, Transcoder};
    let damaged = |error| malformed(format!("the Basis Universal data cannot be decoded: {error:?}"));
    let transcoder = Transcoder::new(bytes).map_err(damaged)?;
    let (size, count) = (<[u32; 2]>::from(transcoder.base_dimensions()), transcoder.level_count());
    // Blocks cannot be scaled, so a picture that needs mip levels made, or shrinking, is unpacked.
    let keeps_blocks =
        options.bc7 && count > 1 && size[0].max(size[1]) >> (count - 1) <= options.max_texture_side;
    let (format, target) = match keeps_blocks {
        true => (TextureFormat::Bc7, TargetFormat::Bc7Rgba),
        false => (TextureFormat::Rgba8, TargetFormat::Rgba32),
    };
    let levels =
        (0..count).map(|level| transcoder.transcode(level, target, DecodeFlags::NONE).map_err(damaged));
    Ok(Levels { size, format, levels: levels.collect::<Result<_>>()?, scale: 1.0 })
}
