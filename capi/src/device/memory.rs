//! Device memory from the engine's allocator.

use std::{
    ffi::{c_char, c_void},
    ptr,
};

use lavis::{
    ash::vk::Handle,
    gpu::{LendMemory, LentMemory, MemoryLocation},
    gpu_allocator::vulkan::AllocationCreateDesc,
};

use crate::{arguments::*, result::*, vulkan::*};

/// The memory that Lavis asks for. Lavis may bind several buffers, or several images, within one allocation.
#[repr(C)]
pub struct LavisAllocationInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// What it is for.
    pub name: *const c_char,
    /// Its size, alignment and memory types.
    pub requirements: VkMemoryRequirements,
    /// With `HOST_VISIBLE`, which comes with `HOST_COHERENT`, it must stay mapped.
    pub required_flags: VkMemoryPropertyFlags,
    /// What would be faster.
    pub preferred_flags: VkMemoryPropertyFlags,
    /// Whether it is for buffers, and not for optimally tiled images, as `bufferImageGranularity` asks.
    pub is_linear: VkBool32,
}

/// A range of device memory.
#[repr(C)]
pub struct LavisAllocation {
    /// The block that it lies in.
    pub memory: VkDeviceMemory,
    /// Its place there.
    pub offset: VkDeviceSize,
    /// The range's first byte, if it is mapped.
    pub mapped: *mut c_void,
    /// The engine's own, such as a `VmaAllocation`.
    pub handle: *mut c_void,
}

/// An allocator, such as VMA. Any thread may call these, and several at once; they must not call Lavis. If the device
/// has ray queries on, blocks need `VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT`.
#[repr(C)]
pub struct LavisAllocatorCallbacks {
    /// The size of this struct.
    pub struct_size: u32,
    /// Passed to each callback.
    pub user_data: *mut c_void,
    /// Fills in `allocation`, which must not move until it is freed.
    pub allocate_memory: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            info: *const LavisAllocationInfo,
            allocation: *mut LavisAllocation,
        ) -> VkResult,
    >,
    /// Takes one back.
    pub free_memory: Option<unsafe extern "C" fn(user_data: *mut c_void, allocation: *const LavisAllocation)>,
}
growable!(LavisAllocatorCallbacks..free_memory);

pub(super) struct Lender {
    user_data: UserData,
    allocate: unsafe extern "C" fn(*mut c_void, *const LavisAllocationInfo, *mut LavisAllocation) -> VkResult,
    free: unsafe extern "C" fn(*mut c_void, *const LavisAllocation),
}

impl Lender {
    pub fn new(callbacks: LavisAllocatorCallbacks) -> Result<Self> {
        let both = callbacks.allocate_memory.zip(callbacks.free_memory);
        let (allocate, free) = both.ok_or_else(|| invalid("`allocateMemory` or `freeMemory` is null"))?;
        Ok(Self { user_data: UserData(callbacks.user_data), allocate, free })
    }
}

// SAFETY: the header asks that of the engine.
unsafe impl LendMemory for Lender {
    fn lend(&self, wanted: &AllocationCreateDesc) -> Option<LentMemory> {
        use VkMemoryPropertyFlags as Flags;
        let mapped = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        let (required_flags, preferred_flags) = match wanted.location {
            MemoryLocation::CpuToGpu => (mapped, Flags::DEVICE_LOCAL),
            MemoryLocation::GpuToCpu => (mapped, Flags::HOST_CACHED),
            _ => (Flags::empty(), Flags::DEVICE_LOCAL),
        };
        let name = c_string(wanted.name);
        let info = LavisAllocationInfo {
            struct_size: size_of::<LavisAllocationInfo>() as u32,
            name: name.as_ptr(),
            requirements: wanted.requirements,
            required_flags,
            preferred_flags,
            is_linear: wanted.linear.into(),
        };
        let mut found = LavisAllocation {
            memory: VkDeviceMemory::null(),
            offset: 0,
            mapped: ptr::null_mut(),
            handle: ptr::null_mut(),
        };
        // SAFETY: the engine gave the callback with its data, and the pointers outlive the call.
        unsafe { (self.allocate)(self.user_data.0, &info, &mut found) }.result().ok()?;
        let lent = LentMemory {
            block: found.memory,
            offset: found.offset,
            mapped: found.mapped.expose_provenance(),
            token: found.handle.expose_provenance(),
        };
        let is_aligned = found.offset.is_multiple_of(wanted.requirements.alignment);
        if found.memory.is_null() || !is_aligned || (found.mapped.is_null() && !required_flags.is_empty()) {
            log::error!("the engine's memory for \"{}\" is null, misaligned or not mapped", wanted.name);
            self.take_back(lent);
            return None;
        }
        Some(lent)
    }

    fn take_back(&self, lent: LentMemory) {
        let [mapped, handle] = [lent.mapped, lent.token].map(ptr::with_exposed_provenance_mut);
        let allocation = LavisAllocation { memory: lent.block, offset: lent.offset, mapped, handle };
        // SAFETY: as above.
        unsafe { (self.free)(self.user_data.0, &allocation) };
    }
}
