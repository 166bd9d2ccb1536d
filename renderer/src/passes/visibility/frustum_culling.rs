//! Frustum culling. On the GPU it also chooses levels of detail, and fills an indirect draw for each chunk and level.

use glam::Vec4;
use lavis_shaders::{
    BoundedChunk, CHUNK_SIZE, Culling, DrawCommand, INSTANCE_SEEN, bound_chunks, frustum_cull::Bindings,
};

use super::draw_list::{Draw, DrawList, draws_of};
use crate::{
    gpu_scene::{DrawState, GpuScene, SceneBuffers},
    graph::{Buffer, Graph},
    passes::{
        frame_scene::FrameScene,
        view::{View, ViewKind},
    },
};

/// The maximum screen-space error of a level of detail, in pixels.
const MAX_ERROR: f32 = 0.25;
/// The same for a cluster. It is less where rays start, since they meet the mesh at full detail.
const MAX_CLUSTER_ERROR: f32 = 1.0;
const MAX_TRACED_CLUSTER_ERROR: f32 = 0.35;
/// The same for both in a shadow map, whose filter hides it, in texels.
const MAX_SHADOW_ERROR: f32 = 1.0;
/// A scene of fewer triangles is cheap as it is, and is drawn in full detail.
const MIN_TRIANGLES: u64 = 50_000;

/// Which instances to consider.
#[derive(Clone, Copy, Default)]
pub struct InstanceFilter {
    /// Bits of `INSTANCE_*` that it must have.
    pub flags: u32,
    /// It must have moved in this update or a later one.
    pub moved_since: u32,
    /// It must not have moved in this update or a later one.
    pub still_since: Option<u32>,
    /// It must reach the positive side of these too, which are relative to the eye.
    pub planes: Option<[Vec4; 6]>,
}

/// The box around each chunk. It is found again only when the scene has changed.
pub fn bound_chunks(graph: &mut Graph, gpu_scene: &GpuScene, buffers: &SceneBuffers) -> Buffer {
    let chunk_count = gpu_scene.chunks.capacity() as u32;
    let bounds = graph.kept_buffer::<BoundedChunk>(
        "chunk bounds",
        chunk_count.next_power_of_two() as usize,
        (gpu_scene.changed_in, gpu_scene.chunks.edit_count),
    );
    if bounds.is_stale {
        let SceneBuffers { instances, chunks, members, .. } = *buffers;
        let bindings =
            bound_chunks::Bindings { instances, chunks, members, bounds: bounds.handle, chunk_count };
        graph.compute("bound chunks", bindings).dispatch([chunk_count, 1, 1]);
    }
    bounds.handle
}

/// Adds a pass whose shader includes `culling.glsl` and takes these fields too, and returns its [`DrawList`].
macro_rules! cull_with {
    ($graph:ident, $scene:ident, $view:ident, $filter:expr, $name:expr, $shader:ident { $($own:ident),* }) => {{
        let shared = $crate::passes::visibility::frustum_culling::culling($graph, $scene, $view, $filter);
        let lavis_shaders::frustum_cull::Bindings { view, scene, bounds, culling, visible, commands, parts, clusters, has_clusters } = shared;
        let bindings = lavis_shaders::$shader::Bindings {
            view, scene, bounds, culling, visible, commands, parts, clusters, has_clusters, $($own),*
        };
        $graph.compute($name, bindings).dispatch_groups($scene.gpu.chunks.layout.tiles.len() as u32);
        DrawList::indirect($graph, $scene, visible, commands)
    }};
}
pub(super) use cull_with;

/// All instances but water in the view's frustum.
pub fn frustum_cull<'a>(
    graph: &mut Graph,
    scene: &FrameScene<'a>,
    view: &View,
    filter: InstanceFilter,
) -> DrawList<'a> {
    cull_with!(graph, scene, view, filter, "cull", frustum_cull {})
}

/// The same on the CPU, for the few instances that a pass draws one by one.
pub fn frustum_cull_on_cpu<'a>(
    scene: &FrameScene<'a>,
    view: &View,
    is_chosen: impl Fn(DrawState) -> bool,
) -> Vec<Draw<'a>> {
    draws_of(scene, &view.point, is_chosen)
        .filter(|draw| !view.options.shortcuts || view.point.may_see(draw.bounds))
        .collect()
}

/// What every shader that includes `culling.glsl` takes.
pub fn culling(graph: &mut Graph, scene: &FrameScene, view: &View, filter: InstanceFilter) -> Bindings {
    let (layout, SceneBuffers { parts, clusters, .. }) = (&scene.gpu.chunks.layout, scene.buffers);
    let is_heavy = scene.gpu.chunks.index_count >= 3 * MIN_TRIANGLES;
    let [max_error, max_cluster_error] = match view.point.kind {
        _ if !(view.options.shortcuts && is_heavy) => [0.0; 2],
        ViewKind::Shadow => [MAX_SHADOW_ERROR; 2],
        _ if view.options.starts_rays => [MAX_ERROR, MAX_TRACED_CLUSTER_ERROR],
        _ => [MAX_ERROR, MAX_CLUSTER_ERROR],
    };
    let planes = [view.point.planes(), filter.planes.unwrap_or_default()];
    let culling = Culling {
        planes: bytemuck::cast(planes),
        plane_count: (6 + 6 * u32::from(filter.planes.is_some())) * u32::from(is_culling_on(graph, view)),
        first_tile: layout.parts.len() as u32,
        tile_count: layout.tiles.len() as u32,
        required_flags: filter.flags | (INSTANCE_SEEN * u32::from(view.point.kind != ViewKind::Shadow)),
        moved_since: filter.moved_since,
        moved_before: filter.still_since.unwrap_or(u32::MAX),
        max_error,
        max_cluster_error,
        is_shadow: (view.point.kind == ViewKind::Shadow).into(),
        ..Default::default()
    };
    // The sizes are rounded up, so that a new instance seldom needs a new plan.
    Bindings {
        view: view.uniform,
        scene: scene.tables(),
        parts,
        clusters,
        has_clusters: layout.cluster_count > 0,
        bounds: scene.chunk_bounds,
        culling: graph.uniform("culling", &culling),
        visible: graph
            .buffer::<u32>("visible instances", layout.tiles.len().next_power_of_two() * CHUNK_SIZE as usize),
        commands: graph
            .buffer::<DrawCommand>("draw commands", layout.draw_count.next_power_of_two() as usize),
    }
}

pub fn is_culling_on(graph: &Graph, view: &View) -> bool {
    view.options.shortcuts && !graph.switches().no_culling
}
