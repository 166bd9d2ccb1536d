//! Devices: the engine's, and Lavis's own.

mod memory;
mod requirements;
mod resources;

use std::{ffi::c_char, sync::Arc};

use lavis::{
    ash::{self, vk::Handle},
    gpu::{Device, HostDevice, Instance},
};
pub use {memory::*, requirements::*, resources::*};

use crate::{arguments::*, handles::*, result::*, vulkan::*};

pub(crate) struct Opened {
    pub device: Arc<Device>,
    pub is_borrowed: bool,
}

pub(crate) static DEVICES: Registry<Opened> = Registry::new("device");

/// How Lavis creates a device of its own.
#[repr(C)]
pub struct LavisHeadlessDeviceInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Turns on the validation layer, whose messages are logged as errors.
    pub validate: VkBool32,
    /// A part of the device's name, or its index. Optional: by default the likely fastest.
    pub name: *const c_char,
}

/// The engine's device.
#[repr(C)]
pub struct LavisDeviceInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// The loader's entry point. Lavis gets every Vulkan function through it, and links none.
    pub get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    /// Created with an `apiVersion` of 1.3 or later.
    pub instance: VkInstance,
    /// What the device was created on.
    pub physical_device: VkPhysicalDevice,
    /// The device.
    pub device: VkDevice,
    /// What it was created with. Lavis reads which features and extensions are on.
    pub create_info: *const VkDeviceCreateInfo,
    /// The queue that the engine submits Lavis's frames to.
    pub queue: VkQueue,
    /// Its family, which must have graphics and compute.
    pub queue_family_index: u32,
    /// Whether the instance has `VK_EXT_debug_utils` on, so that objects get names and passes get labels.
    pub has_debug_utils: VkBool32,
    /// Optional: by default Lavis allocates blocks of its own.
    pub allocator: *const LavisAllocatorCallbacks,
}
growable!(LavisHeadlessDeviceInfo..name, LavisDeviceInfo..allocator);

/// The optional paths of a device.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisCapabilityFlagBits {
    /// One draw can span materials.
    BindlessBit = 0x1,
    /// Rays use the device's acceleration structures, whose memory needs device addresses.
    RayQueryBit = 0x2,
    /// Draws are compacted.
    IndirectCountBit = 0x4,
    /// It takes `LAVIS_TEXTURE_FORMAT_BC7`.
    BcTexturesBit = 0x8,
    /// Reports have GPU times.
    TimestampsBit = 0x10,
    /// Reports can count triangles and invocations.
    PipelineStatisticsBit = 0x20,
}

/// Bits of `LavisCapabilityFlagBits`.
pub type LavisCapabilityFlags = VkFlags;

/// What Lavis knows of a device.
#[repr(C)]
pub struct LavisDeviceProperties {
    /// The size of this struct.
    pub struct_size: u32,
    /// The optional paths that are in use.
    pub capabilities: LavisCapabilityFlags,
    /// The sum of Lavis's live allocations.
    pub allocated_bytes: VkDeviceSize,
    /// As the driver gives it.
    pub name: [c_char; 256],
}
growable!(LavisDeviceProperties..name);

/// Loads Vulkan and creates an instance and a device, for `lavisRenderToMemory`. `info` is optional.
///
/// Ownership: the caller ends it with `lavisDestroyDevice`. It keeps no pointer.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateHeadlessDevice(
    info: *const LavisHeadlessDeviceInfo,
    device: *mut LavisDevice,
) -> LavisResult {
    guard(|| {
        let (info, handle) = (read_or_default(info, "info")?, out(device, "device")?);
        let device = lavis_platform::open_device(optional_text(info.name, "name")?, info.validate != 0)?;
        handle.put(DEVICES.add(Opened { device, is_borrowed: false }))
    })
}

