//! The logical device, with its queue and allocator.

use std::{
    ffi::{CStr, CString},
    sync::{Arc, Mutex},
};

use ash::{ext, khr, vk};

use super::{
    Adapter, Allocate, Capabilities, Instance, LendMemory,
    instance::offers,
    lock,
    memory::{Ledger, Source, own_allocator},
    pipeline_cache::ShaderLocks,
};
use crate::{Error, Result};

/// How to create a [`Device`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DeviceOptions {
    /// One of [`Adapter::usable_queue_families`]; by default the first.
    pub queue_family: Option<u32>,
    /// Extensions that the host needs, such as the swapchain.
    pub extensions: Vec<&'static CStr>,
    /// Whether to turn on `VK_KHR_pipeline_executable_properties` where it is offered, so that a frame which is explained
    /// tells each pipeline's registers and spills. Tools that add the extension themselves may fail if it is on.
    pub describes_pipelines: bool,
}

/// A device that the host has created, for [`Device::borrowed`].
#[derive(Clone)]
#[non_exhaustive]
pub struct HostDevice {
    /// Its functions.
    pub raw: ash::Device,
    /// What it was created on.
    pub physical: vk::PhysicalDevice,
    /// The queue that the host submits Lavis's frames to.
    pub queue: vk::Queue,
    /// That queue's family, which must draw and compute.
    pub queue_family: u32,
    /// The core features that are on. [`Adapter::wanted_features`] lists those that Lavis uses.
    pub features: vk::PhysicalDeviceFeatures,
    /// Whether [`Adapter::bindless_features`] are on. `features` must then have `shaderSampledImageArrayDynamicIndexing`.
    pub has_bindless: bool,
    /// Whether [`Adapter::RAY_QUERY_EXTENSIONS`] and their features are on. A lent `allocator` must then give
    /// memory that has device addresses.
    pub has_ray_query: bool,
    /// Whether `drawIndirectCount` is on.
    pub has_indirect_count: bool,
    /// Whether `VK_KHR_pipeline_executable_properties` and its feature are on.
    pub has_pipeline_executables: bool,
    /// The extensions that are on. Lavis uses `VK_EXT_calibrated_timestamps` to align Tracy's GPU zones.
    pub extensions: Vec<&'static CStr>,
    /// The host's allocator; without one, Lavis keeps its own.
    pub allocator: Option<Arc<dyn Allocate>>,
    /// Takes the place of `allocator`.
    #[doc(hidden)]
    pub lender: Option<Arc<dyn LendMemory>>,
}

impl HostDevice {
    /// One with the required features and nothing more.
    pub fn new(raw: ash::Device, physical: vk::PhysicalDevice, queue: vk::Queue, queue_family: u32) -> Self {
        let features = Adapter::required_features();
        Self {
            raw,
            physical,
            queue,
            queue_family,
            features,
            has_bindless: false,
            has_ray_query: false,
            has_indirect_count: false,
            has_pipeline_executables: false,
            extensions: Vec::new(),
            allocator: None,
            lender: None,
        }
    }
}

/// A Vulkan device that can do what Lavis needs.
///
/// Create one as below, or wrap the host's with [`Device::borrowed`].
///
/// ```no_run
/// use lavis::gpu::{Device, DeviceOptions, Instance, InstanceOptions};
///
/// let instance = Instance::new(&InstanceOptions::default())?;
/// let adapter = instance.choose_adapters(None)?.remove(0);
/// let device = Device::new(instance, adapter, &DeviceOptions::default())?;
/// println!("{}", device.adapter().name);
/// # Ok::<(), lavis::Error>(())
/// ```
pub struct Device {
    // Fields drop in order: the allocator frees its blocks before the device goes.
    pub(super) memory: Source,
    pub(super) ledger: Mutex<Ledger>,
    pub(super) compiling: ShaderLocks,
    raw: Logical,
    pub(super) debug_utils: Option<ext::debug_utils::Device>,
    pub(super) acceleration: Option<Arc<khr::acceleration_structure::Device>>,
    clock: Option<ext::calibrated_timestamps::Device>,
    features: vk::PhysicalDeviceFeatures,
    capabilities: Capabilities,
    queue: Mutex<vk::Queue>,
    queue_family: u32,
    adapter: Adapter,
    instance: Arc<Instance>,
}

