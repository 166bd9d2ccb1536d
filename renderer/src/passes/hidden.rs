//! Leaves out what is hidden, in two phases. What showed in the last frame is drawn first; everything is then
//! tested against a pyramid of that depth, and what was missed is drawn. So a wrong guess costs time, never pixels.

use glam::{IVec2, UVec2, Vec4};
use lavis_shaders::{ChunkVisibility, HI_Z_LEVELS, hi_z_base, hi_z_level, occluders};

use super::{
    World,
    cull::{Culled, Only, cull_with, is_on},
    draw::{depth_alone, draw_runs},
    view::View,
};
use crate::graph::{Buffer, Depth, Graph, Image};

/// With fewer, the pyramid costs more than it can spare.
const MIN_INSTANCES: u32 = 128;

/// What a view saw in its last frame.
#[derive(Clone, Copy)]
pub struct Sight {
    seen: Buffer,
    is_first: bool,
}

impl Sight {
    /// `None` where the test would not pay.
    pub fn recall(graph: &mut Graph, world: World) -> Option<Self> {
        if !is_on(graph, world) || world.scene.instances.slot_count() < MIN_INSTANCES {
            return None;
        }
        let seen = graph.kept_buffer::<ChunkVisibility>(
            "seen",
            world.gpu_scene.chunks.capacity().next_power_of_two(),
            (),
        );
        let is_first = seen.is_stale || world.moment.previous.is_none();
        if is_first {
            graph.clear_buffer("forget what was seen", seen.handle, 0);
        }
        Some(Self { seen: seen.handle, is_first })
    }

    /// Clears `depth`, and draws into it the large things that showed. It returns the small ones, to be drawn in full.
    pub fn early<'a>(self, graph: &mut Graph<'a>, world: World<'a, '_>, view: &View, depth: Image) -> Culled {
        let large = self.list_early(graph, world, view, true);
        let bindings = occluders::Bindings { view: view.uniform, instances: world.buffers.instances };
        let pass = graph.raster("occluders", bindings).depth(depth, Depth::Clear);
        draw_runs(pass, world, view, large, depth_alone);
        self.list_early(graph, world, view, false)
    }

    fn list_early(self, graph: &mut Graph, world: World, view: &View, wants_large: bool) -> Culled {
        let (seen, wants_large, is_first) = (self.seen, wants_large.into(), self.is_first.into());
        cull_with!(
            graph,
            world,
            view,
            Only::default(),
            "cull early",
            occlusion_cull_early { seen, wants_large, is_first }
        )
    }

    /// What may show in front of `depth` and is not yet drawn in full.
    pub fn late(self, graph: &mut Graph, world: World, view: &View, depth: Image) -> Culled {
        let ((pyramid, size), seen) = (pyramid(graph, depth), self.seen);
        cull_with!(
            graph,
            world,
            view,
            Only::default(),
            "cull late",
            occlusion_cull_late { seen, depth, pyramid, size }
        )
    }
}

/// With level 1's size, which is padded so that each level is exactly half of the last.
fn pyramid(graph: &mut Graph, depth: Image) -> (Buffer, IVec2) {
    let [width, height] = depth.size().map(|side| side.next_multiple_of(1 << HI_Z_LEVELS) / 4);
    let pyramid = graph.buffer::<Vec4>("depth pyramid", width as usize * height as usize * 4 / 3);
    let (size, depth_size) = (UVec2::new(width, height).as_ivec2(), UVec2::from(depth.size()).as_vec2());
    graph
        .compute("depth pyramid", hi_z_base::Bindings { depth, pyramid, size, depth_size })
        .dispatch([width, height, 1]);
    for level in 2..HI_Z_LEVELS as i32 {
        let bindings = hi_z_level::Bindings { pyramid, size, level };
        graph.compute("depth pyramid", bindings).dispatch([width >> (level - 1), height >> (level - 1), 1]);
    }
    (pyramid, size)
}
