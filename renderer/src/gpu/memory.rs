//! Device memory, sub-allocated from large blocks by gpu-allocator.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use ash::vk;
pub use gpu_allocator::MemoryLocation;
use gpu_allocator::{
    AllocationSizes,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc},
};

use super::{Device, lock, unique_id};
use crate::{Error, Result};

/// Where a device's memory comes from. A host lends its own gpu-allocator as a `Mutex<Allocator>`, or wraps it.
///
/// # Safety
/// Each allocation must be a range of the device's memory that meets what was asked, and has no other user.
pub unsafe trait Allocate: Send + Sync {
    /// Finds a range.
    fn allocate(&self, wanted: &AllocationCreateDesc) -> gpu_allocator::Result<Allocation>;
    /// Takes one back.
    fn free(&self, allocation: Allocation) -> gpu_allocator::Result<()>;
}

// SAFETY: gpu-allocator keeps that promise for the device that it was made for.
unsafe impl Allocate for Mutex<Allocator> {
    fn allocate(&self, wanted: &AllocationCreateDesc) -> gpu_allocator::Result<Allocation> {
        lock(self).allocate(wanted)
    }

    fn free(&self, allocation: Allocation) -> gpu_allocator::Result<()> {
        lock(self).free(allocation)
    }
}

pub(super) fn own_allocator(
    instance: &ash::Instance,
    device: &ash::Device,
    physical_device: vk::PhysicalDevice,
    buffer_device_address: bool,
) -> Result<Arc<dyn Allocate>> {
    let allocator = Allocator::new(&AllocatorCreateDesc {
        instance: instance.clone(),
        device: device.clone(),
        physical_device,
        debug_settings: Default::default(),
        buffer_device_address,
        allocation_sizes: AllocationSizes::new(32 << 20, 16 << 20).with_max_device_memblock_size(256 << 20),
    });
    Ok(Arc::new(Mutex::new(allocator.map_err(|error| Error::NoDevice(error.to_string()))?)))
}

/// One live allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Allocated {
    /// Never reused.
    pub id: u64,
    /// What it is for.
    pub name: Arc<str>,
    /// In bytes.
    pub size: u64,
}

#[derive(Default)]
pub(super) struct Ledger {
    live: BTreeMap<u64, Allocated>,
    bytes: u64,
}

impl Device {
    /// The bytes in all of Lavis's live allocations.
    pub fn allocated_bytes(&self) -> u64 {
        lock(&self.ledger).bytes
    }

    /// Lavis's live allocations, oldest first.
    pub fn allocations(&self) -> Vec<Allocated> {
        lock(&self.ledger).live.values().cloned().collect()
    }
}

/// A range of device memory. Where the host can see it, it is mapped and coherent.
pub struct Memory {
    allocation: Allocation,
    id: u64,
    device: Arc<Device>,
}

impl Memory {
    /// Allocates memory for buffers (`linear`) or for optimally tiled images.
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        if !(1..=u64::MAX / 4).contains(&requirements.size) || !requirements.alignment.is_power_of_two() {
            return Err(Error::Misuse(format!("no memory can meet {requirements:?}, for \"{name}\"")));
        }
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let allocation = device
            .allocator
            .allocate(&AllocationCreateDesc { name, requirements, location, linear, allocation_scheme })
            .map_err(|_| {
                Error::OutOfMemory(format!("{name} ({} MiB)", requirements.size.div_ceil(1 << 20)))
            })?;
        let (id, size) = (unique_id(), allocation.size());
        let mut ledger = lock(&device.ledger);
        ledger.live.insert(id, Allocated { id, name: name.into(), size });
        ledger.bytes += size;
        Ok(Self { allocation, id, device: device.clone() })
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.allocation.size()
    }

    /// The block that it lies in, and its offset there.
    pub fn place(&self) -> (vk::DeviceMemory, u64) {
        // SAFETY: the handle is only passed on; whoever uses it does so in a call that is itself unsafe.
        (unsafe { self.allocation.memory() }, self.allocation.offset())
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn mapped(&mut self) -> Option<&mut [u8]> {
        // Nothing here flushes, and a lent allocator might hand out memory that needs it.
        let is_coherent =
            self.allocation.memory_properties().contains(vk::MemoryPropertyFlags::HOST_COHERENT);
        self.allocation.mapped_slice_mut().filter(|_| is_coherent)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let mut ledger = lock(&self.device.ledger);
        ledger.live.remove(&self.id);
        ledger.bytes -= self.allocation.size();
        if let Err(error) = self.device.allocator.free(std::mem::take(&mut self.allocation)) {
            log::warn!("memory could not be freed: {error}");
        }
    }
}
