//! One buffer, or one term of the BRDF, in place of the picture.

use lavis_shaders::{show, show_term};

use super::{
    RADIANCE_FORMAT, World,
    gbuffer::GBuffer,
    light::{SharedLight, gather_lighting},
    view::View,
};
use crate::{
    graph::{Depth, Graph, Image, ImageDesc, Load},
    settings::{Background, Show},
};

/// In the shader's order.
const TERMS: [Show; 3] = [Show::Distribution, Show::Fresnel, Show::Geometry];

pub fn show_buffer(
    graph: &mut Graph,
    world: World,
    view: &View,
    gbuffer: &GBuffer,
    shared: &SharedLight,
    show: Show,
) -> Image {
    let GBuffer { depth, surfaces } = *gbuffer;
    let shown = graph.image("shown", ImageDesc::new(RADIANCE_FORMAT, view.point.size));
    let pass = if let Some(term) = TERMS.iter().position(|term| *term == show) {
        let (lighting, view, term) = (gather_lighting(graph, world, view, shared), view.uniform, term as u32);
        graph.raster("show", show_term::Bindings { lighting, view, depth, surfaces, term })
    } else {
        let [nearest, farthest] = view.point.depth_range(world.gpu_scene.extent.boxes.subject);
        let (view, nearest, channel) = (view.uniform, nearest.max(0.0) * 0.999, show as i32);
        graph.raster("show", show::Bindings { view, depth, surfaces, channel, nearest, farthest })
    };
    let alpha = if world.settings.background == Background::Transparent { 0.0 } else { 1.0 };
    pass.color(shown, Load::Clear([0.0, 0.0, 0.0, alpha])).depth(depth, Depth::Behind).fullscreen();
    shown
}
