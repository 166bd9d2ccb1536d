//! Which features the engine should turn on, and which it did.

use std::{
    ffi::{CStr, c_char, c_void},
    mem::offset_of,
    ptr,
};

use lavis::{
    ash::{ext, khr, vk},
    gpu::{Adapter, HostDevice},
};

use crate::{arguments::*, result::*, vulkan::*};

/// What to create a device with. The structs come chained from `features`, so do not move or copy this one. Turn on
/// the engine's own features in them, and give `&features` as the `pNext` of `VkDeviceCreateInfo`.
///
/// Required are `dynamicRendering`, `synchronization2`, `maintenance4`, `multiDrawIndirect`,
/// `drawIndirectFirstInstance`, `shaderClipDistance`, `depthClamp`, `independentBlend`, `fullDrawIndexUint32`, and on
/// a portability device its subset. The rest are for optional paths, and may be turned off.
#[repr(C)]
pub struct LavisDeviceRequirements {
    /// The size of this struct.
    pub struct_size: u32,
    /// The first queue family that has graphics and compute.
    pub queue_family_index: u32,
    /// The head of the chain.
    pub features: VkPhysicalDeviceFeatures2,
    /// Always in the chain.
    pub vulkan12: VkPhysicalDeviceVulkan12Features,
    /// Always in the chain.
    pub vulkan13: VkPhysicalDeviceVulkan13Features,
    /// In the chain if the device has ray queries.
    pub ray_query: VkPhysicalDeviceRayQueryFeaturesKHR,
    /// The same.
    pub acceleration_structure: VkPhysicalDeviceAccelerationStructureFeaturesKHR,
    /// Room for the chain's other structs, such as the portability subset's.
    pub reserved: [u64; 64],
    /// How many of `extensions` are set.
    pub extension_count: u32,
    /// Device extensions. The names last for good.
    pub extensions: [*const c_char; 32],
}
growable!(LavisDeviceRequirements..extensions);

/// Tells what to turn on for Lavis, or returns `LAVIS_ERROR_NO_DEVICE` with what this device lacks.
///
/// Ownership: it keeps no pointer.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetDeviceRequirements(
    get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    instance: VkInstance,
    physical_device: VkPhysicalDevice,
    requirements: *mut LavisDeviceRequirements,
) -> LavisResult {
    guard(|| {
        let written = out_struct(requirements, "requirements")?;
        let instance = super::borrow_instance(get_instance_proc_addr, instance, false)?;
        let adapter = instance.adapters()?.into_iter().find(|adapter| adapter.raw == physical_device);
        let adapter = adapter.ok_or_else(|| invalid("`physicalDevice` is not this instance's"))?;
        let family = adapter.usable_queue_families().next().filter(|_| adapter.missing.is_empty());
        let lacks = || format!("{} lacks {}", adapter.name, adapter.missing.join(", "));
        let offered = instance.raw().enumerate_device_extension_properties(physical_device);
        let offered = offered.map_err(lavis::Error::from)?;
        let mut names = vec![khr::portability_subset::NAME, ext::calibrated_timestamps::NAME];
        names.retain(|name| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name)));
        names.extend(Adapter::RAY_QUERY_EXTENSIONS.iter().filter(|_| adapter.has_ray_query));

        let has_rays = adapter.has_ray_query;
        let mut all = LavisDeviceRequirements {
            struct_size: 0,
            queue_family_index: family.ok_or_else(|| LavisResult::ErrorNoDevice.because(lacks()))?,
            features: vk::PhysicalDeviceFeatures2::default().features(adapter.wanted_features()),
            vulkan12: if adapter.has_bindless { Adapter::bindless_features() } else { Default::default() }
                .buffer_device_address(has_rays)
                .draw_indirect_count(adapter.has_indirect_count),
            vulkan13: Adapter::required_features_1_3(),
            ray_query: vk::PhysicalDeviceRayQueryFeaturesKHR::default().ray_query(has_rays),
            acceleration_structure: vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default()
                .acceleration_structure(has_rays),
            reserved: [0; 64],
            extension_count: names.len() as u32,
            extensions: std::array::from_fn(|index| {
                names.get(index).map_or(ptr::null(), |name| name.as_ptr())
            }),
        };
        // The chain is built from its end, with the addresses that the structs will have.
        let place = |offset| requirements.byte_add(offset).cast::<c_void>();
        let mut next = ptr::null_mut();
        if names.contains(&khr::portability_subset::NAME) {
            let mut subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
            let mut query = vk::PhysicalDeviceFeatures2::default().push_next(&mut subset);
            instance.raw().get_physical_device_features2(physical_device, &mut query);
            all.reserved.as_mut_ptr().cast::<vk::PhysicalDevicePortabilitySubsetFeaturesKHR>().write(subset);
            next = place(offset_of!(LavisDeviceRequirements, reserved));
        }
        if has_rays {
            all.acceleration_structure.p_next = next;
            all.ray_query.p_next = place(offset_of!(LavisDeviceRequirements, acceleration_structure));
            next = place(offset_of!(LavisDeviceRequirements, ray_query));
        }
        all.vulkan13.p_next = next;
        all.vulkan12.p_next = place(offset_of!(LavisDeviceRequirements, vulkan13));
        all.features.p_next = place(offset_of!(LavisDeviceRequirements, vulkan12));
        written.put(all)
    })
}

