//! Puts a view's picture in a part of its target, or over what that holds.

use ash::vk;
use glam::UVec2;
use lavis_shaders::place_view::Bindings;

use crate::graph::{Blend, Graph, Image, Load};

pub fn place_view(graph: &mut Graph, picture: Image, corner: [u32; 2], is_overlay: bool, target: Image) {
    let (corner, [width, height]) = (UVec2::from(corner).as_ivec2(), picture.size());
    graph
        .raster("place view", Bindings { picture, corner, is_overlay })
        .color(target, Load::Keep(if is_overlay { Blend::Over } else { Blend::Replace }))
        .area(vk::Rect2D {
            offset: vk::Offset2D { x: corner.x, y: corner.y },
            extent: vk::Extent2D { width, height },
        })
        .fullscreen();
}
