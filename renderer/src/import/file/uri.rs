//! Uris as tools really write them. None reaches the network, an absolute path or a special file.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use crate::import::ErrorKind;
use crate::import::error::{Result, malformed};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// Whether the uri holds its bytes itself.
pub fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

/// The bytes that a uri holds, or those of the file that it names from `folder`.
pub fn read(uri: &str, folder: Option<&Path>) -> Result<Vec<u8>> {
    if is_data(uri) {
        return embedded(uri);
    }
    find(uri, folder).and_then(|path| super::read(&path)).map_err(|error| error.at(uri))
}

fn embedded(uri: &str) -> Result<Vec<u8>> {
    let (header, body) = uri.split_once(',').ok_or_else(|| malformed("a data uri has no comma"))?;
    let unescaped = || percent_decode_str(body);
    if !header.to_ascii_lowercase().ends_with("base64") {
        return Ok(unescaped().collect());
    }
    let standard = |byte| match byte {
        b'-' => b'+',
        b'_' => b'/',
        _ => byte,
    };
    let tidied = || unescaped().filter(|byte| !byte.is_ascii_whitespace()).map(standard).collect::<Vec<_>>();
    (BASE64.decode(body).or_else(|_| BASE64.decode(tidied())))
        .map_err(|error| malformed(format!("a data uri is not valid base64: {error}")))
}

fn find(uri: &str, folder: Option<&Path>) -> Result<PathBuf> {
    let refusal = |cause: &str| ErrorKind::Unreadable.because(cause);
    let decode = |uri: &str| percent_decode_str(uri).decode_utf8_lossy().into_owned();
    let decoded = decode(uri);
    let has_scheme = decoded.split_once(':').is_some_and(|(scheme, rest)| {
        !scheme.contains(['/', '\\']) && (scheme.len() == 1 || rest.starts_with(['/', '\\']))
    });
    if has_scheme || decoded.starts_with(['/', '\\']) {
        return Err(refusal("only a relative uri is followed, never an absolute path or the network"));
    }
    let folder = folder.ok_or_else(|| refusal("the model came as bytes, with no folder to look in"))?;
    let without_query = decode(uri.split(['?', '#']).next().unwrap_or(uri));
    let spellings = [decoded, uri.into(), decode(&uri.replace('+', " ")), without_query];
    (spellings.iter().find_map(|spelling| descend(folder, spelling)))
        .ok_or_else(|| refusal("the file was not found beside the model"))
}

/// Follows a relative path with either slash, in any letter case where the exact one is missing.
fn descend(folder: &Path, relative: &str) -> Option<PathBuf> {
    // Joining keeps an empty folder, which is a bare file name's, listable.
    relative.split(['/', '\\']).try_fold(Path::new(".").join(folder), |path, name| {
        // On Windows a drive letter would replace the path so far.
        if cfg!(windows) && name.contains(':') {
            return None;
        }
        Some(path.join(name)).filter(|exact| exact.exists()).or_else(|| {
            // macOS stores an accent apart from its letter, and other systems do not.
            let folded = |name: &str| name.to_lowercase().nfc().collect::<String>();
            let sought = folded(name);
            let entries = path.read_dir().ok()?.flatten();
            let alike = entries.filter(|entry| folded(&entry.file_name().to_string_lossy()) == sought);
            alike.map(|entry| entry.path()).min()
        })
    })
}
