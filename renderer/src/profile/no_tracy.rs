//! Stands in for `tracy.rs` when the feature is off, and compiles to nothing.

use super::FrameReport;
use crate::gpu::Device;

/// A span of CPU time in Tracy, which ends when dropped.
pub struct Zone(());

/// Opens a CPU zone, if the `tracy` feature is on and a viewer is connected.
#[inline(always)]
#[must_use]
pub fn zone(_name: &str) -> Zone {
    Zone(())
}

#[derive(Default)]
pub(crate) struct Tracy(());

impl Tracy {
    pub fn is_connected() -> bool {
        false
    }

    pub fn mark_frame() {}

    pub fn image_sender(_size: [u32; 2]) -> impl FnOnce(&[u8]) + Send + Sync {
        |_| {}
    }

    pub fn report(&mut self, _: &Device, _: &FrameReport, _ticks: &[u64]) {}
}
