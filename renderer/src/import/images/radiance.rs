//! Radiance pictures, with either kind of line end and in any of the format's eight row orders.

use std::borrow::Cow;

use image::{DynamicImage, codecs::hdr::HdrDecoder};

use super::{Levels, check_size, undecodable};
use crate::import::error::{Result, malformed};
use crate::import::limits::Budget;
use crate::scene::TextureFormat;

pub(super) fn decode(bytes: &[u8], budget: &Budget) -> Result<Levels> {
    let mut lines = bytes.split_inclusive(|byte| *byte == b'\n');
    let header: Vec<_> =
        lines.by_ref().take_while(|line| !matches!(line, [b'\n'] | [b'\r', b'\n'])).collect();
    let resolution =
        lines.next().ok_or_else(|| malformed("the picture is truncated: its header has no end"))?;
    let body = &bytes[resolution.as_ptr_range().end.addr() - bytes.as_ptr().addr()..];
    let body = if resolution.ends_with(b"\r\n") { without_text_mode(body) } else { body.into() };

    let words = String::from_utf8_lossy(resolution);
    let axes = match words.split_whitespace().collect::<Vec<_>>()[..] {
        [major @ ("-Y" | "+Y"), rows, minor @ ("-X" | "+X"), length]
        | [major @ ("-X" | "+X"), rows, minor @ ("-Y" | "+Y"), length] => {
            rows.parse::<u32>().ok().zip(length.parse::<u32>().ok()).map(|counts| (major, minor, counts))
        }
        _ => None,
    };
    let (major, minor, (rows, length)) =
        axes.ok_or_else(|| malformed("the picture's header does not give its size"))?;
    check_size([length, rows], TextureFormat::Rgba16Float, budget)?;

    // The decoder reads only -Y +X, so it gets a header that says so. Strict mode would accept only `#?RADIANCE`.
    let mut plain: Vec<u8> =
        header.iter().flat_map(|line| [line.trim_ascii_end(), b"\n"]).flatten().copied().collect();
    plain.extend(format!("\n-Y {rows} +X {length}\n").bytes());
    let stored = HdrDecoder::new_nonstrict(std::io::Read::chain(&plain[..], &body[..]))
        .and_then(DynamicImage::from_decoder);
    let mut picture = stored.map_err(undecodable)?;
    if major.ends_with('X') {
        picture = picture.rotate90().fliph();
    }
    for axis in [major, minor] {
        picture = match axis {
            "+Y" => picture.flipv(),
            "-X" => picture.fliph(),
            _ => picture,
        };
    }
    Ok(Levels::of_radiance([picture.width(), picture.height()], &picture.into_rgb32f(), 3))
}

/// A program that wrote the whole file as text on Windows turned each LF in the pixels into CRLF too.
fn without_text_mode(body: &[u8]) -> Cow<'_, [u8]> {
    let lines = || body.split_inclusive(|byte| *byte == b'\n');
    if lines().any(|line| line.ends_with(b"\n") && !line.ends_with(b"\r\n")) {
        return body.into();
    }
    let repaired =
        lines().flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |start| [start, b"\n"]));
    repaired.flatten().copied().collect()
}
