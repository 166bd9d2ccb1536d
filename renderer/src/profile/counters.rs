//! How much work a frame did, which tells why a pass is slow.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// What a frame's report counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("statistics", "counters"))]
pub enum Counting {
    /// Only what the CPU knows anyway.
    #[default]
    Off,
    /// Also each pass's [`PipelineStatistics`]. A query runs round each, so a host's pass must not begin one of that kind.
    Passes,
    /// Also each view's [`ViewCounts`], by extra passes whose names start with `count`.
    All,
}

/// The work of one pass, as the device counted it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PipelineStatistics {
    /// The primitives that were assembled, lines and points included.
    pub triangles: u64,
    /// The primitives that left clipping. Drivers differ in whether back faces are among them.
    pub triangles_out: u64,
    /// Invocations of the vertex shader.
    pub vertices: u64,
    /// Invocations of the fragment shader. Some drivers count those that an early depth test spares.
    pub fragments: u64,
    /// Invocations of the compute shader.
    pub compute_invocations: u64,
}

/// How many instances or clusters were left after each kind of culling, in order. A kind that is off keeps all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CullingCounts {
    /// How many are in the view's layers.
    pub tested: u64,
    /// Clusters at the level of detail that their distance needs.
    pub after_lod: u64,
    /// Those in the frustum.
    pub after_frustum: u64,
    /// Clusters whose normal cone faces the eye.
    pub after_cone: u64,
    /// Those that the Hi-Z test found visible.
    pub after_occlusion: u64,
}

/// The work of one view. Those of a shadow view are summed over the maps that it drew.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ViewCounts {
    /// As in [`PassTime::view`](super::PassTime::view).
    pub view: Arc<str>,
    /// Instances that are culled as a whole.
    pub instances: CullingCounts,
    /// The parts of dense meshes.
    pub clusters: CullingCounts,
    /// How many lamps the lighting pass tries, as a mean over the pixels that hold a surface.
    pub lamps_per_pixel: f64,
    /// The same at the worst pixel.
    pub max_lamps_per_pixel: u32,
    /// The rays traced for real-time light. A camera's count includes its reflections'.
    pub rays: u64,
}

/// What a mesh or a material gave a frame to draw, in all of its views.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DrawCost {
    /// Its name, or else its slot in the scene.
    pub name: String,
    /// The triangles that survived culling, at their level of detail.
    pub triangles: u64,
    /// The fragments that they cover in cameras and reflections, before the depth test.
    pub fragments: u64,
    #[serde(skip)]
    pub(crate) slot: u32,
}

impl DrawCost {
    /// However small a triangle is, it shades a quad of fragments.
    pub(crate) fn weight(&self) -> u64 {
        4 * self.triangles + self.fragments
    }
}
