//! Ink as the edges of back faces.

use lavis_shaders::{Bind, INK_WIRE, ink_wire, ink_wire_draws, ink_wire_motion};

use super::{Canvas, InkBuffers, Inks};
use crate::{
    Error,
    gpu_scene::Vertices,
    graph::{Access, Blend, Buffer, Depth, Graph, Load, Variant},
    passes::{World, cull::Culled, view::View},
};

pub(super) fn ink_wires<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    table: &Inks,
    canvas: Canvas,
) {
    let (Culled { visible, commands, .. }, InkBuffers { inks, ink_rows }) = (canvas.culled, canvas.buffers);
    let (view, instances, indices) = (view.uniform, world.buffers.instances, world.buffers.indices);
    draw_wires(graph, world, table, canvas, ("ink wire", Depth::Write), |Vertices { positions, .. }| {
        ink_wire::Bindings { view, instances, commands, visible, indices, positions, inks, ink_rows }
    });
}

pub(super) fn add_motion<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    table: &Inks,
    canvas: Canvas,
    motion: Buffer,
) {
    draw_wires(graph, world, table, canvas, ("wire motion", Depth::Equal), |vertices| {
        ink_wire_motion::Bindings {
            view: view.uniform,
            instances: world.buffers.instances,
            previous_instances: world.buffers.previous_instances,
            motion,
            commands: canvas.culled.commands,
            visible: canvas.culled.visible,
            indices: world.buffers.indices,
            positions: vertices.positions,
            previous_positions: vertices.previous_positions,
            inks: canvas.buffers.inks,
            ink_rows: canvas.buffers.ink_rows,
        }
    });
}

/// One pass for rigid meshes and one for posed ones.
fn draw_wires<'a, B: Bind>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    table: &Inks,
    canvas: Canvas,
    (name, depth_use): (&'static str, Depth),
    bindings: impl Fn(Vertices) -> B,
) {
    let meshes = &world.gpu_scene.meshes;
    // Other passes take these as vertex input, which has no such limit.
    if let Err(error) = Error::check_limit(
        || "for wire outlines, the size in bytes of the scene's indices or positions".into(),
        meshes.indices.buffer.size().max(meshes.positions.buffer.size()),
        graph.device().limits().max_storage_buffer_range.into(),
    ) {
        return graph.fail(error);
    }

    let runs =
        || world.gpu_scene.chunks.runs.iter().filter(|run| table.of_draw(run.state, INK_WIRE).is_some());
    let count = runs().next_back().map_or(0, |run| run.draws.end);
    let draws = graph.buffer::<[u32; 4]>("wire draws", count as usize);
    graph
        .compute("wire draws", ink_wire_draws::Bindings { commands: canvas.culled.commands, draws, count })
        .dispatch_groups(count.div_ceil(ink_wire_draws::PROGRAM.workgroup[0]));

    for (is_posed, vertices) in [(false, world.buffers.rigid), (true, world.buffers.posed)] {
        let runs: Vec<_> = runs().filter(|run| run.state.is_posed == is_posed).collect();
        if runs.is_empty() {
            continue;
        }
        graph
            .raster(name, bindings(vertices))
            .color(canvas.color, Load::Keep(Blend::Replace))
            .depth(canvas.depth, depth_use)
            .buffer(draws, Access::INDIRECT)
            .record(move |recorder| {
                recorder.bind_pipeline(&Variant::default())?;
                runs.iter().try_for_each(|run| {
                    recorder.push(0, &run.state.material);
                    recorder.draw_indirect(draws, run.draws.clone())
                })
            });
    }
}
