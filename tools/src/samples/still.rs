//! A window that shows one finished picture.

use anyhow::Result;
use lavis::{Time, graph::Load};
use lavis_platform::Window;
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::NamedKey,
    window::WindowId,
};

use crate::{exit::Invalid, options::Options, shaders::still};

/// Returns once the window is closed.
pub fn show(events: EventLoop<()>, name: &'static str, bytes: &[u8], options: &Options) -> Result<()> {
    let mut still =
        Still { name, pixels: bytemuck::pod_collect_to_vec(bytes), options, window: None, result: Ok(()) };
    events.run_app(&mut still)?;
    still.result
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

    #[allow(unsafe_code)]
    fn redraw(&mut self) -> Result<()> {
        let Some(window) = &mut self.window else { return Ok(()) };
        // SAFETY: the passes read only what they declare, and stay in bounds.
        unsafe {
            window.frame(Time::default(), |frame, target| {
                let (pixels, size) =
                    (frame.graph().data("pixels", &self.pixels), self.options.shot.size.into());
                frame
                    .graph()
                    .raster("still", still::Bindings { pixels, size })
                    .color(target, Load::Discard)
                    .fullscreen();
                Ok(())
            })
        }?;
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
