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
pub use {ash, glam, gpu_allocator};

/// The types in which `lavis-shader-build` describes a compiled shader.
pub mod shaders {
    #[doc(hidden)]
    pub use lavis_shaders::{Arguments, Buffer, Image, Resource, bytemuck, glam};
    pub use lavis_shaders::{Bind, MaterialCode, Program, Sampler, Shape, Slot, SlotKind};
}
