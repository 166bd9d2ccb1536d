//! What each pass costs: timestamp queries, and Tracy.
#![allow(unsafe_code)]

pub mod anatomy;
mod counters;
#[doc(hidden)]
pub mod host;
mod statistics;
mod timestamps;
#[cfg_attr(not(feature = "tracy"), path = "no_tracy.rs")]
mod tracy;

use std::{panic::Location, sync::Arc};

pub use anatomy::Anatomy;
pub use counters::{Counting, CullingCounts, DrawCost, PipelineStatistics, ViewCounts};
pub(crate) use statistics::StatisticsQueries;
#[doc(hidden)]
pub use timestamps::GpuTimes;
pub(crate) use timestamps::Timestamps;
pub(crate) use tracy::Tracy;

/// A span of CPU time in Tracy, which ends when dropped.
pub struct Zone {
    _host: Option<host::Zone>,
    _tracy: Option<tracy::Span>,
}

/// Opens a CPU zone, if the `tracy` feature is on and a viewer is connected.
#[track_caller]
#[must_use]
pub fn zone(name: &str) -> Zone {
    let place = Location::caller();
    Zone { _tracy: tracy::span(name, place), _host: host::zone(name, place) }
}

/// Whether a profiler wants each pass's GPU time.
pub(crate) fn is_profiler_connected() -> bool {
    Tracy::is_connected() || host::active().is_some()
}

/// How passes are timed. They are timed anyway while a Tracy viewer is connected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timing {
    /// Not at all.
    #[default]
    Off,
    /// As they run, so neighbors may overlap.
    Overlapped,
    /// With full barriers round each, which is slower but blames no pass for another's work.
    Isolated,
}

/// One pass of a finished frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassTime {
    /// The pass's name.
    pub name: &'static str,
    /// The view that it drew for, such as `main` or `main/reflection 0`.
    pub view: Arc<str>,
    /// The time spent recording it.
    pub cpu_ms: f64,
    /// The time that the device spent on it; `None` if the queue has no timestamps.
    pub gpu_ms: Option<f64>,
    /// How many draw commands it recorded.
    pub draw_calls: u32,
    /// `None` unless it was [counted](Counting), on a device that has pipeline statistics.
    pub statistics: Option<PipelineStatistics>,
    /// The size of the color and depth targets that it declared.
    pub attachment_bytes: u64,
    /// The size of the other images that it declared. Materials' maps are not among them.
    pub image_bytes: u64,
}

/// What a finished frame cost.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameReport {
    /// The passes in the order that they ran; empty if they were neither timed nor counted.
    pub passes: Vec<PassTime>,
    /// How many draw commands were recorded. One indirect command can draw many meshes.
    pub draw_calls: u32,
    /// How many rays Lavis traced for real-time light. The path tracer's and a host's are not counted.
    pub rays: u64,
    /// How many pipelines it waited for, as they were built. Each is a hitch.
    pub pipelines_built: u32,
    /// 1 if its graph had a new shape and was planned, which is a small hitch too.
    pub plans_made: u32,
    /// The bytes that it staged: the scene's edits, and its passes' own data.
    pub uploaded_bytes: u64,
    /// Each view that was [counted](Counting::All).
    pub views: Vec<ViewCounts>,
    /// The meshes that were drawn, costliest first, if the frame was both counted and explained.
    pub meshes: Vec<DrawCost>,
    /// The same for materials.
    pub materials: Vec<DrawCost>,
    /// The bytes of transient images and buffers, after aliasing.
    pub transient_bytes: u64,
    /// The plan that ran, if the frame was asked to [explain](crate::graph::Graph::explain) itself.
    pub anatomy: Option<Anatomy>,
}

impl FrameReport {
    /// That view's counts, which start at 0.
    pub(crate) fn view_mut(&mut self, view: &Arc<str>) -> &mut ViewCounts {
        match self.views.iter().position(|known| known.view == *view) {
            Some(index) => &mut self.views[index],
            None => self.views.push_mut(ViewCounts { view: view.clone(), ..ViewCounts::default() }),
        }
    }
}
