//! Executes render graphs on a device, and keeps what their frames need until the host says that they are done.
#![allow(unsafe_code)]

mod acceleration;
mod background;
mod bindings;
mod closures;
mod compiler;
mod explain;
mod pipeline_key;
mod pipelines;
mod readbacks;
mod record;
mod recorder;
mod sets;
#[cfg(test)]
mod tests;
mod transfer;
mod transients;
mod usage;

use std::{collections::VecDeque, sync::Arc};

pub(crate) use acceleration::BlasBuild;
use ash::vk;
pub(super) use closures::Record;
pub use pipeline_key::Variant;
pub(crate) use pipeline_key::{Recipe, StandIns};
pub use pipelines::Compiling;
pub use recorder::Recorder;

use super::{
    Graph,
    declared::{Bound, Declared, Scopes},
    persistent::PersistentResources,
};
use crate::{
    Error, Result,
    gpu::{self, Capabilities, Device, Retired, Staging, Uploads},
    profile::{self, Counting, FrameReport, StatisticsQueries, Timestamps, Timing, Tracy},
};

/// A recorded frame. Hand it back once the device has finished the frame, or if it will never be submitted.
#[derive(Debug, PartialEq, Eq)]
#[must_use = "a frame's memory is held until its ticket is handed back"]
pub struct Ticket(u64);

/// Turns optimizations off, to measure what each is worth. They change the cost and never the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Switches {
    /// Turns off transient resource aliasing, so that each resource has memory of its own.
    #[doc(alias = "no_aliasing")]
    pub no_sharing: bool,
    /// Puts a full pipeline barrier before each pass.
    pub full_barriers: bool,
    /// Turns off frustum and occlusion culling.
    pub no_culling: bool,
    /// Whether one draw may span materials, on a device that allows it. By default it does in a scene that has many.
    pub bindless: Option<bool>,
    /// Whether rays use `VK_KHR_ray_query` on a device that has it, as they do by default, or the software BVH.
    pub ray_query: Option<bool>,
    /// Whether long runs of draws are compacted, on a device that has `drawIndirectCount`. By default they are on a GPU.
    pub indirect_count: Option<bool>,
    /// Leaves out every pass after this many, to find the one that crashes a driver. It does change the picture.
    #[doc(hidden)]
    pub max_passes: Option<u64>,
}

impl Switches {
    /// Marks the optional paths that these switches force off.
    pub(crate) fn restrict(self, device: Capabilities) -> Capabilities {
        Capabilities {
            bindless: device.bindless.forced_off_if(self.bindless == Some(false)),
            ray_query: device.ray_query.forced_off_if(self.ray_query == Some(false)),
            indirect_count: match (self.indirect_count, device.indirect_count) {
                (Some(true), gpu::Support::ForcedOff) => gpu::Support::Available,
                (choice, support) => support.forced_off_if(choice == Some(false)),
            },
            ..device
        }
    }
}

/// The objects that a frame in flight keeps alive.
pub(super) struct InFlight {
    ticket: u64,
    pub staging: Staging,
    /// Those of abandoned frames first, and this frame's own last.
    uploads: Vec<Uploads>,
    retired: Retired,
    resources: Vec<Bound>,
    heaps: Vec<Arc<gpu::Memory>>,
    timestamps: Timestamps,
    statistics: Option<StatisticsQueries>,
    readbacks: readbacks::Readbacks,
    report: FrameReport,
}

impl InFlight {
    fn new(device: &Arc<Device>) -> Self {
        Self {
            ticket: 0,
            staging: Staging::new(device),
            uploads: vec![Uploads::new(device)],
            retired: Retired::default(),
            resources: Vec::new(),
            heaps: Vec::new(),
            timestamps: Timestamps::default(),
            statistics: None,
            readbacks: Default::default(),
            report: FrameReport::default(),
        }
    }

