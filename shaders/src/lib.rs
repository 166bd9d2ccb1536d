//! The GLSL of the Lavis renderer, compiled.
//!
//! Depend on this crate so that your build script can include its GLSL. Its types are also in `lavis`.
//! The compiled shaders' own bindings change with the renderer, and are no part of the API.

mod handles;
mod inputs;
mod member;
mod program;

mod compiled {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

#[doc(hidden)]
pub use compiled::*;
pub use handles::{Buffer, Image};
pub use inputs::{
    FogVolume, GBuffer, Ibl, IndirectLight, Lights, RayScene, SceneTables, ShadingModels, ShadowMaps,
    Velocity,
};
#[doc(hidden)]
pub use member::Member;
pub use program::{Arguments, Bind, MaterialCode, Program, Resource, Sampler, Shape, Slot, SlotKind};
#[doc(hidden)]
pub use {bytemuck, glam};
