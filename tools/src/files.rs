//! Reading files as people save them, and writing each whole or not at all.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use tempfile::NamedTempFile;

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
        let folder = destination.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        // Created by hand because a temporary file's own permissions would shut other users out.
        Ok(tempfile::Builder::new().prefix(".lavis-").make_in(folder, |path| fs::File::create_new(path))?)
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

/// UTF-8 text, without its byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').into())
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
