//! The engine's instance, device, allocator and command buffer.

use std::{
    ffi::{CStr, c_char, c_void},
    marker::PhantomData,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result};
use lavis::{
    ash::{self, ext, khr, vk},
    gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc},
};

type ValidationMessages = Mutex<Vec<String>>;

pub struct Vulkan<'a> {
    pub entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub queue: vk::Queue,
    pub family: u32,
    /// Taken away just before the device goes.
    pub allocator: Option<Arc<Mutex<Allocator>>>,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    messenger: vk::DebugUtilsMessengerEXT,
    messages: PhantomData<&'a ValidationMessages>,
}

impl<'a> Vulkan<'a> {
    /// With any `surface_extensions`, the device can make swapchains.
    pub fn new(
        adapter: usize,
        (features, mut features_1_3): (vk::PhysicalDeviceFeatures, vk::PhysicalDeviceVulkan13Features),
        surface_extensions: &[*const c_char],
        messages: Option<&'a ValidationMessages>,
    ) -> Result<Self> {
        // SAFETY: each description is valid and outlives its call, and `messages` outlives the messenger.
        unsafe {
            let entry = lavis::gpu::load_vulkan()?;
            let (instance, messenger) = create_instance(&entry, surface_extensions, messages)?;
            let physical =
                *instance.enumerate_physical_devices()?.get(adapter).context("the device is gone")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let family = families.iter().position(|family| family.queue_flags.contains(wanted));
            let family = family.context("no queue draws and computes")? as u32;

            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let mut info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&features)
                .push_next(&mut features_1_3);
            let mut extensions = Vec::new();
            if !surface_extensions.is_empty() {
                extensions.push(khr::swapchain::NAME.as_ptr());
            }
            // A device that offers the portability subset must have it on. Lavis's shadow maps need this feature of it.
            let mut subset =
                vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default().mutable_comparison_samplers(true);
            if lists(
                &instance.enumerate_device_extension_properties(physical)?,
                khr::portability_subset::NAME,
            ) {
                extensions.push(khr::portability_subset::NAME.as_ptr());
                info = info.push_next(&mut subset);
            }
            let device =
                instance.create_device(physical, &info.enabled_extension_names(&extensions), None)?;
            let allocator = Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: device.clone(),
                physical_device: physical,
                debug_settings: Default::default(),
                buffer_device_address: false,
                allocation_sizes: Default::default(),
            })?;
            let pool = device.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(family),
                None,
            )?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            Ok(Self {
                commands: device.allocate_command_buffers(&info)?[0],
                queue: device.get_device_queue(family, 0),
                allocator: Some(Arc::new(Mutex::new(allocator))),
                entry,
                instance,
                physical,
                device,
                family,
                pool,
                messenger,
                messages: PhantomData,
            })
        }
    }

    pub fn begin(&self) -> Result<vk::CommandBuffer> {
        // SAFETY: every submission is waited for, so the buffer is not pending.
        unsafe {
            self.device.reset_command_pool(self.pool, Default::default())?;
            self.device.begin_command_buffer(self.commands, &Default::default())?;
        }
        Ok(self.commands)
    }

    /// One frame at a time keeps this engine short. The sample `frames-in-flight` shows the faster way.
    pub unsafe fn submit_and_wait(&self, signal: Option<vk::Semaphore>) -> Result<()> {
        let commands = [self.commands];
        let info = vk::SubmitInfo::default().command_buffers(&commands).signal_semaphores(signal.as_slice());
        // SAFETY: the caller has begun recording.
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            self.device.queue_submit(self.queue, &[info], vk::Fence::null())?;
            Ok(self.device.queue_wait_idle(self.queue)?)
        }
    }
}

impl Drop for Vulkan<'_> {
    fn drop(&mut self) {
        self.allocator = None;
        // SAFETY: nothing is running, and all that borrowed these has been dropped.
        unsafe {
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            ext::debug_utils::Instance::new(&self.entry, &self.instance)
                .destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
    }
}

fn lists(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

unsafe fn create_instance(
    entry: &ash::Entry,
    surface_extensions: &[*const c_char],
    messages: Option<&ValidationMessages>,
) -> Result<(ash::Instance, vk::DebugUtilsMessengerEXT)> {
    use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let (layers, mut extensions) = ([c"VK_LAYER_KHRONOS_validation".as_ptr()], surface_extensions.to_vec());
    extensions.push(ext::debug_utils::NAME.as_ptr());
    let mut checks = vk::ValidationFeaturesEXT::default()
        .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    if messages.is_some() {
        extensions.push(ext::validation_features::NAME.as_ptr());
        info = info.enabled_layer_names(&layers).push_next(&mut checks);
    }
    // SAFETY: the descriptions outlive the calls, and the caller keeps `messages` alive.
    unsafe {
        // Without this, the loader hides portability drivers such as MoltenVK.
        if lists(&entry.enumerate_instance_extension_properties(None)?, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        let instance = entry.create_instance(&info.enabled_extension_names(&extensions), None)?;
        let Some(messages) = messages else { return Ok((instance, Default::default())) };
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION)
            .pfn_user_callback(Some(keep_message))
            .user_data(std::ptr::from_ref(messages).cast_mut().cast());
        let messenger =
            ext::debug_utils::Instance::new(entry, &instance).create_debug_utils_messenger(&info, None)?;
        Ok((instance, messenger))
    }
}

unsafe extern "system" fn keep_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer given in `create_instance`.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<ValidationMessages>()) };
    if let Ok(mut messages) = messages.lock() {
        messages.push(text.unwrap_or_default().to_string_lossy().into_owned());
    }
    vk::FALSE
}
