//! Two hosts for the Lavis renderer: a window with its swapchain, and a headless runner.

mod headless;
mod orbit;
mod window;

pub use headless::{Headless, Pixels, open_device};
pub use orbit::Orbit;
pub use window::{Window, WindowError};
pub use {raw_window_handle, winit};
