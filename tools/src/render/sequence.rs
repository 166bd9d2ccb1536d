//! A range of frames, each in a numbered file of its own.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
};

use anyhow::{Context, Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Args;
use crate::{
    exit::{Invalid, Usage},
    files::clear_drafts,
    headless::{PictureFile, on_device, set_up},
    options::Options,
    stage::Source,
};

pub fn run(
    source: Source,
    options: &Options,
    args: &Args,
    pattern: &Path,
    range: RangeInclusive<u32>,
) -> Result<()> {
    if range.start() != range.end() && numbered(pattern, 0) == pattern {
        let message = "with --range, the file's name needs # where the number goes, as in -o 'dir/####.png'";
        return Err(Usage(message.into()).into());
    }
    let pixels = PictureFile::pixels_of(pattern)?;
    // Only whole files get their name here, but a copy or a full disk can cut one short.
    let is_done =
        |frame: &u32| args.resume && is_whole(&numbered(pattern, *frame), options.shot.size).unwrap_or(false);

    // The animation plays, and the default camera frames its start whatever the range.
    let mut options = options.clone();
    options.shot.time = Some(0.0);
    on_device(&options, |device| {
        let (mut stage, mut host) = set_up(device, source, &options, pixels)?;
        if let Some(folder) = pattern.parent() {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        if args.resume {
            clear_drafts(pattern)?;
        }
        let bar = progress_bar(u64::from(range.end() - range.start()) + 1)?;

        // One frame is compressed and written while the next is drawn.
        let (sender, pictures) = mpsc::sync_channel::<(PictureFile, Vec<u8>)>(0);
        thread::scope(|scope| {
            let writer = thread::Builder::new().name("lavis writer".into()).spawn_scoped(scope, || {
                pictures.into_iter().try_for_each(|(file, bytes)| file.write(bytes).map(|()| bar.inc(1)))
            })?;
            let draw_all = || {
                let scale = args.film.opening_scale(&mut host, &mut stage)?;
                for frame in range {
                    if is_done(&frame) {
                        bar.dec_length(1);
                        continue;
                    }
                    let file = PictureFile::claim(&numbered(pattern, frame), &options)?;
                    let bytes = args.film.shoot(&mut host, &mut stage, args.film.time_of(frame), scale)?;
                    Invalid::check(device.instance())?;
                    if sender.send((file, bytes)).is_err() {
                        break;
                    }
                }
                anyhow::Ok(())
            };
            let drawn = draw_all();
            drop(sender);
            writer.join().map_err(|_| anyhow!("writing failed"))?.and(drawn)
        })
    })
}

fn is_whole(path: &Path, size: [u32; 2]) -> Result<bool> {
    let mut reader = image::ImageReader::open(path)?;
    reader.no_limits();
    Ok(image::image_dimensions(path)? == size.into() && reader.decode().is_ok())
}

/// The last run of `#` in the file's name becomes the number, padded with zeros to as many digits.
fn numbered(pattern: &Path, frame: u32) -> PathBuf {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let Some((before, after)) = name.rsplit_once('#') else { return pattern.into() };
    let stem = before.trim_end_matches('#');
    pattern.with_file_name(format!("{stem}{frame:0digits$}{after}", digits = before.len() - stem.len() + 1))
}

/// It shows only if standard error is a terminal.
fn progress_bar(frames: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("Rendering {wide_bar} {pos}/{len} frames, {eta} left")?;
    let bar = ProgressBar::new(frames).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    Ok(bar)
}
