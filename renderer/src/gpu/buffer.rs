use std::sync::Arc;

use ash::vk;

use super::{Device, Memory, MemoryLocation, Owned, acceleration, unique_id};
use crate::Result;

/// A buffer and its memory.
pub struct Buffer {
    pub(crate) raw: Owned<vk::Buffer>,
    /// `None` where it lies in memory that others share.
    memory: Option<Memory>,
    /// Where a host's range starts in its buffer.
    pub(crate) offset: u64,
    size: u64,
    id: u64,
}

impl Buffer {
    /// Every use that a buffer in the graph can be put to.
    pub const ANY_USAGE: vk::BufferUsageFlags = {
        use vk::BufferUsageFlags as Usage;
        Usage::from_raw(
            Usage::TRANSFER_SRC.as_raw()
                | Usage::TRANSFER_DST.as_raw()
                | Usage::UNIFORM_BUFFER.as_raw()
                | Usage::STORAGE_BUFFER.as_raw()
                | Usage::INDEX_BUFFER.as_raw()
                | Usage::VERTEX_BUFFER.as_raw()
                | Usage::INDIRECT_BUFFER.as_raw(),
        )
    };

    /// A buffer of at least one byte, for [any usage](Self::ANY_USAGE), with memory of its own.
    pub fn new(device: &Arc<Device>, name: &str, size: u64, location: MemoryLocation) -> Result<Self> {
        let memory = Memory::new(device, name, Self::requirements(device, size), location, true)?;
        // SAFETY: the memory meets the requirements, and is kept with the buffer.
        let buffer = unsafe { Self::placed(device, name, size, &memory, 0) }?;
        Ok(Self { memory: Some(memory), ..buffer })
    }

    /// A buffer at `offset` in memory that others may share.
    ///
    /// # Safety
    /// The place must meet [`requirements`](Self::requirements), and `memory` must outlive the buffer's use.
    pub unsafe fn placed(
        device: &Arc<Device>,
        name: &str,
        size: u64,
        memory: &Memory,
        offset: u64,
    ) -> Result<Self> {
        let (block, start) = memory.place();
        // SAFETY: the description is valid, the handle is new, and the caller vouches for the place.
        unsafe {
            let raw = Owned::new(device, name, device.raw().create_buffer(&describe(device, size), None)?);
            device.raw().bind_buffer_memory(*raw, block, start + offset)?;
            Ok(Self { raw, memory: None, offset: 0, size: size.max(1), id: unique_id() })
        }
    }

    /// Wraps a range of a buffer that the host owns, for a graph to import.
    ///
    /// # Safety
    /// It must belong to `device`, hold that range, allow each use that it is put to, and outlive the wrapper.
    #[doc(hidden)]
    pub unsafe fn borrowed(device: &Arc<Device>, raw: vk::Buffer, offset: u64, size: u64) -> Self {
        Self { raw: Owned::borrowed(device, raw), memory: None, offset, size, id: unique_id() }
    }

    /// The memory that a buffer of this size needs.
    pub fn requirements(device: &Device, size: u64) -> vk::MemoryRequirements {
        let (info, mut answer) = (describe(device, size), vk::MemoryRequirements2::default());
        let question = vk::DeviceBufferMemoryRequirements::default().create_info(&info);
        // SAFETY: the description is valid, and the call only reads.
        unsafe { device.raw().get_device_buffer_memory_requirements(&question, &mut answer) };
        let min_alignment = if device.acceleration.is_some() { acceleration::ALIGNMENT } else { 1 };
        answer.memory_requirements.alignment(answer.memory_requirements.alignment.max(min_alignment))
    }

    /// Its handle.
    pub fn raw(&self) -> vk::Buffer {
        *self.raw
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Its bytes, if the host can see them.
    pub fn mapped(&mut self) -> Option<&mut [u8]> {
        self.memory.as_mut()?.mapped()?.get_mut(..self.size as usize)
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }
}

fn describe(device: &Device, size: u64) -> vk::BufferCreateInfo<'static> {
    use vk::BufferUsageFlags as Usage;
    let for_rays = Usage::SHADER_DEVICE_ADDRESS
        | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR
        | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR;
    let usage = Buffer::ANY_USAGE | if device.acceleration.is_some() { for_rays } else { Usage::empty() };
    vk::BufferCreateInfo::default().size(size.max(1)).usage(usage)
}
