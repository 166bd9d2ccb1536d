//! A modular low-level Vulkan renderer: deferred toon and PBR, ink, reflections, and Tracy round every pass.

#[cfg(feature = "import")]
pub mod import;
pub mod scene;
pub mod settings;

pub use {ash, glam};
