//! The Hi-Z pyramid (hierarchical Z-buffer): the farthest depth in ever larger squares. `hi_z.glsl` has its layout.

use glam::{IVec2, Mat4, UVec2, Vec3, Vec4};
use lavis_shaders::{HI_Z_LEVELS, HiZTest, hi_z_base, hi_z_level};

use crate::{
    graph::{Buffer, Graph, Image},
    passes::view::Viewpoint,
};

#[derive(Clone, Copy)]
pub struct HiZ {
    /// Its level 0, and the camera that drew that.
    pub depth: Image,
    camera: Viewpoint,
    pub pyramid: Buffer,
    /// Of level 1, padded so that each level is exactly half of the last.
    size: IVec2,
}

impl HiZ {
    /// What tests boxes that are relative to `origin`.
    pub fn test_from(&self, origin: Vec3) -> HiZTest {
        HiZTest {
            clip_from_world: self.camera.clip_from_world() * Mat4::from_translation(origin - self.camera.eye),
            depth_size: UVec2::from(self.depth.size()).as_vec2(),
            pyramid_size: self.size,
            ..Default::default()
        }
    }
}

pub fn build_hi_z(graph: &mut Graph, camera: Viewpoint, depth: Image) -> HiZ {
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
    HiZ { depth, camera, pyramid, size }
}
