//! Frustum culling on the GPU, which fills an indirect draw for each chunk and level of detail.

use glam::Vec4;
use lavis_shaders::{CHUNK_SIZE, ChunkBounds, Culling, DrawCommand, bound_chunks, frustum_cull::Bindings};

use super::{World, view::View};
use crate::{
    gpu_scene::{GpuScene, Layer, SceneBuffers},
    graph::{Buffer, Graph},
};

/// In pixels: how far a level of detail may stray from the whole mesh.
const MAX_ERROR: f32 = 0.25;
/// A scene of fewer is cheap as it is, and is drawn in full detail.
const MIN_TRIANGLES: u64 = 50_000;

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
    /// It must not have moved in this update or a later one.
    pub still_since: Option<u32>,
}

/// The box round each chunk. It is found again only when the scene has changed.
pub fn bound_chunks(graph: &mut Graph, gpu_scene: &GpuScene, buffers: &SceneBuffers) -> Buffer {
    let [chunk_count, _] = solid_counts(gpu_scene);
    let bounds = graph.kept_buffer::<ChunkBounds>(
        "chunk bounds",
        chunk_count.next_power_of_two() as usize,
        gpu_scene.changed_in,
    );
    if bounds.is_stale {
        let SceneBuffers { instances, chunks, members, .. } = *buffers;
        let bindings =
            bound_chunks::Bindings { instances, chunks, members, bounds: bounds.handle, chunk_count };
        graph.compute("bound chunks", bindings).dispatch([chunk_count, 1, 1]);
    }
    bounds.handle
}

/// Adds a pass whose shader includes `culling.glsl` and takes these fields too, and returns its [`Culled`].
macro_rules! cull_with {
    ($graph:ident, $world:ident, $view:ident, $only:expr, $name:literal, $shader:ident { $($own:ident),* }) => {{
        let (shared, invocations) = $crate::passes::cull::culling($graph, $world, $view, $only);
        let lavis_shaders::frustum_cull::Bindings { view, instances, chunks, members, bounds, culling, visible, commands } = shared;
        let bindings =
            lavis_shaders::$shader::Bindings { view, instances, chunks, members, bounds, culling, visible, commands, $($own),* };
        $graph.compute($name, bindings).dispatch(invocations);
        Culled { visible, commands }
    }};
}
pub(super) use cull_with;

pub fn cull(graph: &mut Graph, world: World, view: &View, only: Only) -> Culled {
    cull_with!(graph, world, view, only, "cull", frustum_cull {})
}

/// What every shader that includes `culling.glsl` takes, and how many invocations.
pub fn culling(graph: &mut Graph, world: World, view: &View, only: Only) -> (Bindings, [u32; 3]) {
    let [chunk_count, draw_count] = solid_counts(world.gpu_scene);
    let is_heavy = world.gpu_scene.chunks.index_count >= 3 * MIN_TRIANGLES;
    let culling = Culling {
        planes: if is_on(graph, world) { view.point.planes() } else { [Vec4::W; 6] },
        chunk_count,
        required_flags: only.flags,
        moved_since: only.moved_since,
        moved_before: only.still_since.unwrap_or(u32::MAX),
        max_error: if world.settings.shortcuts && is_heavy { MAX_ERROR } else { 0.0 },
        ..Default::default()
    };
    let bindings = Bindings {
        view: view.uniform,
        instances: world.buffers.instances,
        chunks: world.buffers.chunks,
        members: world.buffers.members,
        bounds: world.chunk_bounds,
        culling: graph.uniform("culling", &culling),
        visible: graph.buffer::<u32>("visible instances", (chunk_count * CHUNK_SIZE) as usize),
        commands: graph.buffer::<DrawCommand>("draw commands", draw_count as usize),
    };
    (bindings, [chunk_count, 1, 1])
}

pub fn is_on(graph: &Graph, world: World) -> bool {
    world.settings.shortcuts && !graph.switches().no_culling
}

/// How many chunks and draws. Blended surfaces are left out: they are sorted, and so culled, on the CPU.
fn solid_counts(gpu_scene: &GpuScene) -> [u32; 2] {
    let last = gpu_scene.chunks.runs.iter().rfind(|run| run.state.layer < Layer::Blended);
    last.map_or([0; 2], |run| [run.chunks.end, run.draws.end])
}
