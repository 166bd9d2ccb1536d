//! Reading files as people save them, and writing each whole or not at all.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use tempfile::NamedTempFile;

const DRAFT: &str = ".lavis-";

/// A file that appears under its name only once it is complete.
/// Claim it before the work, so that a bad path is refused at once.
pub struct Output {
    path: PathBuf,
}

impl Output {
    pub fn claim(path: &Path) -> Result<Self> {
        let output = Self { path: path.into() };
        output.draft().with_context(|| output.failure())?;
        Ok(output)
    }

    /// Also tells the format from the name, which must be one of `formats`.
    pub fn claim_picture(path: &Path, formats: &[ImageFormat]) -> Result<(Self, ImageFormat)> {
        let format = format_of(path, formats)?;
        Ok((Self::claim(path)?, format))
    }

    pub fn write_text(&self, text: &str) -> Result<()> {
        self.write_bytes(text.as_bytes())
    }

    pub fn write_bytes(&self, bytes: &[u8]) -> Result<()> {
        self.write(|file| Ok(file.write_all(bytes)?))
    }

    pub fn write_picture(&self, picture: &DynamicImage, format: ImageFormat) -> Result<()> {
        self.write(|file| Ok(picture.write_to(file, format)?))
    }

    fn write(&self, fill: impl FnOnce(&mut BufWriter<&fs::File>) -> Result<()>) -> Result<()> {
        let whole = || {
            let draft = self.draft()?;
            let mut writer = BufWriter::new(draft.as_file());
            fill(&mut writer)?;
            writer.into_inner().map_err(|error| error.into_error())?.sync_all()?;
            draft.persist(self.destination())?;
            anyhow::Ok(())
        };
        whole().with_context(|| self.failure())
    }

    /// Through a symbolic link, so that the link stays one.
    fn destination(&self) -> PathBuf {
        fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    fn draft(&self) -> Result<NamedTempFile> {
        let destination = self.destination();
        ensure!(!destination.exists() || destination.is_file(), "it is not a regular file");
        let folder = folder_of(&destination);
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        // Created by hand because a temporary file's own permissions would shut other users out.
        let draft =
            tempfile::Builder::new().prefix(DRAFT).make_in(folder, |path| fs::File::create_new(path))?;
        draft.as_file().try_lock().ok();
        Ok(draft)
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

/// The one of `formats` that the name of a picture to be written asks for.
pub fn format_of(path: &Path, formats: &[ImageFormat]) -> Result<ImageFormat> {
    let Some(format) = ImageFormat::from_path(path).ok().filter(|format| formats.contains(format)) else {
        let endings: Vec<_> = formats.iter().map(|format| format.extensions_str()[0]).collect();
        bail!("cannot write {}: the name must end in .{}", path.display(), endings.join(" or ."));
    };
    Ok(format)
}

pub fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// UTF-8 text, or UTF-16 with a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_damaged, "cannot read {}: it is neither UTF-8 nor UTF-16", path.display());
    Ok(text.into())
}

pub fn parse_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| anyhow::anyhow!(lavis::json::in_plain_words(&error)))
}

/// Removes the drafts that a killed run left beside `path`. A run that is still writing one holds its lock.
pub fn clear_drafts(path: &Path) -> Result<()> {
    let folder = folder_of(path);
    for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?.flatten() {
        let is_draft = entry.file_name().to_string_lossy().starts_with(DRAFT) && entry.path().is_file();
        if is_draft && fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            fs::remove_file(entry.path()).ok();
        }
    }
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// A picture at its own depth, upright, whatever its name ends in.
pub fn read_picture(path: &Path) -> Result<DynamicImage> {
    let read = || {
        let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
        image::Limits::default().reserve(decoder.total_bytes())?;
        let orientation = decoder.orientation()?;
        let mut picture = DynamicImage::from_decoder(decoder)?;
        ensure!(picture.width() > 0 && picture.height() > 0, "it has no pixels");
        picture.apply_orientation(orientation);
        Ok(picture)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
