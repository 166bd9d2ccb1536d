//! The logical device, with its queue and allocator.

use std::{
    ffi::{CStr, CString},
    sync::{Arc, Mutex},
};

use ash::{ext, khr, vk};
use gpu_allocator::{
    AllocationSizes,
    vulkan::{Allocator, AllocatorCreateDesc},
};

use super::{Adapter, Instance, instance::offers, lock, memory::Ledger};
use crate::{Error, Result};

/// How to create a [`Device`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DeviceOptions {
    /// One of [`Adapter::usable_queue_families`]; by default the first.
    pub queue_family: Option<u32>,
    /// Extensions that the host needs, such as the swapchain.
    pub extensions: Vec<&'static CStr>,
}

/// A Vulkan device that can do what Lavis needs.
pub struct Device {
    // Fields drop in order: the allocator frees its blocks before the device goes.
    pub(super) allocator: Mutex<Allocator>,
    pub(super) ledger: Mutex<Ledger>,
    raw: Logical,
    pub(super) debug_utils: Option<ext::debug_utils::Device>,
    clock: Option<ext::calibrated_timestamps::Device>,
    features: vk::PhysicalDeviceFeatures,
    queue: Mutex<vk::Queue>,
    queue_family: u32,
    adapter: Adapter,
    instance: Arc<Instance>,
}

struct Logical(ash::Device);

impl Drop for Logical {
    fn drop(&mut self) {
        // SAFETY: every object holds the device alive, so none is left.
        unsafe { self.0.destroy_device(None) };
    }
}

impl Device {
    /// Creates a device with one queue.
    pub fn new(instance: Arc<Instance>, adapter: Adapter, options: &DeviceOptions) -> Result<Arc<Self>> {
        let queue_family = adapter
            .usable_queue_families()
            .find(|family| options.queue_family.is_none_or(|wanted| wanted == *family))
            .filter(|_| adapter.missing.is_empty())
            .ok_or_else(|| {
                Error::NoDevice(format!("{} lacks a feature or queue that Lavis needs", adapter.name))
            })?;
        // SAFETY: the adapter came from this instance.
        let offered = unsafe { instance.raw().enumerate_device_extension_properties(adapter.raw) }?;
        let welcome = [khr::portability_subset::NAME, ext::calibrated_timestamps::NAME];
        let extensions = welcome.iter().filter(|name| offers(&offered, name)).chain(&options.extensions);
        let extensions: Vec<_> = extensions.map(|name| name.as_ptr()).collect();
        let features = vk::PhysicalDeviceFeatures {
            sampler_anisotropy: adapter.features.sampler_anisotropy,
            texture_compression_bc: adapter.features.texture_compression_bc,
            ..Adapter::required_features()
        };
        let mut features_1_3 = Adapter::required_features_1_3();
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut features_1_3);
        // SAFETY: the features were found to be offered, and `info`'s pointers outlive the call.
        let raw = Logical(unsafe { instance.raw().create_device(adapter.raw, &info, None) }?);
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw().clone(),
            device: raw.0.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(32 << 20, 16 << 20)
                .with_max_device_memblock_size(256 << 20),
        })
        .map_err(|error| Error::NoDevice(error.to_string()))?;
        Ok(Arc::new(Self {
            allocator: Mutex::new(allocator),
            ledger: Mutex::default(),
            debug_utils: instance
                .has_debug_utils
                .then(|| ext::debug_utils::Device::new(instance.raw(), &raw.0)),
            clock: offers(&offered, ext::calibrated_timestamps::NAME)
                .then(|| ext::calibrated_timestamps::Device::new(instance.raw(), &raw.0)),
            // SAFETY: the device was created with this queue.
            queue: Mutex::new(unsafe { raw.0.get_device_queue(queue_family, 0) }),
            raw,
            features,
            queue_family,
            adapter,
            instance,
        }))
    }

    /// The device's own functions.
    pub fn raw(&self) -> &ash::Device {
        &self.raw.0
    }

    /// The instance that it belongs to.
    pub fn instance(&self) -> &Arc<Instance> {
        &self.instance
    }

    /// The physical device.
    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    /// Its limits.
    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.adapter.properties.limits
    }

    /// The core features that are turned on.
    pub fn features(&self) -> &vk::PhysicalDeviceFeatures {
        &self.features
    }

    /// The family of the queue that frames are recorded for.
    pub fn queue_family(&self) -> u32 {
        self.queue_family
    }

    /// The queue, locked, for a host to submit and present on. The renderer itself never takes it.
    pub fn queue(&self) -> std::sync::MutexGuard<'_, vk::Queue> {
        lock(&self.queue)
    }

    /// What optimally tiled images of `format` can be used for.
    pub fn format_features(&self, format: vk::Format) -> vk::FormatFeatureFlags {
        // SAFETY: the call only reads.
        unsafe { self.instance.raw().get_physical_device_format_properties(self.adapter.raw, format) }
            .optimal_tiling_features
    }

    /// The device's timestamp counter now, where the driver can tell it.
    pub fn timestamp(&self) -> Option<u64> {
        let domain = [vk::CalibratedTimestampInfoEXT::default().time_domain(vk::TimeDomainEXT::DEVICE)];
        // SAFETY: the extension is on, and the call only reads.
        unsafe { self.clock.as_ref()?.get_calibrated_timestamps(&domain) }.ok()?.0.first().copied()
    }

    /// Names an object for debuggers and validation messages.
    pub(super) fn name(&self, handle: impl vk::Handle, name: &str) {
        let (Some(debug), Ok(name)) = (&self.debug_utils, CString::new(name)) else { return };
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
        // SAFETY: the object was just made on this device. A name that fails to stick harms nothing.
        let _ = unsafe { debug.set_debug_utils_object_name(&info) };
    }
}
