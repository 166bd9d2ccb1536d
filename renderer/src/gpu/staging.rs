//! Mapped memory through which one frame's data reaches the device.

use std::sync::Arc;

use ash::vk;

use super::{Buffer, Device, MemoryLocation};
use crate::{Error, Result};

const BLOCK_SIZE: u64 = 1 << 20;
/// The largest offset alignment that Vulkan lets a device ask of a buffer descriptor.
const ALIGNMENT: u64 = 256;

/// Where some staged bytes lie.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Staged {
    /// The buffer that holds them.
    pub buffer: vk::Buffer,
    /// Their place in it.
    pub offset: u64,
    /// How many there are.
    pub size: u64,
    pub(crate) buffer_id: u64,
}

/// Host-visible buffers that are filled from front to back and emptied all at once.
#[doc(alias("staging buffer", "linear allocator"))]
pub struct Staging {
    device: Arc<Device>,
    /// Each with the bytes used so far.
    blocks: Vec<(Buffer, u64)>,
}

impl Staging {
    /// Staging with no memory yet.
    pub fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), blocks: Vec::new() }
    }

    /// Takes `size` bytes, aligned for any use, for the caller to fill.
    pub fn reserve(&mut self, size: u64) -> Result<(Staged, &mut [u8])> {
        let index =
            match self.blocks.iter().position(|(block, used)| used.saturating_add(size) <= block.size()) {
                Some(index) => index,
                None => {
                    // Small sizes are rounded up so that a block fits again when the next frame's data is a little larger.
                    let capacity =
                        if size < 16 * BLOCK_SIZE { size.next_power_of_two().max(BLOCK_SIZE) } else { size };
                    self.blocks
                        .push((Buffer::new(&self.device, "staging", capacity, MemoryLocation::CpuToGpu)?, 0));
                    self.blocks.len() - 1
                }
            };
        let (block, used) = &mut self.blocks[index];
        let staged = Staged { buffer: block.raw(), offset: *used, size, buffer_id: block.id() };
        *used += size.next_multiple_of(ALIGNMENT);
        let mapped = block.mapped().ok_or_else(|| Error::OutOfMemory("mapped staging".into()))?;
        Ok((staged, &mut mapped[staged.offset as usize..][..size as usize]))
    }

    /// Copies `bytes` in.
    pub fn push(&mut self, bytes: &[u8]) -> Result<Staged> {
        let (staged, space) = self.reserve(bytes.len() as u64)?;
        space.copy_from_slice(bytes);
        Ok(staged)
    }

    /// The bytes taken since the last reset.
    pub fn used(&self) -> u64 {
        self.blocks.iter().map(|(_, used)| used).sum()
    }

    /// Starts again once the device has read everything. Blocks that went unused, and huge ones, are freed.
    pub fn reset(&mut self) {
        self.blocks.retain_mut(|(block, used)| std::mem::take(used) > 0 && block.size() <= 4 * BLOCK_SIZE);
    }
}
