//! Two hosts for the Lavis renderer: a window with its swapchain, and a headless runner.

mod headless;
#[cfg(feature = "window")]
mod orbit;
#[cfg(feature = "window")]
mod window;

pub use headless::{Headless, Pixels, open_device};
#[cfg(feature = "window")]
pub use {
    orbit::Orbit,
    raw_window_handle,
    window::{Window, WindowError},
    winit,
};
