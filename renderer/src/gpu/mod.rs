//! Vulkan objects that free themselves. This layer is usable alone.
//!
//! Dropping an object destroys it at once, so keep it, in a [`Retired`] for instance, until the frames that
//! use it have finished.
#![allow(unsafe_code)]

mod acceleration;
mod adapter;
mod barriers;
mod buffer;
mod capabilities;
mod commands;
mod descriptors;
mod device;
mod executables;
mod image;
mod instance;
mod limits;
mod loader;
mod material_sets;
mod memory;
mod owned;
mod pipeline;
mod pipeline_cache;
mod spirv;
mod staging;
mod uploads;
mod workers;

pub(crate) use acceleration::{AccelerationStructure, Build, Contents};
pub use adapter::Adapter;
pub use barriers::{Access, image_barrier, memory_barrier};
pub use buffer::Buffer;
pub use capabilities::{Capabilities, Support};
pub use commands::Commands;
pub use descriptors::{Descriptor, DescriptorAllocator, DescriptorSet};
pub use device::{Device, DeviceOptions, HostDevice};
pub(crate) use executables::Executable;
pub use image::{Image, ImageDesc, ViewDesc};
pub use instance::{Instance, InstanceOptions};
pub use loader::load_vulkan;
pub(crate) use material_sets::MaterialLayouts;
pub use memory::{Allocate, Allocated, Memory, MemoryLocation};
#[doc(hidden)]
pub use memory::{LendMemory, LentMemory};
pub use owned::{Destroy, Owned, Retired};
pub use pipeline::{Blend, DepthState, RasterState, VertexLayout};
pub(crate) use spirv::with_fewer_descriptors;
pub use staging::{Staged, Staging};
pub use uploads::Uploads;
pub(crate) use workers::Workers;

/// A number that nothing else in the process has, where Vulkan would reuse a handle.
pub(crate) fn unique_id() -> u64 {
    static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(1);
    NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
}

/// Locks even after a panic elsewhere: what these mutexes guard stays consistent, and `Drop` must not panic.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
