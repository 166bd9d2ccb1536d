//! Two hosts for the Lavis renderer: a window with its swapchain, and a headless runner.

mod headless;

pub use headless::{Headless, Pixels, open_device};
