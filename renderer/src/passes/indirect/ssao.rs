//! Screen-space ambient occlusion (SSAO) with bent normals, by the method of GTAO.

use lavis_shaders::{GBuffer, ssao::Bindings};

use super::horizon_search::{denoise, search_image, stride, upsample};
use crate::{
    graph::{Graph, Image, Load},
    passes::view::View,
};

/// Only surfaces within `radius` occlude.
pub fn ssao(graph: &mut Graph, view: &View, gbuffer: GBuffer, radius: f32) -> Image {
    let noisy = search_image(graph, "occlusion", view);
    let bindings = Bindings {
        view: view.uniform,
        gbuffer,
        radius,
        stride: stride(view),
        sample_number: view.options.sample,
    };
    graph.raster("occlusion", bindings).color(noisy, Load::Discard).fullscreen();
    let smooth = denoise(graph, "blur occlusion", view, gbuffer, noisy, 1);
    upsample(graph, "enlarge occlusion", view, gbuffer, smooth)
}
