//! A modular low-level Vulkan renderer: deferred toon and PBR, ink, reflections, and Tracy round every pass.

mod error;
mod frame;
pub mod gpu;
pub mod graph;
#[cfg(feature = "import")]
pub mod import;
mod passes;
pub mod profile;
mod renderer;
mod resident;
pub mod scene;
pub mod settings;
mod stage;

pub use error::{Error, Result};
pub use renderer::{Drawn, Frame, Renderer, Time, View};
pub use stage::{Canvas, Stage};
pub use {ash, glam, gpu_allocator, lavis_shaders as shaders};
