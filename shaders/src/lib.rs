//! The GLSL of the Lavis renderer, compiled, with Rust types made from it.
//!
//! Each module is one shader. Its `Bindings` is what a pass gives to the graph.

mod handles;
mod program;

pub use handles::{Buffer, Image};
pub use program::{Arguments, Bind, MaterialCode, Program, Resource, Sampler, Shape, Slot, SlotKind};
#[doc(hidden)]
pub use {bytemuck, glam};

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
