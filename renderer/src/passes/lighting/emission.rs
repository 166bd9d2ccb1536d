//! Emission. Emissive surfaces are drawn once more, into the scene color, so the G-buffer needs no room for it.

use lavis_shaders::{FEATURE_EMISSIVE, emission::Bindings};

use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Blend, Depth, Graph, Load},
    passes::{common::SceneColor, view::View, visibility::draw_list::DrawList},
};

pub fn add_emission<'a>(graph: &mut Graph<'a>, view: &View, draws: &DrawList<'a>, target: SceneColor) {
    let emissive = |state: DrawState| {
        (state.layer < Layer::Blended && state.features & FEATURE_EMISSIVE != 0).then_some(state)
    };
    if draws.has_any(emissive) {
        let pass = graph.raster("emission", Bindings { view: view.uniform, scene: draws.scene.tables() });
        draws.draw(
            pass.color(target.color, Load::Keep(Blend::Add)).depth(target.depth, Depth::Equal),
            view,
            emissive,
        );
    }
}
