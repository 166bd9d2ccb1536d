//! Small things that all stages use.

use ash::vk;

use crate::graph::{Graph, Image, ImageDesc};

/// Linear radiance times exposure, premultiplied by the coverage in alpha.
pub const RADIANCE_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

/// A list that is usually short enough to need no allocation.
pub type Few<T> = smallvec::SmallVec<[T; 8]>;

/// A view's radiance so far, with the depth of what it shows.
#[derive(Clone, Copy)]
pub struct SceneColor {
    pub color: Image,
    pub depth: Image,
}

pub fn radiance_image(graph: &mut Graph, name: &'static str, size: [u32; 2]) -> Image {
    graph.image(name, ImageDesc::new(RADIANCE_FORMAT, size))
}
