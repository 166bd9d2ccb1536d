//! The horizon search that SSAO and SSGI share: its resolution, and the bilateral filters that follow it.

use lavis_shaders::{GBuffer, bilateral_filter::Bindings};

use crate::{
    graph::{Graph, Image, Load},
    passes::{common::radiance_image, view::View},
};

/// A search starts from one pixel in this many, along each axis.
pub fn stride(view: &View) -> i32 {
    if view.options.shortcuts { 2 } else { 1 }
}

/// An image with a texel for each search.
pub fn search_image(graph: &mut Graph, name: &'static str, view: &View) -> Image {
    radiance_image(graph, name, view.point.size.map(|side| side.div_ceil(stride(view) as u32)))
}

/// Blurs along surfaces, with taps that are `spacing` texels apart.
pub fn denoise(
    graph: &mut Graph,
    name: &'static str,
    view: &View,
    gbuffer: GBuffer,
    source: Image,
    spacing: i32,
) -> Image {
    let target = graph.image_like(name, source);
    let bindings =
        Bindings { view: view.uniform, gbuffer, source, stride: stride(view), upsamples: false, spacing };
    graph.raster(name, bindings).color(target, Load::Discard).fullscreen();
    target
}

/// Brings a search's result to the view's size.
pub fn upsample(
    graph: &mut Graph,
    name: &'static str,
    view: &View,
    gbuffer: GBuffer,
    source: Image,
) -> Image {
    if stride(view) == 1 {
        return source;
    }
    let target = radiance_image(graph, name, view.point.size);
    let bindings =
        Bindings { view: view.uniform, gbuffer, source, stride: stride(view), upsamples: true, spacing: 1 };
    graph.raster(name, bindings).color(target, Load::Discard).fullscreen();
    target
}
