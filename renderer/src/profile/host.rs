//! A profiler that the host supplies, for one whose Tracy client is not Rust's.

use std::{
    panic::Location,
    sync::{
        Arc, PoisonError, RwLock,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{FrameReport, GpuTimes};
use crate::gpu::Device;

static PROFILER: RwLock<Option<Arc<dyn Profiler>>> = RwLock::new(None);
/// Spares each zone the lock while there is no profiler.
static IS_SET: AtomicBool = AtomicBool::new(false);

/// Takes the zones of every renderer in the process. Any thread may call it.
pub trait Profiler: Send + Sync {
    /// Whether zones are wanted now.
    fn is_active(&self) -> bool;
    /// Opens a CPU zone, and returns what `end_zone` needs to close it.
    fn begin_zone(&self, name: &str, place: &Location) -> [u64; 4];
    /// Closes the thread's innermost zone.
    fn end_zone(&self, state: [u64; 4]);
    /// Takes a finished frame, and when the device ran each of its passes.
    fn report(&self, device: &Device, report: &FrameReport, times: &GpuTimes);
}

/// Sets or removes the process's profiler. Zones that are open still end in the old one.
pub fn set_profiler(profiler: Option<Arc<dyn Profiler>>) {
    let mut current = PROFILER.write().unwrap_or_else(PoisonError::into_inner);
    IS_SET.store(profiler.is_some(), Ordering::Release);
    *current = profiler;
}

pub(crate) fn active() -> Option<Arc<dyn Profiler>> {
    if !IS_SET.load(Ordering::Acquire) {
        return None;
    }
    let profiler = PROFILER.read().unwrap_or_else(PoisonError::into_inner).clone();
    profiler.filter(|profiler| profiler.is_active())
}

pub(super) struct Zone(Arc<dyn Profiler>, [u64; 4]);

pub(super) fn zone(name: &str, place: &Location) -> Option<Zone> {
    let profiler = active()?;
    let state = profiler.begin_zone(name, place);
    Some(Zone(profiler, state))
}

impl Drop for Zone {
    fn drop(&mut self) {
        self.0.end_zone(self.1);
    }
}
