//! The engine's window and event loop.

use std::{sync::Arc, time::Instant};

use anyhow::Result;
use lavis::{
    Time,
    gpu::{self, Access, ImageDesc},
};
use raw_window_handle::HasDisplayHandle;
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::NamedKey,
    window::{Window, WindowId},
};

use super::{
    Engine, LessonContext, Vulkan, open_vulkan,
    swapchain::{Swapchain, USAGE},
};

pub fn run_window(context: &LessonContext, events: EventLoop<()>) -> Result<()> {
    let extensions = ash_window::enumerate_required_extensions(events.display_handle()?.as_raw())?;
    let vulkan = &open_vulkan(context, extensions)?;
    let start = Instant::now();
    let mut app = App { engine: None, swapchain: None, window: None, vulkan, context, start, result: Ok(()) };
    events.run_app(&mut app)?;
    app.result
}

struct App<'a> {
    engine: Option<Engine<'a>>,
    swapchain: Option<Swapchain<'a>>,
    window: Option<Window>,
    vulkan: &'a Vulkan<'a>,
    context: &'a LessonContext,
    start: Instant,
    result: Result<()>,
}

impl App<'_> {
    fn redraw(&mut self) -> Result<()> {
        let has_area = |window: &&Window| window.inner_size().width * window.inner_size().height > 0;
        let Some(window) = self.window.as_ref().filter(has_area) else { return Ok(()) };
        let swapchain = match &mut self.swapchain {
            Some(swapchain) => swapchain,
            // SAFETY: `exiting` drops it before the window.
            none => none.insert(unsafe { Swapchain::new(self.vulkan, window) }?),
        };
        let engine = match &mut self.engine {
            Some(engine) => engine,
            none => none.insert(Engine::new(self.context, self.vulkan, swapchain.format)?),
        };
        let mut time = Time::default();
        time.seconds = self.start.elapsed().as_secs_f64();
        let still_fits = swapchain.present(|index| {
            let ((raw, drawn), desc) =
                (swapchain.images[index], ImageDesc::new(swapchain.format, swapchain.size));
            // SAFETY: the swapchain made it so, and the frame is finished before this returns.
            let image = unsafe { gpu::Image::borrowed(engine.renderer.device(), "window", raw, desc, USAGE) };
            engine.frame(time, &Arc::new(image), Access::PRESENT, Some(drawn))
        })?;
        if !still_fits {
            self.swapchain = None;
        }
        window.request_redraw();
        Ok(())
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.result = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes()
            .with_title("custom-engine - Lavis")
            .with_inner_size(PhysicalSize::<u32>::from(self.context.size));
        self.swapchain = None;
        let opened = events.create_window(attributes).map(|window| self.window = Some(window));
        self.stop_on_error(events, opened.map_err(Into::into));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => {
                let drawn = self.redraw();
                self.stop_on_error(events, drawn);
            }
            WindowEvent::Resized(_) => self.swapchain = None,
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::Escape => {
                events.exit()
            }
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        (self.engine, self.swapchain) = (None, None);
        self.window = None;
    }
}
