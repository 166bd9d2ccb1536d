//! Skips the draws of a peeled layer that is empty, and so of all behind it. The CPU never learns which are.

use lavis_shaders::{DrawCommand, find_layer, skip_layer};

use super::selection::see_through;
use crate::{
    graph::{Graph, Image},
    passes::{
        view::View,
        visibility::{draw_list::DrawList, frustum_culling::is_culling_on},
    },
};

/// Drawing a triangle costs more than reading this many pixels of a layer.
const PIXELS_A_TRIANGLE: u64 = 64;
/// The side of the square of pixels that one invocation reads.
const TILE: u32 = 8;

/// Whether the scene has so many see-through triangles that looking at each layer pays.
pub(super) fn pays_to_look(graph: &Graph, draws: &DrawList, view: &View) -> bool {
    let (chunks, [width, height]) = (&draws.scene.gpu.chunks, view.point.size.map(u64::from));
    let runs = chunks.runs.iter().filter(|run| see_through(run.state).is_some());
    let mut triangles = 0;
    is_culling_on(graph, view)
        && runs.flat_map(|run| chunks.members_of(run)).any(|(_, chunk)| {
            triangles += u64::from(chunk.index_count / 3);
            triangles * PIXELS_A_TRIANGLE > width * height
        })
}

/// `draws`, or nothing if the layer with this `depth` is empty.
pub(super) fn unless_empty<'a>(graph: &mut Graph, draws: &DrawList<'a>, depth: Image) -> DrawList<'a> {
    let Some(commands) = draws.indirect_commands() else { return draws.clone() };
    let is_filled = graph.buffer::<u32>("layer is filled", 1);
    graph.clear_buffer("clear layer flag", is_filled, 0);
    let [columns, rows] = depth.size().map(|side| side.div_ceil(TILE));
    graph
        .compute("find layer", find_layer::Bindings { depth, is_filled, tile: TILE })
        .dispatch([columns, rows, 1]);

    let count = draws.scene.gpu.chunks.layout.draw_count;
    let kept = graph.buffer::<DrawCommand>("layer draws", count.next_power_of_two() as usize);
    graph
        .compute("skip empty layer", skip_layer::Bindings { commands, is_filled, kept, count })
        .dispatch_groups(count.div_ceil(skip_layer::PROGRAM.workgroup[0]));
    DrawList::indirect(graph, &draws.scene, draws.instances, kept)
}
