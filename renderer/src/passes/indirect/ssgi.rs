//! Screen-space global illumination (SSGI): one diffuse bounce, from the surfaces that raise each point's horizon.

use lavis_shaders::{GBuffer, ssgi::Bindings};

use super::horizon_search::{denoise, search_image, stride, upsample};
use crate::{
    graph::{Graph, Image, Load},
    passes::view::View,
};

/// `draft` is the frame lit without this bounce. Only surfaces within `radius` send light.
pub fn ssgi(graph: &mut Graph, view: &View, gbuffer: GBuffer, draft: Image, radius: f32) -> Image {
    let noisy = search_image(graph, "bounce", view);
    let (stride, sample_number) = (stride(view), view.options.sample);
    let bindings = Bindings { view: view.uniform, gbuffer, radius, stride, sample_number, draft };
    graph.raster("bounce", bindings).color(noisy, Load::Discard).fullscreen();
    let smooth = denoise(graph, "blur bounce", view, gbuffer, noisy, 1);
    // It comes from farther away than occlusion, so it is noisier, and bears a wider blur.
    let smooth = denoise(graph, "spread bounce", view, gbuffer, smooth, 3);
    upsample(graph, "enlarge bounce", view, gbuffer, smooth)
}
