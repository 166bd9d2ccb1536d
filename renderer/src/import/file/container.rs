//! GLB's chunks, text encodings, and the things that get saved under a model's name by mistake.

use std::borrow::Cow;
use std::ops::Range;

use crate::import::ErrorKind;
use crate::import::error::{Result, malformed};

const GLB_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

const OTHER_FORMATS: [(&[u8], &str); 9] = [
    (b"PK\x03\x04", "a zip archive; unpack it first"),
    (b"\x1f\x8b", "compressed with gzip; unpack it first"),
    (b"<", "an HTML or XML page, which is what a failed download often leaves"),
    (b"Kaydara FBX", "an FBX file"),
    (b"BLENDER", "a Blender file"),
    (b"ply", "a PLY file"),
    (b"solid", "an STL file"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
];

pub(super) fn refuse_placeholder(bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Err(malformed("the file is empty (0 bytes)"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(malformed("it is a Git LFS pointer, not the data; fetch that with `git lfs pull`"));
    }
    Ok(())
}

/// Where the JSON lies, and the binary chunk if there is one.
pub(super) fn chunks(bytes: &[u8]) -> Result<(Range<usize>, Option<Range<usize>>)> {
    refuse_placeholder(bytes)?;
    if let Some((_, what)) =
        OTHER_FORMATS.iter().find(|(magic, _)| bytes.trim_ascii_start().starts_with(magic))
    {
        return Err(malformed(format!("not a glTF file: it is {what}")));
    }
    if !bytes.starts_with(b"glTF") {
        return Ok((0..bytes.len(), None));
    }
    let truncated = |needed: usize| {
        malformed(format!("the file is truncated: it has {} bytes and needs at least {needed}", bytes.len()))
    };
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(|| truncated(at + 4));
        word.map(|word| u32::from_le_bytes(*word) as usize)
    };
    let chunk = |header: usize| {
        let (start, length) = (header + CHUNK_HEADER, word(header)?);
        let end = start.saturating_add(length);
        if end <= bytes.len() { Ok(start..end) } else { Err(truncated(end)) }
    };
    let is = |header: usize, kind: &[u8]| bytes.get(header + 4..header + CHUNK_HEADER) == Some(kind);

    let (version, stated_length) = (word(4)?, word(8)?);
    if version != 2 {
        let cause = format!("it is a GLB of version {version}.0, and only glTF 2 is read");
        return Err(ErrorKind::Unsupported.because(cause));
    }
    let json = chunk(GLB_HEADER)?;
    if !is(GLB_HEADER, b"JSON") {
        return Err(malformed("the GLB's first chunk is not JSON"));
    }
    // Some writers leave the padding out of the chunk's length, or out of the file.
    match [json.end, json.end.next_multiple_of(4)].into_iter().find(|&header| is(header, b"BIN\0")) {
        Some(header) => Ok((json, Some(chunk(header)?))),
        None if stated_length >= bytes.len() + 4 => Err(truncated(stated_length)),
        None => Ok((json, None)),
    }
}

/// The JSON without its byte order mark, which names its encoding, or its padding.
pub(super) fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let is_padding = |c: char| matches!(c, '\0' | '\x1a' | ' ' | '\u{2020}' | char::REPLACEMENT_CHARACTER);
    // Old exporters on Windows write names and uris in the system's code page.
    let encoding = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let text = match encoding.decode(bytes).0 {
        Cow::Borrowed(text) => Cow::from(text.trim_end_matches(is_padding)),
        Cow::Owned(text) => text.trim_end_matches(is_padding).to_owned().into(),
    };
    match text.trim_start().chars().next() {
        Some('{') => Ok(text),
        Some(_) => {
            Err(malformed("not a glTF file: it starts with neither GLB's magic number nor a JSON object"))
        }
        None => Err(malformed("the file is empty but for blanks")),
    }
}
