//! Runs a sample that records its own commands. Its picture goes to a file, or stands still in a window.

use std::{
    path::Path,
    sync::{Arc, Mutex},
};

use anyhow::{Result, ensure};
use lavis::graph::Graph;
use lavis_samples::lessons::{Lesson, LessonContext, Observer};

use super::{pages, still};
use crate::{
    exit::Invalid,
    files::{Output, ends_in},
    headless::{PictureFile, on_device},
    inspect::{
        is_page,
        thumbnails::{Thumbnails, data_uri},
    },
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
    if let Some(path) = output.filter(|path| is_page(path)) {
        let (file, passes) = (Output::claim(path)?, Arc::new(Passes::default()));
        with_context(options, Some(passes.clone()), lesson.draw)?;
        return file.write_text(&pages::passes(
            lesson.name,
            &passes.pictures.lock().map(|all| all.clone()).unwrap_or_default(),
        ));
    }
    if let Some(path) = output {
        ensure!(ends_in(path, "png"), "the sample `{}` can only be written as .png or .html", lesson.name);
        let file = PictureFile::claim(path, options)?;
        return file.write(with_context(options, None, lesson.draw)?);
    }
    let events = event_loop()?;
    if let Some(run_window) = lesson.run_window {
        return with_context(options, None, |context| run_window(context, events));
    }
    still::show(events, lesson.name, &with_context(options, None, lesson.draw)?, options)
}

fn with_context<T>(
    options: &Options,
    observer: Option<Arc<dyn Observer>>,
    work: impl FnOnce(&LessonContext) -> Result<T>,
) -> Result<T> {
    on_device(options, |device| {
        let mut context = LessonContext::new(device, options.shot.size, options.machine.validate);
        context.observer = observer;
        let result = work(&context);
        let validation_messages = context
            .validation_messages
            .and_then(|validation_messages| validation_messages.into_inner().ok())
            .unwrap_or_default();
        validation_messages.iter().for_each(|message| log::error!("{message}"));
        ensure!(validation_messages.is_empty(), Invalid(validation_messages.len()));
        result
    })
}

/// What each of a lesson's passes wrote.
#[derive(Default)]
struct Passes {
    of_graphs: Thumbnails,
    /// Each with its caption.
    pictures: Mutex<Vec<(String, String)>>,
}

impl Observer for Passes {
    fn watch(&self, graph: &mut Graph) {
        self.of_graphs.watch(graph);
    }

    fn collect(&self) -> Result<()> {
        let taken = self
            .of_graphs
            .take()?
            .into_iter()
            .map(|(of, uri)| (format!("{}: {}, into {}", of.view, of.pass, of.name), uri));
        self.pictures.lock().map(|mut all| all.extend(taken)).ok();
        Ok(())
    }

    fn add(&self, pass: &str, size: [u32; 2], bytes: &[u8]) -> Result<()> {
        let uri = data_uri(size, bytes)?;
        self.pictures.lock().map(|mut all| all.push((pass.into(), uri))).ok();
        Ok(())
    }
}
