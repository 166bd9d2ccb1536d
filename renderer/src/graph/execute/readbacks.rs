//! Brings what a frame counted back from the device, for its report.

use std::sync::Arc;

use crate::{
    gpu::{self, MemoryLocation},
    graph::{Access, Buffer, Graph},
    profile::FrameReport,
};

/// Enters some words in a report, under a view's name.
type Tally = Box<dyn FnOnce(&[u32], &Arc<str>, &mut FrameReport) + Send + Sync>;

/// One frame's buffers, which the next frame in its place uses again.
#[derive(Default)]
pub(super) struct Readbacks {
    buffers: Vec<Arc<gpu::Buffer>>,
    tallies: Vec<(Arc<str>, Tally)>,
}

impl Readbacks {
    pub fn cancel(&mut self) {
        self.tallies.clear();
    }

    /// Call it once the frame has finished and let go of its resources.
    pub fn tally(&mut self, report: &mut FrameReport) {
        self.buffers.truncate(self.tallies.len().max(1));
        for (buffer, (view, tally)) in self.buffers.iter_mut().zip(self.tallies.drain(..)) {
            if let Some(bytes) = Arc::get_mut(buffer).and_then(gpu::Buffer::mapped) {
                tally(bytemuck::cast_slice(bytes), &view, report);
            }
        }
    }
}

impl Graph<'_> {
    /// A buffer of that many words for a pass to fill. `tally` is given them when the frame has finished.
    pub(crate) fn readback(
        &mut self,
        name: &'static str,
        words: usize,
        tally: impl FnOnce(&[u32], &Arc<str>, &mut FrameReport) + Send + Sync + 'static,
    ) -> Buffer {
        let (Readbacks { buffers, tallies }, size) =
            (&mut self.executor.building.readbacks, 4 * words.max(1) as u64);
        if buffers.get(tallies.len()).is_none_or(|known| known.size() != size) {
            buffers.truncate(tallies.len());
            match gpu::Buffer::new(&self.executor.device, name, size, MemoryLocation::GpuToCpu) {
                Ok(buffer) => buffers.push(Arc::new(buffer)),
                Err(error) => {
                    self.fail(error);
                    return self.buffer::<u32>(name, words);
                }
            }
        }
        let buffer = buffers[tallies.len()].clone();
        tallies.push((self.executor.scopes.path(self.scope).clone(), Box::new(tally)));
        self.import_buffer(name, &buffer, Access::NONE, Access::HOST_READ)
    }
}
