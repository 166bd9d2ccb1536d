//! Growable device buffers, and a range allocator for them.

use std::{marker::PhantomData, ops::Range, sync::Arc};

use bytemuck::Pod;
use range_alloc::RangeAllocator;

use crate::{
    Error, Result,
    gpu::{Buffer, Device, MemoryLocation, Retired, Uploads, Workers},
};

/// The upload queue, deferred deletion list and upload budget of one update.
pub(super) struct Transfer<'a> {
    pub device: &'a Arc<Device>,
    pub uploads: &'a mut Uploads,
    pub retired: &'a mut Retired,
    pub workers: Workers,
    pub budget_end: u64,
}

impl Transfer<'_> {
    pub fn budget_left(&self) -> u64 {
        self.budget_end.saturating_sub(self.uploads.staged_bytes())
    }
}

/// An array on the device.
pub(crate) struct Array<T> {
    pub buffer: Arc<Buffer>,
    pub name: &'static str,
    max_bytes: u64,
    element: PhantomData<T>,
}

impl<T: Pod> Array<T> {
    const STRIDE: u64 = size_of::<T>() as u64;

    /// A storage buffer, whose size `maxStorageBufferRange` limits.
    pub fn storage(device: &Arc<Device>, name: &'static str) -> Result<Self> {
        Ok(Self {
            max_bytes: device.limits().max_storage_buffer_range.into(),
            ..Self::vertices(device, name)?
        })
    }

    /// A vertex or index buffer.
    pub fn vertices(device: &Arc<Device>, name: &'static str) -> Result<Self> {
        let buffer = Arc::new(Buffer::new(device, name, Self::STRIDE, MemoryLocation::GpuOnly)?);
        Ok(Self { buffer, name, max_bytes: u32::MAX.into(), element: PhantomData })
    }

    /// Makes room for `count` elements, keeping those it has.
    pub(super) fn reserve(&mut self, transfer: &mut Transfer, count: usize) -> Result<()> {
        let (needed, size) = (count as u64 * Self::STRIDE, self.buffer.size());
        if needed > size {
            Error::check_limit(
                || format!("the size in bytes of the scene's {}", self.name),
                needed,
                self.max_bytes,
            )?;
            let grown = needed.max(size + size / 2).min(self.max_bytes) / Self::STRIDE * Self::STRIDE;
            let larger = Arc::new(Buffer::new(transfer.device, self.name, grown, MemoryLocation::GpuOnly)?);
            transfer.uploads.fence();
            transfer.uploads.copy(&self.buffer, &larger, 0..size);
            transfer.uploads.fence();
            transfer.retired.push(std::mem::replace(&mut self.buffer, larger));
        }
        Ok(())
    }

    pub(super) fn write(&mut self, transfer: &mut Transfer, first: u32, values: &[T]) -> Result<()> {
        self.reserve(transfer, first as usize + values.len())?;
        transfer.uploads.write(&self.buffer, u64::from(first) * Self::STRIDE, bytemuck::cast_slice(values))
    }

    /// Copies `range` to word `first` of `to`, which must have room, and returns the word after the copy.
    pub(super) fn copy_to(
        &self,
        transfer: &mut Transfer,
        range: &Range<u32>,
        to: &Array<u32>,
        first: u32,
    ) -> u32 {
        let [start, end] = [range.start, range.end].map(|index| u64::from(index) * Self::STRIDE);
        transfer.uploads.copy_to(&self.buffer, start..end, &to.buffer, u64::from(first) * 4);
        first + ((end - start) / 4) as u32
    }

    pub(super) fn scatter(
        &mut self,
        transfer: &mut Transfer,
        rows: &[u32],
        value: impl FnMut(u32) -> T,
    ) -> Result<()> {
        self.reserve(transfer, rows.iter().max().map_or(0, |last| *last as usize + 1))?;
        transfer.uploads.scatter(&self.buffer, rows, value)
    }
}

/// Hands out ranges of one or more arrays. A freed range can be reused at once, since uploads wait for earlier frames.
pub(super) struct Ranges(RangeAllocator<u32>);

impl Default for Ranges {
    fn default() -> Self {
        Self(RangeAllocator::new(0..i32::MAX as u32))
    }
}

impl Ranges {
    pub fn allocate(&mut self, count: usize) -> Result<Range<u32>> {
        match u32::try_from(count) {
            Ok(0) => Some(0..0),
            count => count.ok().and_then(|count| self.0.allocate_range(count).ok()),
        }
        .ok_or_else(|| Error::OutOfMemory("the scene's vertices".into()))
    }

    pub fn free(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.0.free_range(range);
        }
    }
}

/// A table's row for `slot`, growing the table to hold it.
pub(super) fn row<T: Default>(table: &mut Vec<T>, slot: u32) -> &mut T {
    if slot as usize >= table.len() {
        table.resize_with(slot as usize + 1, T::default);
    }
    &mut table[slot as usize]
}
