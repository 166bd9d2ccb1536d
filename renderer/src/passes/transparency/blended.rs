//! Forward shading of alpha-blended surfaces, for depth peeling and for the render queue.

use lavis_shaders::{FogVolume, blended::Bindings};

use crate::{
    graph::{Blend, Graph, Image, Load, RasterPass},
    passes::{
        frame_scene::FrameScene,
        lighting::{illumination::Illumination, layered::sheen_lut},
        view::View,
    },
};

/// A pass that lays lit and fogged surfaces over `color`. The caller gives it its depth test and its draws.
pub(super) fn blended_pass<'g, 'a>(
    graph: &'g mut Graph<'a>,
    name: &'static str,
    scene: &FrameScene,
    view: &View,
    (illumination, fog): (&Illumination, FogVolume),
    color: Image,
) -> RasterPass<'g, 'a> {
    let Illumination { lights, shadows, ibl, indirect, models } = *illumination;
    let (view, sheen_lut, scene) = (view.uniform, sheen_lut(graph, scene), scene.tables());
    let bindings = Bindings { view, scene, lights, shadows, ibl, indirect, models, fog, sheen_lut };
    graph.raster(name, bindings).color(color, Load::Keep(Blend::Over))
}
