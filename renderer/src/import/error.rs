//! Why a file was refused, and helpers that name the place of the fault.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use crate::scene::SceneError;

pub(super) type Result<T> = std::result::Result<T, ImportError>;

/// The broad reason for a refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file is missing or may not be read.
    Unreadable,
    /// The contents break the format's rules.
    Malformed,
    /// The file needs a version or an extension that Lavis lacks.
    Unsupported,
    /// It is past one of the limits in `docs/gltf.md`.
    TooLarge,
    /// The file has no such scene or variant.
    NoSuchChoice,
}

/// Why a file was refused. It reads as "file: place: cause".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ImportError {
    /// The broad reason.
    pub kind: ErrorKind,
    /// The file that was asked for, unless bytes were given.
    pub file: Option<PathBuf>,
    /// The way to the fault, outermost first, such as `meshes[0].primitives[1]` and `accessors[4]`.
    pub place: Vec<String>,
    /// What is wrong there.
    pub cause: String,
}

impl Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let file = self.file.iter().map(|file| file.display().to_string());
        let parts: Vec<_> = file.chain(self.place.iter().cloned()).chain([self.cause.clone()]).collect();
        f.write_str(&printable(&parts.join(": ")))
    }
}

impl ImportError {
    pub(super) fn in_file(self, file: &Path) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    pub(super) fn at(mut self, place: impl Display) -> Self {
        self.place.insert(0, place.to_string());
        self
    }
}

impl ErrorKind {
    pub(super) fn because(self, cause: impl Display) -> ImportError {
        ImportError { kind: self, file: None, place: Vec::new(), cause: cause.to_string() }
    }
}

impl From<SceneError> for ImportError {
    fn from(error: SceneError) -> Self {
        match error {
            SceneError::Unknown { .. } => ErrorKind::NoSuchChoice.because(error),
            _ => malformed(error),
        }
    }
}

pub(super) fn malformed(cause: impl Display) -> ImportError {
    ErrorKind::Malformed.because(cause)
}

/// Follows a reference into the file's list of that name.
pub(super) fn item<'a, T>(list_name: &str, list: &'a [T], index: usize) -> Result<&'a T> {
    list.get(index).ok_or_else(|| {
        malformed(format!(
            "{list_name}[{index}] does not exist: the index is out of range for a list of {}",
            list.len()
        ))
    })
}

/// Runs `work`, and names the list's item as the place of its error.
pub(super) fn within<T>(list_name: &str, index: usize, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| error.at(format_args!("{list_name}[{index}]")))
}

/// Runs another crate's decoder, whose panic on damaged data must not end the host.
pub(super) fn catch_panic<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(malformed("the data is so damaged that its decoder failed")))
}

/// Escapes control characters, through which a name in a file could drive a terminal.
pub(super) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}
