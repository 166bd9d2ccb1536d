//! A device array that the render graph's own passes keep up to date.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;

use crate::{
    Result,
    gpu::{self, MemoryLocation},
    graph::{Access, Buffer, Graph},
};

pub(super) struct Table<T> {
    name: &'static str,
    buffer: Option<Arc<gpu::Buffer>>,
    /// The bytes that it must have room for.
    needed: u64,
    /// What waits to be written, and where it goes.
    values: Vec<T>,
    regions: smallvec::SmallVec<[vk::BufferCopy; 1]>,
}

impl<T: Pod> Table<T> {
    const STRIDE: u64 = size_of::<T>() as u64;

    pub fn new(name: &'static str) -> Self {
        Self { name, buffer: None, needed: Self::STRIDE, values: Vec::new(), regions: Default::default() }
    }

    /// No row may be written twice between flushes.
    pub fn write(&mut self, first: u32, values: impl IntoIterator<Item = T>) {
        let (src_offset, dst_offset) =
            (self.values.len() as u64 * Self::STRIDE, u64::from(first) * Self::STRIDE);
        self.values.extend(values);
        let size = self.values.len() as u64 * Self::STRIDE - src_offset;
        self.needed = self.needed.max(dst_offset + size);
        match self.regions.last_mut() {
            Some(last) if last.dst_offset + last.size == dst_offset => last.size += size,
            _ => self.regions.extend((size > 0).then_some(vk::BufferCopy { src_offset, dst_offset, size })),
        }
    }

    /// Imports the buffer, after passes that grow it and make the writes.
    pub fn flush(&mut self, graph: &mut Graph) -> Result<Buffer> {
        let import = |graph: &mut Graph, buffer| {
            graph.import_buffer(self.name, buffer, Access::BUFFER_READ, Access::BUFFER_READ)
        };
        let old = self.buffer.as_ref().map(|buffer| (import(graph, buffer), buffer.size()));
        let handle = match old {
            Some((handle, size)) if size >= self.needed => handle,
            _ => {
                let limit = u64::from(graph.device().limits().max_storage_buffer_range);
                let size = old.map_or(0, |(_, size)| (size + size / 2).min(limit)).max(self.needed);
                let larger =
                    Arc::new(gpu::Buffer::new(graph.device(), self.name, size, MemoryLocation::GpuOnly)?);
                let handle = import(graph, &larger);
                old.into_iter().for_each(|(old, _)| graph.copy_buffer("grow ray tables", old, handle));
                self.buffer = Some(larger);
                handle
            }
        };
        if !self.regions.is_empty() {
            let staged = graph.data(self.name, &std::mem::take(&mut self.values));
            graph.copy_regions("upload ray tables", staged, handle, std::mem::take(&mut self.regions));
        }
        Ok(handle)
    }
}
