//! Puts a view's picture in a part of its target, or over what that holds.

use glam::UVec2;
use lavis_shaders::place_view::Bindings;

use crate::{
    graph::{Blend, Graph, Image, Load},
    passes::common::rect,
};

pub fn place_view(graph: &mut Graph, picture: Image, corner: [u32; 2], is_overlay: bool, target: Image) {
    graph
        .raster("place view", Bindings { picture, corner: UVec2::from(corner).as_ivec2(), is_overlay })
        .color(target, Load::Keep(if is_overlay { Blend::Over } else { Blend::Replace }))
        .area(rect(corner, picture.size()))
        .fullscreen();
}
