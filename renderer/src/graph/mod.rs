//! The render graph (or frame graph): a frame as passes that declare what they read and write.
//!
//! From those declarations the graph derives pipeline barriers and image layout transitions, culls passes whose
//! results nobody uses, aliases the memory of transient resources, and opens each pass's debug label and Tracy
//! zones. A frame goes through three steps:
//!
//! | Step | What happens | Source |
//! | --- | --- | --- |
//! | Declare | Passes name their transient, persistent and imported resources | `pass.rs`, `resources.rs`, `persistent.rs` |
//! | Plan | A pure function culls passes, aliases memory and derives barriers | `plan/mod.rs`, `plan/aliasing.rs`, `plan/barriers.rs` |
//! | Execute | The plan's barriers and the passes are recorded | `execute/record.rs` |

mod aliases;
mod declared;
mod execute;
mod pass;
mod persistent;
pub(crate) mod plan;
mod resources;
mod watch;

use std::sync::Arc;

pub(crate) use execute::{BlasBuild, Recipe, StandIns};
pub use execute::{Compiling, Executor, Recorder, Switches, Ticket, Variant};
pub use lavis_shaders::{Buffer, Image};
pub use pass::{ComputePass, Depth, Load, MaterialMaps, Pass, RasterPass};
pub(crate) use persistent::MAX_IDLE_FRAMES;
pub use persistent::{History, Kept};
pub use watch::Written;

pub use crate::gpu::{Access, Blend, ImageDesc};
use crate::{Error, Result, gpu::Device, profile::Counting};
use declared::{Declared, Scope};
use execute::Record;

/// The render graph of one frame: its passes and resources.
///
/// A mistake in declaring them is reported when the frame is recorded.
///
/// ```no_run
/// use lavis::graph::{Graph, Image};
///
/// fn fill(graph: &mut Graph, target: Image) {
///     let scratch = graph.image_like("scratch", target);
///     graph.clear_image("paint", scratch, [1.0, 0.5, 0.0, 1.0]);
///     // The graph puts a barrier between the two passes.
///     graph.copy_image("copy", scratch, target);
/// }
/// ```
#[doc(alias("render graph", "frame graph"))]
pub struct Graph<'a> {
    executor: &'a mut Executor,
    declared: Declared,
    /// What each pass records, by its index.
    records: Vec<Option<Record<'a>>>,
    scope: Scope,
    /// Marks this graph's handles, so that one from another frame is refused.
    stamp: u32,
    mistake: Option<Error>,
    watcher: Option<watch::Watcher<'a>>,
    is_explained: bool,
}

impl Graph<'_> {
    /// The device that it draws on.
    pub fn device(&self) -> &Arc<Device> {
        &self.executor.device
    }

    /// Declares passes for the view `name`, within the present one. Reports show the view, and
    /// [persistent resources](Self::kept_image) belong to it. They are freed once their outermost view has not been
    /// drawn for 64 frames.
    pub fn in_view<T>(&mut self, name: &str, number: Option<u32>, declare: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope;
        self.scope = self.executor.scopes.enter(outer, name, number);
        let result = declare(self);
        self.scope = outer;
        result
    }

    /// Declares passes that belong to the whole frame, though a view is the first to need them.
    pub(crate) fn outside_views<T>(&mut self, declare: impl FnOnce(&mut Self) -> T) -> T {
        let view = std::mem::take(&mut self.scope);
        let result = declare(self);
        self.scope = view;
        result
    }

    /// Whether views are to add the passes that count their culling and lamps.
    pub(crate) fn is_counting(&self) -> bool {
        self.executor.counting == Counting::All
    }

    /// Whether those passes also rank meshes and materials.
    pub(crate) fn is_ranking(&self) -> bool {
        self.is_counting() && self.is_explained
    }

    /// The optimizations that are turned off.
    pub fn switches(&self) -> Switches {
        self.executor.switches
    }

    /// Asks for this frame's [`Anatomy`](crate::profile::Anatomy) in its report.
    pub fn explain(&mut self) {
        self.is_explained = true;
    }

    /// Makes the frame fail with `error`, unless an earlier mistake already does.
    pub fn fail(&mut self, error: Error) {
        self.mistake.get_or_insert(error);
    }

    /// Keeps `object` alive until this frame, and so every earlier one, has finished.
    pub(crate) fn retire(&mut self, object: impl std::any::Any + Send) {
        self.executor.retire(object);
    }

    pub(crate) fn workers(&self) -> &crate::gpu::Workers {
        self.executor.workers()
    }

    /// How many draws and passes have so far gone without their own pipelines.
    pub(crate) fn wait_count(&self) -> u64 {
        self.executor.pipelines.wait_count
    }

    /// Makes this frame build the pipelines that it lacks, even if others leave them to the background.
    pub(crate) fn wait_for_pipelines(&mut self) {
        self.executor.pipelines.frame_waits = true;
    }

    /// Whether what earlier frames drew, such as a cached shadow map, may lack something for want of a pipeline.
    pub(crate) fn is_missing_pipelines(&self) -> bool {
        self.executor.pipelines.is_any_missed()
    }

    fn or_fail<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.fail(error)).ok()
    }
}
