//! Makes the device one that the specification allows and lavapipe is not, as `FAULT` says:
//!
//! - `no-clamp`: it lacks `depthClamp`.
//! - `plain`: it lacks `fillModeNonSolid`, pipeline statistics, and ballots in fragment shaders.
//! - `few-images`: a stage may sample only four images.
//! - `few-descriptors`: a stage may have 8 storage buffers and 29 sampled images, the least that Lavis draws with.
//! - `no-timestamps`: its queue has none, and writing one aborts the process.
//! - `36-bits`: its timestamps have that many, and wrap in the middle of each frame.
//! - `portable`: as on macOS, it needs portability enumeration to be found, and the portability subset to be opened.
//! - `incoherent`: its first type of memory can be mapped, but what is written there never arrives.

use std::{
    collections::BTreeMap,
    ffi::{CStr, c_char, c_void},
    slice,
    sync::{Mutex, OnceLock},
};

use ash::{khr, vk};

use super::{FAULT, Function, swap};

/// The size of each block of incoherent memory.
static INCOHERENT: Mutex<BTreeMap<vk::DeviceMemory, usize>> = Mutex::new(BTreeMap::new());

/// Each entry names the faults that replace a function, and gives a body in which `real` is the original.
macro_rules! replace {
    ($real:ident; $($fault:pat => $name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)? $body:block)*) => {
        pub unsafe fn find(name: &[u8], found: Function) -> Function {
            $(if matches!(FAULT.as_str(), $fault) && name == stringify!($name).as_bytes() {
                static REAL: OnceLock<unsafe extern "system" fn($($kind),*) $(-> $result)?> = OnceLock::new();
                unsafe extern "system" fn ours($($argument: $kind),*) $(-> $result)? {
                    let $real = *REAL.wait();
                    unsafe { $body }
                }
                return unsafe { swap(&REAL, found, ours) };
            })*
            found
        }
    };
}

