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

/// As [`Allocate`], for an allocator that is not gpu-allocator, whose allocations only that crate can make.
///
/// # Safety
/// The same. Memory that is not `GpuOnly` must also be mapped and coherent.
pub unsafe trait LendMemory: Send + Sync {
    /// Finds a range.
    fn lend(&self, wanted: &AllocationCreateDesc) -> Option<LentMemory>;
    /// Takes one back.
    fn take_back(&self, memory: LentMemory);
}

/// A range from a [`LendMemory`].
#[derive(Clone, Copy, Debug)]
pub struct LentMemory {
    /// The block that it lies in.
    pub block: vk::DeviceMemory,
    /// Its place there.
    pub offset: u64,
    /// The exposed address of its first byte, or 0 if it is not mapped.
    pub mapped: usize,
    /// What the lender knows it by.
    pub token: usize,
}

pub(super) enum Source {
    Allocator(Arc<dyn Allocate>),
    Lender(Arc<dyn LendMemory>),
}

enum Range {
    Allocated(Allocation),
    Lent(LentMemory),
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
    range: Range,
    size: u64,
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
        let wanted = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let found = match &device.memory {
            Source::Allocator(allocator) => {
                allocator.allocate(&wanted).ok().map(|found| (found.size(), Range::Allocated(found)))
            }
            Source::Lender(lender) => lender.lend(&wanted).map(|lent| (requirements.size, Range::Lent(lent))),
        };
        let (size, range) = found.ok_or_else(|| {
            Error::OutOfMemory(format!("{name} ({} MiB)", requirements.size.div_ceil(1 << 20)))
        })?;
        let id = unique_id();
        let mut ledger = lock(&device.ledger);
        ledger.live.insert(id, Allocated { id, name: name.into(), size });
        ledger.bytes += size;
        Ok(Self { range, size, id, device: device.clone() })
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The block that it lies in, and its offset there.
    pub fn place(&self) -> (vk::DeviceMemory, u64) {
        match &self.range {
            // SAFETY: the handle is only passed on; whoever uses it does so in a call that is itself unsafe.
            Range::Allocated(allocation) => (unsafe { allocation.memory() }, allocation.offset()),
            Range::Lent(lent) => (lent.block, lent.offset),
        }
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn mapped(&mut self) -> Option<&mut [u8]> {
        match &mut self.range {
            Range::Allocated(allocation) => {
                // Nothing here flushes, and a lent allocator might hand out memory that needs it.
                let is_coherent =
                    allocation.memory_properties().contains(vk::MemoryPropertyFlags::HOST_COHERENT);
                allocation.mapped_slice_mut().filter(|_| is_coherent)
            }
            Range::Lent(LentMemory { mapped: 0, .. }) => None,
            Range::Lent(lent) => {
                let start = std::ptr::with_exposed_provenance_mut(lent.mapped);
                // SAFETY: the lender has promised that the range is mapped there, and has no other user.
                Some(unsafe { std::slice::from_raw_parts_mut(start, self.size as usize) })
            }
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let mut ledger = lock(&self.device.ledger);
        ledger.live.remove(&self.id);
        ledger.bytes -= self.size;
        match (&self.device.memory, &mut self.range) {
            (Source::Allocator(allocator), Range::Allocated(allocation)) => {
                if let Err(error) = allocator.free(std::mem::take(allocation)) {
                    log::warn!("memory could not be freed: {error}");
                }
            }
            (Source::Lender(lender), Range::Lent(lent)) => lender.take_back(*lent),
            _ => unreachable!("a device has one source of memory"),
        }
    }
}
