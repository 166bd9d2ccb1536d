//! Frustum culling on the GPU, which fills one indirect draw for each chunk.

use glam::Vec4;
use lavis_shaders::{CHUNK_SIZE, Culling, DrawCommand, cull::Bindings};

use super::{World, view::View};
use crate::{
    graph::{Buffer, Graph},
    resident::Layer,
};

/// The instances that a view sees, and the draws that cover them.
#[derive(Clone, Copy)]
pub struct Culled {
    pub visible: Buffer,
    pub commands: Buffer,
}

/// Which instances to consider.
#[derive(Clone, Copy, Default)]
pub struct Only {
    /// Bits of `INSTANCE_*` that it must have.
    pub flags: u32,
    /// It must have moved in this update or a later one.
    pub moved_since: u32,
}

/// Blended surfaces are left out: they are sorted, and so culled, on the CPU.
pub fn cull(graph: &mut Graph, world: World, view: &View, only: Only) -> Culled {
    let solid = world.resident.chunks.runs.iter().rfind(|run| run.state.layer < Layer::Blended);
    let chunk_count = solid.map_or(0, |run| run.chunks.end);
    let visible = graph.buffer::<u32>("visible instances", (chunk_count * CHUNK_SIZE) as usize);
    let commands = graph.buffer::<DrawCommand>("draw commands", chunk_count as usize);
    let culling = Culling {
        planes: if world.settings.shortcuts { view.point.planes() } else { [Vec4::W; 6] },
        chunk_count,
        required_flags: only.flags,
        moved_since: only.moved_since,
        ..Default::default()
    };
    let (culling, buffers) = (graph.uniform("culling", &culling), world.buffers);
    let bindings = Bindings {
        view: view.uniform,
        instances: buffers.instances,
        chunks: buffers.chunks,
        members: buffers.members,
        culling,
        visible,
        commands,
    };
    graph.compute("cull", bindings).dispatch_groups(chunk_count);
    Culled { visible, commands }
}