replace! {
    real;
    "no-clamp" | "plain" => vkGetPhysicalDeviceFeatures(device: vk::PhysicalDevice, features: *mut vk::PhysicalDeviceFeatures) {
        real(device, features);
        if *FAULT == "plain" {
            ((*features).fill_mode_non_solid, (*features).pipeline_statistics_query) = (vk::FALSE, vk::FALSE);
        } else {
            (*features).depth_clamp = vk::FALSE;
        }
    }
    "plain" => vkGetPhysicalDeviceProperties2(device: vk::PhysicalDevice, all: *mut vk::PhysicalDeviceProperties2) {
        real(device, all);
        let mut link = all.cast::<vk::BaseOutStructure>();
        while !link.is_null() {
            if (*link).s_type == vk::StructureType::PHYSICAL_DEVICE_SUBGROUP_PROPERTIES {
                (*link.cast::<vk::PhysicalDeviceSubgroupProperties>()).supported_stages = vk::ShaderStageFlags::COMPUTE;
            }
            link = (*link).p_next;
        }
    }
    "few-images" | "few-descriptors" => vkGetPhysicalDeviceProperties(device: vk::PhysicalDevice, all: *mut vk::PhysicalDeviceProperties) {
        real(device, all);
        let limits = &mut (*all).limits;
        if *FAULT == "few-images" {
            limits.max_per_stage_descriptor_sampled_images = 4;
        } else {
            (limits.max_per_stage_descriptor_storage_buffers, limits.max_per_stage_descriptor_sampled_images) = (8, 29);
        }
    }

    "no-timestamps" | "36-bits" => vkGetPhysicalDeviceQueueFamilyProperties(
        device: vk::PhysicalDevice, count: *mut u32, families: *mut vk::QueueFamilyProperties
    ) {
        real(device, count, families);
        if !families.is_null() {
            for family in slice::from_raw_parts_mut(families, *count as usize) {
                family.timestamp_valid_bits = if *FAULT == "36-bits" { 36 } else { 0 };
            }
        }
    }
    "no-timestamps" => vkCmdWriteTimestamp2(
        commands: vk::CommandBuffer, stages: vk::PipelineStageFlags2, pool: vk::QueryPool, query: u32
    ) {
        real(commands, stages, pool, query);
        std::process::abort();
    }
    "36-bits" => vkGetQueryPoolResults(
        device: vk::Device, pool: vk::QueryPool, first: u32, count: u32,
        size: usize, data: *mut c_void, stride: u64, flags: vk::QueryResultFlags
    ) -> vk::Result {
        let result = real(device, pool, first, count, size, data, stride, flags);
        let ticks = slice::from_raw_parts_mut(data.cast::<u64>(), count as usize);
        let middle = ticks[0].midpoint(ticks[ticks.len() - 1]);
        ticks.iter_mut().for_each(|tick| *tick = tick.wrapping_sub(middle) % (1 << 36));
        result
    }

    "portable" => vkCreateInstance(
        info: *const vk::InstanceCreateInfo, callbacks: *const vk::AllocationCallbacks, instance: *mut vk::Instance
    ) -> vk::Result {
        if !(*info).flags.contains(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR) {
            return vk::Result::ERROR_INCOMPATIBLE_DRIVER;
        }
        real(info, callbacks, instance)
    }
    "portable" => vkEnumerateDeviceExtensionProperties(
        device: vk::PhysicalDevice, layer: *const c_char, count: *mut u32, offered: *mut vk::ExtensionProperties
    ) -> vk::Result {
        let result = real(device, layer, count, offered);
        if !offered.is_null() {
            let subset = vk::ExtensionProperties::default().extension_name(khr::portability_subset::NAME);
            *offered.add(*count as usize) = subset.unwrap();
        }
        *count += 1;
        result
    }
    "portable" => vkCreateDevice(
        physical: vk::PhysicalDevice, info: *const vk::DeviceCreateInfo,
        callbacks: *const vk::AllocationCallbacks, device: *mut vk::Device
    ) -> vk::Result {
        let asked = slice::from_raw_parts((*info).pp_enabled_extension_names, (*info).enabled_extension_count as usize);
        let mut others = asked.to_vec();
        others.retain(|name| CStr::from_ptr(*name) != khr::portability_subset::NAME);
        assert!(others.len() < asked.len(), "the portability subset was not asked for");
        real(physical, &(*info).enabled_extension_names(&others), callbacks, device)
    }

    "incoherent" => vkGetPhysicalDeviceMemoryProperties(
        device: vk::PhysicalDevice, memory: *mut vk::PhysicalDeviceMemoryProperties
    ) {
        real(device, memory);
        let memory = &mut *memory;
        memory.memory_types.rotate_right(1);
        memory.memory_types[0] = memory.memory_types[1];
        memory.memory_types[0].property_flags &= !vk::MemoryPropertyFlags::HOST_COHERENT;
        memory.memory_type_count += 1;
    }
    "incoherent" => vkGetDeviceBufferMemoryRequirements(
        device: vk::Device, buffer: *const vk::DeviceBufferMemoryRequirements, needs: *mut vk::MemoryRequirements2
    ) {
        real(device, buffer, needs);
        allow_first_type(&mut (*needs).memory_requirements.memory_type_bits);
    }
    "incoherent" => vkGetDeviceImageMemoryRequirements(
        device: vk::Device, image: *const vk::DeviceImageMemoryRequirements, needs: *mut vk::MemoryRequirements2
    ) {
        real(device, image, needs);
        allow_first_type(&mut (*needs).memory_requirements.memory_type_bits);
    }
    "incoherent" => vkAllocateMemory(
        device: vk::Device, info: *const vk::MemoryAllocateInfo,
        callbacks: *const vk::AllocationCallbacks, memory: *mut vk::DeviceMemory
    ) -> vk::Result {
        let info = *info;
        let result = real(device, &info.memory_type_index(info.memory_type_index.saturating_sub(1)), callbacks, memory);
        let mut blocks = INCOHERENT.lock().unwrap();
        if info.memory_type_index == 0 {
            eprintln!("incoherent memory is in use");
            blocks.insert(*memory, info.allocation_size as usize);
        } else {
            blocks.remove(&*memory);
        }
        result
    }
    "incoherent" => vkMapMemory(
        device: vk::Device, memory: vk::DeviceMemory, offset: u64, size: u64,
        flags: vk::MemoryMapFlags, data: *mut *mut c_void
    ) -> vk::Result {
        let result = real(device, memory, offset, size, flags, data);
        if let Some(&size) = INCOHERENT.lock().unwrap().get(&memory) {
            *data = vec![0u8; size].leak().as_mut_ptr().cast();
        }
        result
    }
}

/// The new first type serves wherever the old one did.
fn allow_first_type(types: &mut u32) {
    *types = *types << 1 | *types & 1;
}