/// Tells `host` what the device was created with, and refuses it if that is too little.
pub(super) unsafe fn note_enabled(info: &VkDeviceCreateInfo, host: &mut HostDevice) -> Result<()> {
    require(info.s_type == vk::StructureType::DEVICE_CREATE_INFO, "`createInfo` has the wrong sType")?;
    let names = slice(info.pp_enabled_extension_names, info.enabled_extension_count, "the extensions")?;
    let names = names.iter().map(|name| text(*name, "an extension")).collect::<Result<Vec<_>>>()?;
    let has = |wanted: &CStr| names.iter().any(|name| name.as_bytes() == wanted.to_bytes());
    // Whether a feature is on in any of the structs that can hold it.
    macro_rules! is_on {
        ($feature:ident in $($holder:ident),+) => {
            $(find::<vk::$holder>(info).is_some_and(|holder| holder.$feature != 0))||+
        };
    }

    let required = [
        (
            "dynamicRendering",
            is_on!(dynamic_rendering in PhysicalDeviceVulkan13Features, PhysicalDeviceDynamicRenderingFeatures),
        ),
        (
            "synchronization2",
            is_on!(synchronization2 in PhysicalDeviceVulkan13Features, PhysicalDeviceSynchronization2Features),
        ),
        (
            "maintenance4",
            is_on!(maintenance4 in PhysicalDeviceVulkan13Features, PhysicalDeviceMaintenance4Features),
        ),
        (
            "mutableComparisonSamplers",
            !has(khr::portability_subset::NAME)
                || is_on!(mutable_comparison_samplers in PhysicalDevicePortabilitySubsetFeaturesKHR),
        ),
    ];
    if let Some((name, _)) = required.iter().find(|(_, is_on)| !is_on) {
        return Err(LavisResult::ErrorNoDevice.because(format_args!("the device was created without {name}")));
    }
    let core = find::<vk::PhysicalDeviceFeatures2>(info).map(|all| &all.features);
    host.features = core.or(info.p_enabled_features.as_ref()).copied().unwrap_or_default();
    macro_rules! indexes {
        ($($feature:ident),+) => {
            $(is_on!($feature in PhysicalDeviceVulkan12Features, PhysicalDeviceDescriptorIndexingFeatures))&&+
        };
    }
    host.has_bindless = indexes!(
        runtime_descriptor_array,
        descriptor_binding_partially_bound,
        descriptor_binding_variable_descriptor_count,
        shader_sampled_image_array_non_uniform_indexing
    );
    host.has_ray_query = Adapter::RAY_QUERY_EXTENSIONS.iter().all(|name| has(name))
        && is_on!(ray_query in PhysicalDeviceRayQueryFeaturesKHR)
        && is_on!(acceleration_structure in PhysicalDeviceAccelerationStructureFeaturesKHR)
        && is_on!(buffer_device_address in PhysicalDeviceVulkan12Features, PhysicalDeviceBufferDeviceAddressFeatures);
    host.has_indirect_count = is_on!(draw_indirect_count in PhysicalDeviceVulkan12Features);
    host.has_pipeline_executables = has(khr::pipeline_executable_properties::NAME)
        && is_on!(pipeline_executable_info in PhysicalDevicePipelineExecutablePropertiesFeaturesKHR);
    host.extensions.extend(Some(ext::calibrated_timestamps::NAME).filter(|name| has(name)));
    Ok(())
}

unsafe fn find<T: vk::TaggedStructure>(info: &VkDeviceCreateInfo) -> Option<&T> {
    let first = info.p_next.cast::<vk::BaseInStructure>();
    std::iter::successors(Some(first), |link| Some(link.as_ref()?.p_next))
        .find(|link| link.as_ref().is_some_and(|link| link.s_type == T::STRUCTURE_TYPE))
        .map(|link| &*link.cast())
}
