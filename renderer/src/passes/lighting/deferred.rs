//! The deferred lighting pass, which shades every surface in the G-buffer.

use lavis_shaders::{GBuffer, SceneTables, deferred_lighting::Bindings};

use super::illumination::Illumination;
use crate::{
    graph::{Depth, Graph, Image, Load},
    passes::{common::radiance_image, view::View},
};

/// `load` says what the pixels with no surface hold.
pub fn light_gbuffer(
    graph: &mut Graph,
    view: &View,
    scene: SceneTables,
    gbuffer: GBuffer,
    illumination: &Illumination,
    load: Load,
) -> Image {
    let Illumination { lights, shadows, ibl, indirect, models } = *illumination;
    let lit = radiance_image(graph, "lit", view.point.size);
    graph
        .raster(
            "light",
            Bindings { view: view.uniform, scene, gbuffer, lights, shadows, ibl, indirect, models },
        )
        .color(lit, load)
        .depth(gbuffer.depth, Depth::Behind)
        .fullscreen();
    lit
}
