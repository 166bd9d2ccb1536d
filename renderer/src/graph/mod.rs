//! The frame as passes that say what they read and write.
//!
//! From that the graph derives barriers and layouts, drops passes whose results nobody uses, shares memory
//! between short-lived resources, and opens each pass's debug label and Tracy zones.

mod declared;
mod execute;
mod kept;
mod pass;
pub(crate) mod plan;
mod resources;
mod watch;

use std::sync::Arc;

pub use execute::{Executor, Recorder, Switches, Ticket, Variant};
pub(crate) use kept::MAX_IDLE_FRAMES;
pub use kept::{History, Kept};
pub use lavis_shaders::{Buffer, Image};
pub use pass::{ComputePass, Depth, Load, Pass, RasterPass};
pub use watch::Written;

pub use crate::gpu::{Access, Blend, ImageDesc};
use crate::{Error, Result, gpu::Device};
use declared::{Declared, Scope};
use execute::Record;

/// One frame's passes and resources. A mistake in declaring them is reported when the frame is recorded.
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
pub struct Graph<'a> {
    executor: &'a mut Executor,
    declared: Declared,
    /// What each pass records, by its index.
    records: Vec<Option<Record<'a>>>,
    scope: Scope,
    /// Tells this graph's handles from another frame's.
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

    /// Declares passes for the view `name`, within the present one. Reports show the view, and what is
    /// [kept](Self::kept_image) from frame to frame belongs to it. An outermost view may sit out 64 frames before
    /// that is freed.
    pub fn in_view<T>(&mut self, name: &str, number: Option<u32>, declare: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope;
        self.scope = self.executor.scopes.enter(outer, name, number);
        let result = declare(self);
        self.scope = outer;
        result
    }

    /// The economies that are turned off.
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

    fn or_fail<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.fail(error)).ok()
    }
}
