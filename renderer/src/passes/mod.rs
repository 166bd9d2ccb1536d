//! One technique a file. Each is a function from handles to handles that declares its passes on the graph.

pub mod blended;
pub mod clusters;
pub mod cull;
pub mod draw;
pub mod environment;
pub mod gbuffer;
pub mod ink_edges;
pub mod light;
pub mod mirror;
pub mod output;
pub mod pose;
pub mod show;
pub mod sun;
pub mod toon;
pub mod view;

use ash::vk;

use crate::{
    resident::{Resident, SceneBuffers},
    scene::Scene,
    settings::Settings,
};

/// Linear radiance times exposure, premultiplied by the coverage in alpha.
pub const RADIANCE_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

/// What is drawn, and how.
#[derive(Clone, Copy)]
pub struct World<'a, 's> {
    pub scene: &'a Scene,
    pub resident: &'a Resident,
    pub buffers: &'s SceneBuffers,
    pub settings: &'s Settings,
}
