mod viewer;

use lavis_platform::winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};
pub use viewer::Viewer;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Draws one frame. It returns `false` if the window is minimized.
pub type Draw = fn(&mut Viewer) -> Result<bool>;

/// Opens a window, and calls `draw` for every frame until the window is closed.
pub fn run(draw: Draw) -> Result<()> {
    let mut app = App { draw, viewer: None, result: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.result
}

struct App {
    draw: Draw,
    viewer: Option<Viewer>,
    result: Result<()>,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes().with_inner_size(LogicalSize::new(960, 540));
        self.viewer = Some(Viewer::new(events.create_window(attributes)?)?);
        Ok(())
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        let Some(viewer) = &mut self.viewer else { return Ok(()) };
        viewer.orbit.handle(&event, viewer.window.native().inner_size().height);
        match event {
            WindowEvent::RedrawRequested => {
                viewer.update()?;
                if (self.draw)(viewer)? {
                    viewer.window.native().request_redraw();
                }
            }
            WindowEvent::Resized(_) => viewer.window.native().request_redraw(),
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
        Ok(())
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.result = self.open(events).inspect_err(|_| events.exit());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if self.result.is_ok() {
            self.result = self.handle(events, event).inspect_err(|_| events.exit());
        }
    }

    // The Vulkan surface must be destroyed while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.viewer = None;
    }
}
