//! Runs a sample that records its own commands. Its picture goes to a file, or stands still in a window.

use std::path::Path;

use anyhow::{Result, ensure};
use lavis_samples::lessons::{Desk, Lesson};

use super::still;
use crate::{
    exit::Invalid,
    files::ends_in,
    headless::{PictureFile, on_device},
    options::{Options, Typed},
    tracy,
    viewer::event_loop,
};

/// The name of the first option that means nothing to a lesson.
pub fn first_unknown(typed: &[Typed]) -> Option<&str> {
    const KNOWN: [&str; 4] = ["size", "device", "validate", "wait-for-tracy"];
    typed.iter().map(|option| option.name.as_str()).find(|name| !KNOWN.contains(name))
}

pub fn run(lesson: &Lesson, options: &Options, output: Option<&Path>) -> Result<()> {
    let _tracy = tracy::Session::start(options.machine.wait_for_tracy);
    if let Some(path) = output {
        ensure!(ends_in(path, "png"), "the sample `{}` can only be written as .png", lesson.name);
        let file = PictureFile::claim(path, options)?;
        return file.write(at_desk(options, lesson.draw)?);
    }
    let events = event_loop()?;
    if let Some(run_window) = lesson.run_window {
        return at_desk(options, |desk| run_window(desk, events));
    }
    still::show(events, lesson.name, &at_desk(options, lesson.draw)?, options)
}

fn at_desk<T>(options: &Options, work: impl FnOnce(&Desk) -> Result<T>) -> Result<T> {
    on_device(options, |device| {
        let desk = Desk::new(device, options.shot.size, options.machine.validate);
        let result = work(&desk);
        let complaints =
            desk.complaints.and_then(|complaints| complaints.into_inner().ok()).unwrap_or_default();
        complaints.iter().for_each(|complaint| log::error!("{complaint}"));
        ensure!(complaints.is_empty(), Invalid(complaints.len()));
        result
    })
}
