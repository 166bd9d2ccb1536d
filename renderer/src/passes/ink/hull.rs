//! Ink as back faces, pushed outward.

use lavis_shaders::{FEATURE_CUTOUT, FEATURE_MAPPING, INK_HULL, MAP_BASE_COLOR, ink_hull, ink_hull_motion};

use super::{Canvas, InkBuffers, Inks};
use crate::{
    gpu_scene::DrawState,
    graph::{Blend, Buffer, Depth, Graph, Load},
    passes::{World, draw::draw_runs, view::View},
};

pub(super) fn ink_hulls<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    table: Inks,
    canvas: Canvas,
) {
    let (InkBuffers { inks, ink_rows }, buffers) = (canvas.buffers, world.buffers);
    let bindings = ink_hull::Bindings {
        view: view.uniform,
        instances: buffers.instances,
        materials: buffers.materials,
        inks,
        ink_rows,
    };
    let pass = graph
        .raster("ink hull", bindings)
        .color(canvas.color, Load::Keep(Blend::Replace))
        .depth(canvas.depth, Depth::Write);
    draw_runs(pass, world, view, canvas.culled, move |state| {
        let reads_color = table.of_draw(state, INK_HULL)?.tint > 0.0 || state.features & FEATURE_CUTOUT != 0;
        Some(DrawState {
            features: state.features & (FEATURE_CUTOUT | FEATURE_MAPPING),
            maps: state.maps & u32::from(reads_color) << MAP_BASE_COLOR,
            ..back_faces(state)
        })
    });
}

pub(super) fn add_motion<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    table: Inks,
    canvas: Canvas,
    motion: Buffer,
) {
    let InkBuffers { inks, ink_rows } = canvas.buffers;
    let (instances, previous_instances) = (world.buffers.instances, world.buffers.previous_instances);
    let bindings = ink_hull_motion::Bindings {
        view: view.uniform,
        instances,
        previous_instances,
        motion,
        inks,
        ink_rows,
    };
    let pass = graph
        .raster("hull motion", bindings)
        .color(canvas.color, Load::Keep(Blend::Replace))
        .depth(canvas.depth, Depth::Equal);
    draw_runs(pass, world, view, canvas.culled, move |state| {
        table.of_draw(state, INK_HULL).map(|_| DrawState { features: 0, maps: 0, ..back_faces(state) })
    });
}

fn back_faces(state: DrawState) -> DrawState {
    DrawState { double_sided: false, is_flipped: !state.is_flipped, ..state }
}
