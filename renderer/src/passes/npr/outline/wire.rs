//! Outlines as wires: the edges of back faces, widened on the screen.

use lavis_shaders::{Bind, INK_WIRE, Velocity, ink_wire, ink_wire_draws, ink_wire_motion};

use super::styles::{InkBuffers, Inks};
use crate::{
    Error,
    gpu_scene::Vertices,
    graph::{Access, Blend, Buffer, Depth, Graph, Image, Load, Variant},
    passes::{common::SceneColor, view::View, visibility::draw_list::DrawList},
};

pub(super) fn ink_wires<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    draws: &DrawList<'a>,
    (table, InkBuffers { inks, .. }): (&Inks, InkBuffers),
    target: SceneColor,
) {
    let (view, scene, visible, indices) =
        (view.uniform, draws.scene.tables(), draws.instances, draws.scene.buffers.indices);
    draw_wires(
        graph,
        draws,
        table,
        target,
        ("ink wire", Depth::Write),
        |Vertices { positions, .. }, commands| ink_wire::Bindings {
            view,
            scene,
            commands,
            visible,
            indices,
            positions,
            inks,
        },
    );
}

pub(super) fn add_velocity<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    moved: &DrawList<'a>,
    (table, InkBuffers { inks, .. }): (&Inks, InkBuffers),
    depth: Image,
    velocity: Velocity,
) {
    let target = SceneColor { color: velocity.object_velocity, depth };
    draw_wires(graph, moved, table, target, ("wire motion", Depth::Equal), |vertices, commands| {
        ink_wire_motion::Bindings {
            view: view.uniform,
            scene: moved.scene.tables(),
            previous_instances: moved.scene.buffers.previous_instances,
            velocity,
            commands,
            visible: moved.instances,
            indices: moved.scene.buffers.indices,
            positions: vertices.positions,
            previous_positions: vertices.previous_positions,
            inks,
        }
    });
}

/// One pass for rigid meshes and one for posed ones. The shaders pull their own vertices, by the indirect commands.
fn draw_wires<'a, B: Bind>(
    graph: &mut Graph<'a>,
    list: &DrawList<'a>,
    table: &Inks,
    target: SceneColor,
    (name, depth_use): (&'static str, Depth),
    bindings: impl Fn(Vertices, Buffer) -> B,
) {
    let Some(commands) = list.indirect_commands() else { return };
    let (scene, meshes) = (&list.scene, &list.scene.gpu.meshes);
    // Other passes take these as vertex input, which has no such limit.
    if let Err(error) = Error::check_limit(
        || "for wire outlines, the size in bytes of the scene's indices or positions".into(),
        meshes.indices.buffer.size().max(meshes.positions.buffer.size()),
        graph.device().limits().max_storage_buffer_range.into(),
    ) {
        return graph.fail(error);
    }

    let runs = || scene.gpu.chunks.runs.iter().filter(|run| table.of_draw(run.state, INK_WIRE).is_some());
    let count = runs().next_back().map_or(0, |run| run.draws.end);
    let draws = graph.buffer::<[u32; 4]>("wire draws", count as usize);
    graph
        .compute("wire draws", ink_wire_draws::Bindings { commands, draws, count })
        .dispatch_groups(count.div_ceil(ink_wire_draws::PROGRAM.workgroup[0]));

    for (is_posed, vertices) in [(false, scene.buffers.rigid), (true, scene.buffers.posed)] {
        let runs: Vec<_> = runs()
            .filter(|run| run.state.is_posed == is_posed)
            .map(|run| (run, table.row_of(run.state)))
            .collect();
        if runs.is_empty() {
            continue;
        }
        graph
            .raster(name, bindings(vertices, commands))
            .color(target.color, Load::Keep(Blend::Replace))
            .depth(target.depth, depth_use)
            .buffer(draws, Access::INDIRECT)
            .will_bind([Default::default()])
            .record(move |recorder| {
                recorder.bind_pipeline(&Variant::default())?;
                runs.iter().try_for_each(|(run, ink)| {
                    recorder.push(0, ink);
                    recorder.draw_indirect(draws, run.draws.clone())
                })
            });
    }
}
