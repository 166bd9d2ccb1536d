//! Moved instances go up in one packed buffer, where a copy would need a region for each.

use lavis_shaders::move_instances::{Bindings, PROGRAM};

use crate::{
    gpu_scene::{GpuScene, SceneBuffers},
    graph::Graph,
};

pub fn move_instances(graph: &mut Graph, gpu_scene: &GpuScene, buffers: &SceneBuffers) {
    let (table, SceneBuffers { instances, previous_instances, .. }) = (&gpu_scene.instances, *buffers);
    let count = table.moved_slots.len() as u32;
    if count > 0 {
        let (slots, moved) =
            (graph.data("moved slots", &table.moved_slots), graph.data("moved instances", &table.moved_rows));
        graph
            .compute("move instances", Bindings { count, slots, moved, instances, previous_instances })
            .dispatch_groups(count.div_ceil(PROGRAM.workgroup[0]));
    }
}