/// Makes the engine's device known to Lavis. It must have what `lavisGetDeviceRequirements` calls required.
///
/// Ownership: the Vulkan objects stay the engine's. They and the allocator's `userData` must last until
/// `lavisDestroyDevice`. It keeps no other pointer.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisBorrowDevice(
    info: *const LavisDeviceInfo,
    device: *mut LavisDevice,
) -> LavisResult {
    guard(|| {
        let (info, handle) = (read(info, "info")?, out(device, "device")?);
        require(!info.physical_device.is_null(), "`physicalDevice` is null")?;
        require(!info.device.is_null() && !info.queue.is_null(), "`device` or `queue` is null")?;
        let lender = read_optional(info.allocator, "allocator")?.map(Lender::new).transpose()?;
        let create_info = &slice(info.create_info, 1, "createInfo")?[0];
        let instance =
            borrow_instance(info.get_instance_proc_addr, info.instance, info.has_debug_utils != 0)?;
        let raw = ash::Device::load(instance.raw().fp_v1_0(), info.device);
        let mut host = HostDevice::new(raw, info.physical_device, info.queue, info.queue_family_index);
        note_enabled(create_info, &mut host)?;
        check_functions(instance.raw(), &host, info.has_debug_utils != 0)?;
        host.lender = lender.map(|lender| Arc::new(lender) as _);
        handle.put(DEVICES.add(Opened { device: Device::borrowed(instance, host)?, is_borrowed: true }))
    })
}

/// In place of a function that the driver withholds, ash puts one that ends the process.
unsafe fn check_functions(instance: &ash::Instance, host: &HostDevice, has_debug_utils: bool) -> Result<()> {
    let has_clock = host.extensions.contains(&ash::ext::calibrated_timestamps::NAME);
    let unlisted = "`createInfo` lists an extension that the device was created without";
    let functions = [
        (true, c"vkCmdPipelineBarrier2", "the instance's `apiVersion` must be 1.3 or later"),
        (has_debug_utils, c"vkSetDebugUtilsObjectNameEXT", "the instance has VK_EXT_debug_utils off"),
        (host.has_ray_query, c"vkCreateAccelerationStructureKHR", unlisted),
        (host.has_pipeline_executables, c"vkGetPipelineExecutablePropertiesKHR", unlisted),
        (has_clock, c"vkGetCalibratedTimestampsEXT", unlisted),
    ];
    for (is_needed, name, cause) in functions {
        if is_needed && instance.get_device_proc_addr(host.raw.handle(), name.as_ptr()).is_none() {
            return Err(LavisResult::ErrorNoDevice.because(format_args!("there is no {name:?}: {cause}")));
        }
    }
    Ok(())
}

unsafe fn borrow_instance(
    get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    instance: VkInstance,
    has_debug_utils: bool,
) -> Result<Arc<Instance>> {
    let get_instance_proc_addr =
        get_instance_proc_addr.ok_or_else(|| invalid("`getInstanceProcAddr` is null"))?;
    require(!instance.is_null(), "`instance` is null")?;
    // ash would panic inside a function that cannot unwind.
    if get_instance_proc_addr(instance, c"vkGetPhysicalDeviceProperties2".as_ptr()).is_none() {
        return Err(LavisResult::ErrorNoDevice.because("the instance was not created for Vulkan 1.3"));
    }
    let entry = ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr });
    let raw = ash::Instance::load(entry.static_fn(), instance);
    Ok(Instance::borrowed(entry, raw, has_debug_utils.then_some(ash::ext::debug_utils::NAME).as_slice()))
}

/// Frees what Lavis holds on a device. It returns `LAVIS_ERROR_IN_USE` while a renderer, image or buffer is left.
///
/// Ownership: it destroys a headless device's Vulkan objects, and none of the engine's.
/// Threads: any, while no other call has this device.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroyDevice(device: LavisDevice) -> LavisResult {
    guard(|| {
        if device != 0 && Arc::strong_count(&DEVICES.get(device)?.device) > 1 {
            return Err(
                LavisResult::ErrorInUse.because("the device still has a renderer, an image or a buffer")
            );
        }
        DEVICES.remove(device)
    })
}

/// Tells a device's name, optional paths and memory.
///
/// Ownership: it keeps no pointer.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetDeviceProperties(
    device: LavisDevice,
    properties: *mut LavisDeviceProperties,
) -> LavisResult {
    use LavisCapabilityFlagBits::*;
    guard(|| {
        let (properties, device) = (out_struct(properties, "properties")?, &DEVICES.get(device)?.device);
        let has = device.capabilities();
        let paths = [
            (BindlessBit, has.bindless),
            (RayQueryBit, has.ray_query),
            (IndirectCountBit, has.indirect_count),
            (BcTexturesBit, has.bc_textures),
            (TimestampsBit, has.timestamps),
            (PipelineStatisticsBit, has.pipeline_statistics),
        ];
        properties.put(LavisDeviceProperties {
            struct_size: 0,
            capabilities: pack_flags(paths.map(|(bit, path)| (bit as u32, path.is_available()))),
            allocated_bytes: device.allocated_bytes(),
            name: device.adapter().properties.device_name,
        })
    })
}
