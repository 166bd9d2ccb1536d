//! A modular low-level Vulkan renderer: deferred toon and PBR, ink, reflections, and Tracy round every pass.
//!
//! The host owns the command buffer, the target and the submission. One frame:
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use lavis::gpu::{Access, Commands, Device, Image, ImageDesc, Instance};
//! use lavis::{Renderer, Time, View, ash::vk, scene::Camera, settings::Settings};
//!
//! let instance = Instance::new(&Default::default())?;
//! let adapter = instance.choose_adapters(None)?.remove(0);
//! let device = Device::new(instance, adapter, &Default::default())?;
//! let desc = ImageDesc::new(vk::Format::R8G8B8A8_UNORM, [1280, 720]);
//! let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
//! let image = Arc::new(Image::new(&device, "target", desc, usage)?);
//! let mut renderer = Renderer::new(&device)?;
//! let mut commands = Commands::new(&device, "frame")?;
//!
//! let mut frame = renderer.begin_frame(Time::default())?;
//! let target = frame.graph().import_image("target", &image, Access::NONE, Access::SAMPLED);
//! frame.draw(&View::new(Camera::default(), target), &Settings::default())?;
//! // SAFETY: the frame is submitted once, and waited for before it is finished.
//! unsafe {
//!     let ticket = frame.record(commands.begin()?)?;
//!     commands.submit(None, None)?;
//!     commands.wait()?;
//!     renderer.finish(ticket)?;
//! }
//! # Ok::<(), lavis::Error>(())
//! ```

#[cfg(feature = "egui")]
mod egui_painter;
mod error;
pub mod gpu;
mod gpu_scene;
pub mod graph;
#[cfg(feature = "import")]
pub mod import;
mod inspection;
#[doc(hidden)]
pub mod json;
mod passes;
mod pipeline;
pub mod profile;
mod renderer;
pub mod scene;
pub mod settings;
mod time;

pub use error::{Error, Result};
pub use inspection::{Inspection, TechniqueCost};
pub use passes::{lighting::illumination::Illumination, shadows::masks::ShadowMasks, view::ViewKind};
pub use pipeline::distances::ViewScale;
pub use pipeline::stages::{Canvas, IndirectImages, Stage, StageInputs, Stages, ViewMatrices};
pub use renderer::{Drawn, Frame, Pick, PickHit, Renderer, View, Viewport};
pub use time::Time;
// The public API names these crates' types, so a host must use the very versions that Lavis does.
pub use {ash, bytemuck, glam, gpu_allocator, rayon, serde_json};
#[cfg(feature = "egui")]
pub use {egui, egui_painter::EguiPainter};

/// The types in which `lavis-shader-build` describes a compiled shader, and the values that Lavis's includes are bound by.
pub mod shaders {
    #[doc(hidden)]
    pub use lavis_shaders::{Arguments, Buffer, Image, Resource, Slot, SlotKind, bytemuck, glam};
    pub use lavis_shaders::{Bind, MaterialCode, Program, Sampler, Shape};
    pub use lavis_shaders::{
        GBuffer, Ibl, IndirectLight, Lights, RayScene, SceneTables, ShadingModels, ShadowMaps, Velocity,
    };
}
