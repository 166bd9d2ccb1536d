//! Brings the counts of a frame's rays back from the device, for its report.

use std::sync::Arc;

use lavis_shaders::RAY_COUNTER_WORDS;

use crate::{
    gpu::{self, MemoryLocation},
    graph::{Access, Buffer, Graph},
};

/// One frame's buffers, which the next frame in its place uses again.
#[derive(Default)]
pub(super) struct RayCounts {
    buffers: Vec<Arc<gpu::Buffer>>,
    pub used: usize,
}

impl RayCounts {
    /// The sum, once the frame has finished and let go of its resources.
    pub fn take(&mut self) -> u64 {
        let used = self.buffers.iter_mut().take(std::mem::take(&mut self.used));
        let words =
            used.filter_map(|buffer| Arc::get_mut(buffer)?.mapped()).flat_map(|bytes| bytes.as_chunks().0);
        words.map(|word| u64::from(u32::from_ne_bytes(*word))).sum()
    }
}

impl Graph<'_> {
    /// Adds the words of `counter` to the frame's count of rays.
    pub(crate) fn report_rays(&mut self, counter: Buffer) {
        let RayCounts { buffers, used } = &mut self.executor.building.ray_counts;
        if *used == buffers.len() {
            let size = u64::from(RAY_COUNTER_WORDS) * 4;
            match gpu::Buffer::new(&self.executor.device, "ray count", size, MemoryLocation::GpuToCpu) {
                Ok(buffer) => buffers.push(Arc::new(buffer)),
                Err(error) => return self.fail(error),
            }
        }
        let buffer = buffers[*used].clone();
        *used += 1;
        let on_host = self.import_buffer("ray count", &buffer, Access::NONE, Access::HOST_READ);
        self.copy_buffer("read ray count", counter, on_host);
    }
}
