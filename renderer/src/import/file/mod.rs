//! From bytes on disk to the document that they hold.

mod container;
pub(super) mod document;
pub(super) mod fields;
mod parse;
pub(super) mod uri;

use std::io::Read;
use std::path::Path;

use super::error::Result;
use super::{ErrorKind, limits};
use document::Document;

/// Reads a regular file. A pipe or a device is not even opened, since that alone can block.
pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error| ErrorKind::Unreadable.because(format!("cannot be read: {error}"));
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a directory, " } else { "" };
        return Err(ErrorKind::Unreadable.because(format!("it is {what}not a regular file")));
    }
    limits::FILE_BYTES.check(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let file = std::fs::File::open(path).map_err(unreadable)?;
    file.take(metadata.len()).read_to_end(&mut bytes).map_err(unreadable)?;
    container::refuse_placeholder(&bytes)?;
    Ok(bytes)
}

/// The document and a GLB's binary chunk. The text is freed, since it can be most of a large scene.
pub(super) fn open(mut bytes: Vec<u8>, warnings: &mut Vec<String>) -> Result<(Document, Option<Vec<u8>>)> {
    let (json, binary) = container::chunks(&bytes)?;
    limits::JSON_BYTES.check(json.len() as u64)?;
    let document = parse::document(&container::text(&bytes[json])?, warnings)?;
    let binary = binary.map(|chunk| {
        bytes.truncate(chunk.end);
        bytes.drain(..chunk.start);
        bytes.shrink_to_fit();
        bytes
    });
    Ok((document, binary))
}