struct Logical {
    raw: ash::Device,
    is_owned: bool,
    pipeline_cache: vk::PipelineCache,
}

impl Logical {
    fn new(raw: ash::Device, is_owned: bool) -> Result<Self> {
        let mut new = Self { raw, is_owned, pipeline_cache: vk::PipelineCache::null() };
        // SAFETY: the default description is valid.
        new.pipeline_cache = unsafe { new.raw.create_pipeline_cache(&Default::default(), None) }?;
        Ok(new)
    }
}

impl Drop for Logical {
    fn drop(&mut self) {
        // SAFETY: every object holds the device alive, so none is left.
        unsafe {
            self.raw.destroy_pipeline_cache(self.pipeline_cache, None);
            if self.is_owned {
                self.raw.destroy_device(None);
            }
        }
    }
}

impl Device {
    /// Creates a device with one queue.
    pub fn new(instance: Arc<Instance>, adapter: Adapter, options: &DeviceOptions) -> Result<Arc<Self>> {
        let adapter = instance.adapter(adapter.raw)?;
        let queue_family = adapter
            .usable_queue_families()
            .find(|family| options.queue_family.is_none_or(|wanted| wanted == *family))
            .filter(|_| adapter.missing.is_empty())
            .ok_or_else(|| {
                Error::NoDevice(format!("{} lacks a feature or queue that Lavis needs", adapter.name))
            })?;
        // SAFETY: the adapter came from this instance.
        let offered = unsafe { instance.raw().enumerate_device_extension_properties(adapter.raw) }?;
        let describes = options.describes_pipelines && adapter.has_pipeline_executables;
        let mut extensions = vec![khr::portability_subset::NAME, ext::calibrated_timestamps::NAME];
        extensions.retain(|name| offers(&offered, name));
        extensions.extend(Adapter::RAY_QUERY_EXTENSIONS.iter().filter(|_| adapter.has_ray_query));
        extensions.extend(describes.then_some(khr::pipeline_executable_properties::NAME));
        extensions.retain(|name| !options.extensions.contains(name));
        extensions.extend(&options.extensions);
        let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let features = adapter.wanted_features();
        let mut features_1_2 =
            if adapter.has_bindless { Adapter::bindless_features() } else { Default::default() };
        features_1_2.buffer_device_address = adapter.has_ray_query.into();
        features_1_2.draw_indirect_count = adapter.has_indirect_count.into();
        let mut features_1_3 = Adapter::required_features_1_3();
        let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default().ray_query(true);
        let mut structures =
            vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default().acceleration_structure(true);
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .enabled_features(&features)
            .push_next(&mut features_1_2)
            .push_next(&mut features_1_3);
        let info = if adapter.has_ray_query {
            info.push_next(&mut queries).push_next(&mut structures)
        } else {
            info
        };
        let mut executables = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let info = if describes { info.push_next(&mut executables) } else { info };
        let mut subset = extensions
            .contains(&khr::portability_subset::NAME)
            .then(|| portability_features(&instance, &adapter));
        let info = subset.iter_mut().fold(info, |info, subset| info.push_next(subset));
        // SAFETY: the features were found to be offered, and `info`'s pointers outlive the call.
        let raw = unsafe { instance.raw().create_device(adapter.raw, &info, None) }?;
        let raw = Logical::new(raw, true)?;
        // SAFETY: the device was created with this queue.
        let queue = unsafe { raw.raw.get_device_queue(queue_family, 0) };
        let enabled = HostDevice {
            features,
            has_bindless: adapter.has_bindless,
            has_ray_query: adapter.has_ray_query,
            has_indirect_count: adapter.has_indirect_count,
            has_pipeline_executables: describes,
            extensions,
            ..HostDevice::new(raw.raw.clone(), adapter.raw, queue, queue_family)
        };
        Self::assemble(instance, adapter, raw, enabled)
    }

