//! Stands in for `tracy.rs` when the feature is off, and compiles to nothing.

use std::panic::Location;

use super::{FrameReport, GpuTimes};
use crate::gpu::Device;

pub enum Span {}

pub fn span(_name: &str, _place: &Location) -> Option<Span> {
    None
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

    pub fn report(&mut self, _: &Device, _: &FrameReport, _: &GpuTimes) {}
}
