//! Solid surfaces with a coat, sheen, a film or a grain. They are in the G-buffer like any other, and are then lit anew.

use lavis_shaders::{FEATURE_SHEEN, LAYER_FEATURES, Lighting, Shape, layered::Bindings};

use super::{
    World,
    cull::Culled,
    draw::{draw_runs, has_runs},
    environment::albedo_table,
    view::View,
};
use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Blend, Depth, Graph, Image, Load},
};

pub fn draw_layered<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    culled: Culled,
    lighting: Lighting,
    [depth, lit]: [Image; 2],
) {
    let layered = |state: DrawState| {
        (state.layer < Layer::Hull && state.features & LAYER_FEATURES != 0).then_some(state)
    };
    if lighting.has_pbr && has_runs(world, layered) {
        let bindings = Bindings {
            lighting,
            view: view.uniform,
            instances: world.buffers.instances,
            materials: world.buffers.materials,
            sheen_lut: sheen_lut(graph, world),
        };
        let pass = graph.raster("layered materials", bindings);
        let pass = pass.color(lit, Load::Keep(Blend::Replace)).depth(depth, Depth::Equal);
        draw_runs(pass, world, view, culled, layered);
    }
}

/// It is made only for a scene that has sheen.
pub fn sheen_lut(graph: &mut Graph, world: World) -> Image {
    let has_sheen = has_runs(world, |state| (state.features & FEATURE_SHEEN != 0).then_some(state));
    if has_sheen { albedo_table(graph, true) } else { graph.blank(Shape::Flat) }
}