    fn release(&mut self) {
        self.staging.reset();
        self.uploads.truncate(1);
        self.uploads.iter_mut().for_each(Uploads::reset);
        self.retired.clear();
        self.resources.clear();
        self.heaps.clear();
    }
}

/// Runs one [`Graph`] after another. It never submits or waits.
///
/// Hand back every ticket before dropping it. Otherwise dropping it waits until the queue is idle.
///
/// ```no_run
/// use lavis::gpu::Commands;
/// use lavis::graph::{Access, Executor};
///
/// # use std::sync::Arc;
/// # fn run(device: &Arc<lavis::gpu::Device>, image: &Arc<lavis::gpu::Image>) -> lavis::Result<()> {
/// let mut executor = Executor::new(device);
/// let mut commands = Commands::new(device, "frame")?;
/// let mut graph = executor.begin_frame();
/// let target = graph.import_image("target", image, Access::NONE, Access::SAMPLED);
/// graph.clear_image("clear", target, [0.0, 0.0, 0.0, 1.0]);
/// // SAFETY: the frame is submitted once, and waited for before it is finished.
/// unsafe {
///     let ticket = graph.record(commands.begin()?)?;
///     commands.submit(None, None)?;
///     commands.wait()?;
///     executor.finish(ticket)?;
/// }
/// # Ok(())
/// # }
/// ```
pub struct Executor {
    pub(super) device: Arc<Device>,
    pub(super) scopes: Scopes,
    pub(super) persistent: PersistentResources,
    pub(super) building: InFlight,
    in_flight: VecDeque<InFlight>,
    spare: Vec<InFlight>,
    declared: Declared,
    records: Vec<closures::RecordStorage>,
    transients: transients::Transients,
    pub(crate) pipelines: pipelines::Pipelines,
    sets: sets::Sets,
    /// Whether the last graph that was begun never reached the device.
    is_frame_lost: bool,
    passes_so_far: u64,
    timing: Timing,
    pub(super) counting: Counting,
    pub(crate) switches: Switches,
    tracy: Tracy,
    last_report: FrameReport,
}

impl Executor {
    /// An executor with nothing cached yet.
    pub fn new(device: &Arc<Device>) -> Self {
        Self {
            device: device.clone(),
            scopes: Scopes::default(),
            persistent: PersistentResources::default(),
            building: InFlight::new(device),
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            declared: Declared::default(),
            records: Vec::new(),
            transients: Default::default(),
            pipelines: pipelines::Pipelines::new(device),
            sets: sets::Sets::new(device),
            is_frame_lost: false,
            passes_so_far: 0,
            timing: Timing::Off,
            counting: Counting::Off,
            switches: Switches::default(),
            tracy: Tracy::default(),
            last_report: FrameReport::default(),
        }
    }

    /// Chooses how later frames' passes are timed.
    pub fn set_timing(&mut self, timing: Timing) {
        self.timing = timing;
    }

    /// Chooses what later frames' reports count.
    pub fn set_counting(&mut self, counting: Counting) {
        self.counting = counting;
    }

    /// Turns optimizations off, or on again, for later frames.
    pub fn set_switches(&mut self, switches: Switches) {
        self.switches = switches;
    }

