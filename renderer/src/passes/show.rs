//! One buffer in place of the picture.

use lavis_shaders::show::Bindings;

use super::{RADIANCE_FORMAT, World, gbuffer::GBuffer, view::View};
use crate::{
    graph::{Depth, Graph, Image, ImageDesc, Load},
    settings::{Background, Show},
};

pub fn show_buffer(graph: &mut Graph, world: World, view: &View, gbuffer: &GBuffer, show: Show) -> Image {
    let GBuffer { depth, albedo, normals, ids } = *gbuffer;
    let shown = graph.image("shown", ImageDesc::new(RADIANCE_FORMAT, view.point.size));
    let [nearest, farthest] = view.point.depth_range(world.resident.extent.boxes.subject);
    let (nearest, channel) = (nearest.max(0.0) * 0.999, show as i32);
    let alpha = if world.settings.background == Background::Transparent { 0.0 } else { 1.0 };
    graph
        .raster(
            "show",
            Bindings { view: view.uniform, depth, albedo, normals, ids, channel, nearest, farthest },
        )
        .color(shown, Load::Clear([0.0, 0.0, 0.0, alpha]))
        .depth(depth, Depth::Behind)
        .fullscreen();
    shown
}
