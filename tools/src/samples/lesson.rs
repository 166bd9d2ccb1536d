//! Runs a sample that records its own commands. Its picture goes to a file, or stands still in a window.

use std::path::Path;

use anyhow::{Result, ensure};
use lavis::{Time, graph::Load};
use lavis_platform::{Pixels, Window};
use lavis_samples::lessons::{Desk, Lesson};
use winit::{
    application::ApplicationHandler, dpi::PhysicalSize, event::WindowEvent, event_loop::ActiveEventLoop,
    keyboard::NamedKey, window::WindowId,
};

use crate::{
    exit::Invalid,
    options::{Options, Typed},
    render::{PictureFile, on_device},
    shaders::still,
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
        let file = PictureFile::claim(path, options)?;
        ensure!(file.pixels == Pixels::Srgb8, "the sample `{}` can only be written as .png", lesson.name);
        return file.write(at_desk(options, lesson.draw)?);
    }
    let events = event_loop()?;
    if let Some(run_window) = lesson.run_window {
        return at_desk(options, |desk| run_window(desk, events));
    }
    let pixels = bytemuck::pod_collect_to_vec(&at_desk(options, lesson.draw)?);
    let mut still = Still { name: lesson.name, pixels, options, window: None, result: Ok(()) };
    events.run_app(&mut still)?;
    still.result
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

struct Still<'a> {
    name: &'static str,
    pixels: Vec<u32>,
    options: &'a Options,
    window: Option<Window>,
    result: Result<()>,
}

impl Still<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(format!("{} - Lavis", self.name))
            .with_inner_size(PhysicalSize::<u32>::from(self.options.shot.size));
        let machine = &self.options.machine;
        self.window = Some(Window::new(
            events.create_window(attributes)?,
            machine.device.as_deref(),
            machine.validate,
        )?);
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        let Some(window) = &mut self.window else { return Ok(()) };
        window.frame(Time::default(), |frame, target| {
            let (pixels, size) = (frame.graph().data("pixels", &self.pixels), self.options.shot.size.into());
            frame
                .graph()
                .raster("still", still::Bindings { pixels, size })
                .color(target, Load::Discard)
                .fullscreen();
            Ok(())
        })?;
        Ok(Invalid::check(window.device().instance())?)
    }
}

impl ApplicationHandler for Still<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.result = self.open(events).inspect_err(|_| events.exit());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested if self.result.is_ok() => {
                self.result = self.redraw().inspect_err(|_| events.exit())
            }
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::Escape => {
                events.exit()
            }
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
    }

    /// The surface must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window = None;
    }
}
