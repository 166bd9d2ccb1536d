//! Two-phase occlusion culling. What was visible in the last frame is drawn first; everything is then tested against
//! a Hi-Z pyramid of that depth, and what was missed is drawn. So a wrong guess costs time, never pixels.

use lavis_shaders::{ChunkVisibility, HiZTest, occluders};

use super::{
    draw_list::DrawList,
    draw_state::depth_only,
    frustum_culling::{InstanceFilter, cull_with, is_culling_on},
    hi_z::HiZ,
};
use crate::{
    graph::{Buffer, Depth, Graph, Image, Kept},
    passes::{
        frame_scene::FrameScene,
        view::{View, ViewKind},
    },
};

/// With fewer instances and clusters, the pyramid costs more than it saves.
pub const MIN_INSTANCES: u32 = 128;

/// Holds which instances were visible in the view's last frame.
#[derive(Clone, Copy)]
pub struct OcclusionCulling {
    pub history: Buffer,
    is_first: bool,
}

impl OcclusionCulling {
    /// `None` where it would not pay.
    pub fn begin(graph: &mut Graph, scene: &FrameScene, view: &View, is_cut: bool) -> Option<Self> {
        let clusters = scene.gpu.chunks.layout.cluster_count;
        if !is_culling_on(graph, view) || scene.source.instances.slot_count() + clusters < MIN_INSTANCES {
            return None;
        }
        let history = visibility_history(graph, scene);
        let is_first = history.is_stale || is_cut;
        if is_first {
            graph.clear_buffer("forget what was seen", history.handle, 0);
        }
        Some(Self { history: history.handle, is_first })
    }

    /// The first phase: a depth prepass of the large instances that were visible. It returns the small ones.
    pub fn early<'a>(
        self,
        graph: &mut Graph<'a>,
        scene: &FrameScene<'a>,
        view: &View,
        depth: Image,
    ) -> DrawList<'a> {
        let large = self.last_visible(graph, scene, view, true);
        let bindings = occluders::Bindings { view: view.uniform, scene: scene.tables() };
        large.draw(graph.raster("occluders", bindings).depth(depth, Depth::Clear), view, depth_only);
        self.last_visible(graph, scene, view, false)
    }

    fn last_visible<'a>(
        self,
        graph: &mut Graph,
        scene: &FrameScene<'a>,
        view: &View,
        wants_large: bool,
    ) -> DrawList<'a> {
        let (history, wants_large, is_first) = (self.history, wants_large.into(), self.is_first.into());
        let all = InstanceFilter::default();
        cull_with!(
            graph,
            scene,
            view,
            all,
            "cull early",
            occlusion_cull_early { history, wants_large, is_first }
        )
    }

    /// The second phase: what may show in front of the depth so far, and is not yet in the G-buffer.
    pub fn late<'a>(
        self,
        graph: &mut Graph,
        scene: &FrameScene<'a>,
        view: &View,
        hi_z: &HiZ,
    ) -> DrawList<'a> {
        hi_z_cull(
            graph,
            scene,
            view,
            InstanceFilter::default(),
            (hi_z, hi_z.test_from(view.point.eye)),
            self.history,
        )
    }
}

/// What passes a test against the pyramid. That is also written to `history`.
pub fn hi_z_cull<'a>(
    graph: &mut Graph,
    scene: &FrameScene<'a>,
    view: &View,
    filter: InstanceFilter,
    (&HiZ { depth, pyramid, .. }, test): (&HiZ, HiZTest),
    history: Buffer,
) -> DrawList<'a> {
    let hi_z = graph.uniform("Hi-Z test", &test);
    let name = if view.point.kind == ViewKind::Shadow { "cull" } else { "cull late" };
    cull_with!(graph, scene, view, filter, name, occlusion_cull_late { history, depth, pyramid, hi_z })
}

/// The present view's record of what passed.
pub fn visibility_history(graph: &mut Graph, scene: &FrameScene) -> Kept<Buffer> {
    let chunks = &scene.gpu.chunks;
    let rows =
        chunks.capacity().next_power_of_two() + chunks.layout.cluster_count.next_power_of_two() as usize;
    graph.kept_buffer::<ChunkVisibility>("seen", rows, ())
}