    /// The host's own device, which Lavis will not destroy.
    ///
    /// # Safety
    /// `host` must describe a device of `instance` truly. The device must have [`Adapter::wanted_features`] or
    /// [`Adapter::required_features`] on, and [`Adapter::required_features_1_3`], and outlive all that is made from this.
    /// A portability device must also have `mutableComparisonSamplers` on.
    pub unsafe fn borrowed(instance: Arc<Instance>, mut host: HostDevice) -> Result<Arc<Self>> {
        let adapter = instance.adapter(host.physical)?;
        host.features.fill_mode_non_solid &= adapter.features.fill_mode_non_solid;
        let mut missing = adapter.missing.clone();
        missing.extend(Adapter::missing_from(&host.features).filter(|name| !adapter.missing.contains(name)));
        if !adapter.usable_queue_families().any(|family| family == host.queue_family) {
            missing.push("a queue that draws and computes");
        }
        if !missing.is_empty() {
            return Err(Error::NoDevice(format!("the host's device lacks {}", missing.join(", "))));
        }
        Self::assemble(instance, adapter, Logical::new(host.raw.clone(), false)?, host)
    }

    fn assemble(
        instance: Arc<Instance>,
        adapter: Adapter,
        raw: Logical,
        host: HostDevice,
    ) -> Result<Arc<Self>> {
        let capabilities = Capabilities::of(&instance, &adapter, &host);
        let has_ray_query = capabilities.ray_query.is_available();
        let memory = match (host.lender, host.allocator) {
            (Some(lender), _) => Source::Lender(lender),
            (None, Some(lent)) => Source::Allocator(lent),
            (None, None) => {
                Source::Allocator(own_allocator(instance.raw(), &raw.raw, adapter.raw, has_ray_query)?)
            }
        };
        Ok(Arc::new(Self {
            memory,
            ledger: Mutex::default(),
            compiling: ShaderLocks::default(),
            debug_utils: capabilities
                .debug_labels
                .is_available()
                .then(|| ext::debug_utils::Device::new(instance.raw(), &raw.raw)),
            acceleration: has_ray_query
                .then(|| Arc::new(khr::acceleration_structure::Device::new(instance.raw(), &raw.raw))),
            clock: capabilities
                .calibrated_timestamps
                .is_available()
                .then(|| ext::calibrated_timestamps::Device::new(instance.raw(), &raw.raw)),
            queue: Mutex::new(host.queue),
            raw,
            features: host.features,
            capabilities,
            queue_family: host.queue_family,
            adapter,
            instance,
        }))
    }

    /// The device's own functions.
    pub fn raw(&self) -> &ash::Device {
        &self.raw.raw
    }

    pub(super) fn pipeline_cache(&self) -> vk::PipelineCache {
        self.raw.pipeline_cache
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

    /// The optional paths that it has. [`Renderer::capabilities`](crate::Renderer::capabilities) adds the switches.
    pub fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    /// The family of the queue that frames are recorded for.
    pub fn queue_family(&self) -> u32 {
        self.queue_family
    }

    /// The queue, locked, for a host to submit and present on. A renderer takes it only if dropped too early.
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

    /// The nanoseconds in one tick of that counter. MoltenVK refines this as it runs, so [`limits`](Self::limits)
    /// may be out of date.
    pub(crate) fn timestamp_period(&self) -> f32 {
        // SAFETY: the call only reads.
        unsafe { self.instance.raw().get_physical_device_properties(self.adapter.raw) }
            .limits
            .timestamp_period
    }

    /// Names an object for debuggers and validation messages.
    pub(super) fn name(&self, handle: impl vk::Handle, name: &str) {
        let (Some(debug), Ok(name)) = (&self.debug_utils, CString::new(name)) else { return };
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
        // SAFETY: the object was just made on this device. A name that fails to stick harms nothing.
        let _ = unsafe { debug.set_debug_utils_object_name(&info) };
    }
}

/// Those of the subset's features that the device offers. Shadow maps need `mutableComparisonSamplers`, and a host's
/// passes may need others.
fn portability_features(
    instance: &Instance,
    adapter: &Adapter,
) -> vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static> {
    let mut subset =
        vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default().mutable_comparison_samplers(true);
    let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut subset);
    // SAFETY: the device has the structure's extension, and the call only reads.
    unsafe { instance.raw().get_physical_device_features2(adapter.raw, &mut all) };
    subset
}