    /// Starts a frame.
    pub fn begin_frame(&mut self) -> Graph<'_> {
        if std::mem::replace(&mut self.is_frame_lost, true) {
            self.persistent.forget();
            self.transients.forget_last_frame();
            self.building.staging.reset();
            self.building.readbacks.cancel();
        }
        self.scopes.frame += 1;
        (self.pipelines.built_in_frame, self.pipelines.frame_waits) = (0, false);
        let mut declared = std::mem::take(&mut self.declared);
        declared.clear();
        declared.shape.is_aliasing_off = self.switches.no_sharing;
        let stamp = gpu::unique_id() as u32;
        Graph {
            records: closures::recycled(std::mem::take(&mut self.records)),
            executor: self,
            declared,
            scope: Default::default(),
            stamp,
            mistake: None,
            watcher: None,
            is_explained: false,
        }
    }

    /// Frees what a frame held, and any earlier ones that are still in flight, and tells what it cost.
    ///
    /// # Safety
    /// The device must have finished the frame. Its fence also covers those submitted before it.
    pub unsafe fn finish(&mut self, ticket: Ticket) -> Result<&FrameReport> {
        for mut frame in self.in_flight.drain(..=self.place_of(ticket)?) {
            frame.release();
            frame.readbacks.tally(&mut frame.report);
            let counted = frame.statistics.take().map(StatisticsQueries::read).unwrap_or_default();
            frame.report.passes.iter_mut().zip(counted).for_each(|(pass, work)| pass.statistics = Some(work));
            let times = frame.timestamps.read();
            for (pass, [start, end]) in frame.report.passes.iter_mut().zip(times.passes()) {
                pass.gpu_ms = Some(end.wrapping_sub(start) as f64 / 1e6);
            }
            self.tracy.report(&self.device, &frame.report, &times);
            if let Some(profiler) = profile::host::active() {
                profiler.report(&self.device, &frame.report, &times);
            }
            std::mem::swap(&mut self.last_report, &mut frame.report);

            self.spare.push(frame);
        }
        Ok(&self.last_report)
    }

    /// Takes back a frame and all later ones. Their uploads go into the next, and caches and history start afresh.
    ///
    /// # Safety
    /// Their commands must never be submitted.
    pub unsafe fn abandon(&mut self, ticket: Ticket) -> Result<()> {
        for mut frame in self.in_flight.drain(self.place_of(ticket)?..).rev() {
            self.building.uploads.splice(..0, frame.uploads);
            self.building.retired.append(&mut frame.retired);
        }
        self.is_frame_lost = true;
        Ok(())
    }

    fn place_of(&self, ticket: Ticket) -> Result<usize> {
        self.in_flight.iter().position(|frame| frame.ticket == ticket.0).ok_or_else(|| {
            Error::Misuse("the ticket is another renderer's, or its frame went with another ticket".into())
        })
    }

    /// What was cached may have been drawn with the old shader, so it starts afresh.
    pub(crate) fn replace_shader(&mut self, file: &str, spirv: Vec<u8>) {
        self.pipelines.replace(file, spirv, &mut self.building.retired);
        self.is_frame_lost = true;
    }

    pub(crate) fn workers(&self) -> &gpu::Workers {
        &self.pipelines.workers
    }

    pub(crate) fn is_frame_lost(&self) -> bool {
        self.is_frame_lost
    }

    pub(crate) fn has_uploads(&self) -> bool {
        self.building.uploads.iter().any(|uploads| !uploads.is_empty())
    }

    /// Where the next frame's copies are gathered, and where what they replace waits to be freed.
    pub(crate) fn next_frame(&mut self) -> (&mut Uploads, &mut Retired) {
        let own = self.building.uploads.len() - 1;
        (&mut self.building.uploads[own], &mut self.building.retired)
    }

    /// Keeps `object` alive until the next frame to be recorded, and so every earlier one, has finished.
    pub(crate) fn retire(&mut self, object: impl std::any::Any + Send) {
        self.building.retired.push(object);
    }

    /// The layouts of descriptor set 3, for one material and for all. They must outlive the executor's use.
    pub(crate) fn set_material_layouts(&mut self, layouts: [Option<vk::DescriptorSetLayout>; 2]) {
        self.pipelines.material_layouts = layouts;
    }
}

/// Waits for the frames in flight, because safe code can drop a renderer while the device still uses its objects.
impl Drop for Executor {
    fn drop(&mut self) {
        if !self.in_flight.is_empty() {
            // SAFETY: the queue is locked. A lost device has finished too, so an error changes nothing.
            let _ = unsafe { self.device.raw().queue_wait_idle(*self.device.queue()) };
        }
    }
}
