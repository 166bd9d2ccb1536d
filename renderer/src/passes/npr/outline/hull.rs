//! Outlines by the inverted hull: back faces, pushed outward.

use lavis_shaders::{
    FEATURE_CUTOUT, FEATURE_MAPPING, INK_HULL, MAP_BASE_COLOR, Velocity, ink_hull, ink_hull_motion,
};

use super::styles::{InkBuffers, Inks};
use crate::{
    gpu_scene::DrawState,
    graph::{Blend, Depth, Graph, Image, Load},
    passes::{common::SceneColor, view::View, visibility::draw_list::DrawList},
};

pub(super) fn ink_hulls<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    draws: &DrawList<'a>,
    (table, InkBuffers { inks, ink_rows }): (Inks, InkBuffers),
    target: SceneColor,
) {
    let pass = graph
        .raster(
            "ink hull",
            ink_hull::Bindings { view: view.uniform, scene: draws.scene.tables(), inks, ink_rows },
        )
        .color(target.color, Load::Keep(Blend::Replace))
        .depth(target.depth, Depth::Write);
    draws.draw(pass, view, move |state| {
        let reads_color = table.of_draw(state, INK_HULL)?.tint > 0.0 || state.features & FEATURE_CUTOUT != 0;
        Some(DrawState {
            features: state.features & (FEATURE_CUTOUT | FEATURE_MAPPING),
            maps: state.maps & u32::from(reads_color) << MAP_BASE_COLOR,
            ..back_faces(state)
        })
    });
}

pub(super) fn add_velocity<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    moved: &DrawList<'a>,
    (table, InkBuffers { inks, ink_rows }): (Inks, InkBuffers),
    depth: Image,
    velocity: Velocity,
) {
    let (scene, previous_instances) = (moved.scene.tables(), moved.scene.buffers.previous_instances);
    let bindings =
        ink_hull_motion::Bindings { view: view.uniform, scene, previous_instances, velocity, inks, ink_rows };
    let pass = graph
        .raster("hull motion", bindings)
        .color(velocity.object_velocity, Load::Keep(Blend::Replace))
        .depth(depth, Depth::Equal);
    moved.draw(pass, view, move |state| {
        table.of_draw(state, INK_HULL).map(|_| DrawState { features: 0, maps: 0, ..back_faces(state) })
    });
}

fn back_faces(state: DrawState) -> DrawState {
    DrawState { double_sided: false, is_flipped: !state.is_flipped, ..state }
}
