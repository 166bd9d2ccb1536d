//! The Hi-Z pyramid (hierarchical Z-buffer): the farthest depth in ever larger squares. `hi_z.glsl` has its layout.

use glam::{IVec2, UVec2, Vec4};
use lavis_shaders::{HI_Z_LEVELS, hi_z_base, hi_z_level};

use crate::graph::{Buffer, Graph, Image};

pub struct HiZ {
    pub pyramid: Buffer,
    /// Of level 1, padded so that each level is exactly half of the last.
    pub size: IVec2,
}

pub fn build_hi_z(graph: &mut Graph, depth: Image) -> HiZ {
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
    HiZ { pyramid, size }
}
