//! The machine's devices, and the choice among them.

use std::ffi::CStr;

use ash::{khr, vk};

use super::{Instance, instance::offers, material_sets::bindless_images};
use crate::{Error, Result};

/// A physical device.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "physical device")]
pub struct Adapter {
    /// Its handle.
    pub raw: vk::PhysicalDevice,
    /// Its place in Vulkan's list.
    pub index: usize,
    /// As the driver gives it.
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    /// Its type, version and limits.
    pub properties: vk::PhysicalDeviceProperties,
    /// The features that it offers.
    pub features: vk::PhysicalDeviceFeatures,
    /// Its queue families.
    pub queue_families: Vec<vk::QueueFamilyProperties>,
    /// Whether it offers [`bindless_features`](Self::bindless_features).
    pub has_bindless: bool,
    /// Whether it offers [`RAY_QUERY_EXTENSIONS`](Self::RAY_QUERY_EXTENSIONS) and their features.
    pub has_ray_query: bool,
    /// Whether it offers `drawIndirectCount`.
    pub has_indirect_count: bool,
    /// Whether it offers `VK_KHR_pipeline_executable_properties` and its feature.
    pub has_pipeline_executables: bool,
    pub(super) has_fragment_ballots: bool,
    /// What Lavis needs and it lacks; empty if Lavis can use it.
    pub missing: Vec<&'static str>,
}

impl Adapter {
    /// The extensions with which rays use the device's own acceleration structures. The features `rayQuery`,
    /// `accelerationStructure` and `bufferDeviceAddress` go with them.
    pub const RAY_QUERY_EXTENSIONS: &[&CStr] =
        &[khr::ray_query::NAME, khr::acceleration_structure::NAME, khr::deferred_host_operations::NAME];

    /// The core features that Lavis needs, beside [`required_features_1_3`](Self::required_features_1_3), and
    /// `fillModeNonSolid`, which only a host's own passes use. [`wanted_features`](Self::wanted_features) suits more devices.
    pub fn required_features() -> vk::PhysicalDeviceFeatures {
        vk::PhysicalDeviceFeatures::default()
            .multi_draw_indirect(true)
            .draw_indirect_first_instance(true)
            .shader_clip_distance(true)
            .depth_clamp(true)
            .independent_blend(true)
            .fill_mode_non_solid(true)
            .full_draw_index_uint32(true)
    }

    /// The core features that Lavis needs, and those of this device that it uses where they exist.
    pub fn wanted_features(&self) -> vk::PhysicalDeviceFeatures {
        let offered = &self.features;
        vk::PhysicalDeviceFeatures {
            fill_mode_non_solid: offered.fill_mode_non_solid,
            sampler_anisotropy: offered.sampler_anisotropy,
            texture_compression_bc: offered.texture_compression_bc,
            pipeline_statistics_query: offered.pipeline_statistics_query,
            fragment_stores_and_atomics: offered.fragment_stores_and_atomics,
            shader_sampled_image_array_dynamic_indexing: self.has_bindless.into(),
            ..Self::required_features()
        }
    }

    /// The features of Vulkan 1.3 that Lavis needs. Every 1.3 device has them.
    pub fn required_features_1_3() -> vk::PhysicalDeviceVulkan13Features<'static> {
        vk::PhysicalDeviceVulkan13Features::default()
            .dynamic_rendering(true)
            .synchronization2(true)
            .maintenance4(true)
    }

    /// The features of Vulkan 1.2 with which one draw can span materials. The core feature
    /// `shaderSampledImageArrayDynamicIndexing` goes with them.
    pub fn bindless_features() -> vk::PhysicalDeviceVulkan12Features<'static> {
        vk::PhysicalDeviceVulkan12Features::default()
            .runtime_descriptor_array(true)
            .descriptor_binding_partially_bound(true)
            .descriptor_binding_variable_descriptor_count(true)
            .shader_sampled_image_array_non_uniform_indexing(true)
    }

    /// The names of the required features that `features` lacks.
    pub(super) fn missing_from(
        features: &vk::PhysicalDeviceFeatures,
    ) -> impl Iterator<Item = &'static str> + use<> {
        unmet([
            ("multiDrawIndirect", features.multi_draw_indirect != 0),
            ("drawIndirectFirstInstance", features.draw_indirect_first_instance != 0),
            ("shaderClipDistance", features.shader_clip_distance != 0),
            ("depthClamp", features.depth_clamp != 0),
            ("independentBlend", features.independent_blend != 0),
            ("fullDrawIndexUint32", features.full_draw_index_uint32 != 0),
        ])
    }

    pub(super) fn describe(instance: &ash::Instance, raw: vk::PhysicalDevice, index: usize) -> Self {
        // SAFETY: `raw` came from this instance, and these calls only read.
        let (properties, features, queue_families) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_features(raw),
                instance.get_physical_device_queue_family_properties(raw),
            )
        };
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut newer = vk::PhysicalDeviceVulkan12Features::default();
        if properties.api_version >= vk::API_VERSION_1_2 {
            let mut chain =
                vk::PhysicalDeviceProperties2::default().push_next(&mut driver).push_next(&mut subgroups);
            let mut offered = vk::PhysicalDeviceFeatures2::default().push_next(&mut newer);
            // SAFETY: the device's version has these structures.
            unsafe {
                instance.get_physical_device_properties2(raw, &mut chain);
                instance.get_physical_device_features2(raw, &mut offered);
            }
        }
        let has_ballots = subgroups.supported_stages.contains(vk::ShaderStageFlags::FRAGMENT)
            && subgroups.supported_operations.contains(vk::SubgroupFeatureFlags::BALLOT);
        let bindless = [
            features.shader_sampled_image_array_dynamic_indexing,
            newer.runtime_descriptor_array,
            newer.descriptor_binding_partially_bound,
            newer.descriptor_binding_variable_descriptor_count,
            newer.shader_sampled_image_array_non_uniform_indexing,
        ];
        let needs = [
            ("Vulkan 1.3", properties.api_version >= vk::API_VERSION_1_3),
            ("a graphics and compute queue", queue_families.iter().any(draws_and_computes)),
        ];
        let text = |text: Option<&CStr>| text.unwrap_or_default().to_string_lossy().into_owned();
        Self {
            raw,
            index,
            name: text(properties.device_name_as_c_str().ok()),
            driver: format!(
                "{} {}",
                text(driver.driver_name_as_c_str().ok()),
                text(driver.driver_info_as_c_str().ok())
            ),
            has_bindless: !bindless.contains(&vk::FALSE) && bindless_images(&properties.limits) > 0,
            has_ray_query: newer.buffer_device_address != 0 && offers_ray_query(instance, raw),
            has_indirect_count: newer.draw_indirect_count != 0,
            has_pipeline_executables: properties.api_version >= vk::API_VERSION_1_3
                && offers_executables(instance, raw),
            has_fragment_ballots: has_ballots,
            missing: unmet(needs).chain(Self::missing_from(&features)).collect(),
            properties,
            features,
            queue_families,
        }
    }

    /// The queue families that Lavis can record for.
    pub fn usable_queue_families(&self) -> impl Iterator<Item = u32> {
        (0..)
            .zip(&self.queue_families)
            .filter(|(_, family)| draws_and_computes(family))
            .map(|(index, _)| index)
    }

    /// Its type in words, as reports give it.
    pub fn kind(&self) -> &'static str {
        match self.properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => "discrete GPU",
            vk::PhysicalDeviceType::INTEGRATED_GPU => "integrated GPU",
            vk::PhysicalDeviceType::VIRTUAL_GPU => "virtual GPU",
            vk::PhysicalDeviceType::CPU => "software",
            _ => "other",
        }
    }

    fn rank(&self) -> u8 {
        match self.properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
            vk::PhysicalDeviceType::CPU => 3,
            _ => 2,
        }
    }
}

fn offers_ray_query(instance: &ash::Instance, raw: vk::PhysicalDevice) -> bool {
    // SAFETY: `raw` came from this instance, and the call only reads.
    let offered = unsafe { instance.enumerate_device_extension_properties(raw) }.unwrap_or_default();
    let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
    let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
    if Adapter::RAY_QUERY_EXTENSIONS.iter().all(|name| offers(&offered, name)) {
        let mut chain =
            vk::PhysicalDeviceFeatures2::default().push_next(&mut queries).push_next(&mut structures);
        // SAFETY: the device has these structures' extensions.
        unsafe { instance.get_physical_device_features2(raw, &mut chain) };
    }
    queries.ray_query != 0 && structures.acceleration_structure != 0
}

fn offers_executables(instance: &ash::Instance, raw: vk::PhysicalDevice) -> bool {
    let mut feature = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default();
    // SAFETY: `raw` came from this instance, the calls only read, and the structure's extension is offered.
    unsafe {
        let offered = instance.enumerate_device_extension_properties(raw).unwrap_or_default();
        if offers(&offered, khr::pipeline_executable_properties::NAME) {
            instance.get_physical_device_features2(
                raw,
                &mut vk::PhysicalDeviceFeatures2::default().push_next(&mut feature),
            );
        }
    }
    feature.pipeline_executable_info != 0
}

fn unmet<const N: usize>(needs: [(&'static str, bool); N]) -> impl Iterator<Item = &'static str> {
    needs.into_iter().filter(|(_, is_met)| !is_met).map(|(name, _)| name)
}

fn draws_and_computes(family: &vk::QueueFamilyProperties) -> bool {
    family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
}

impl Instance {
    /// Every device, usable or not.
    pub fn adapters(&self) -> Result<Vec<Adapter>> {
        // SAFETY: the instance is alive.
        let devices = unsafe { self.raw().enumerate_physical_devices() }
            .map_err(|result| Error::NoDriver(format!("{result:?}")))?;
        if devices.is_empty() {
            return Err(Error::NoDriver("Vulkan lists no device".into()));
        }
        Ok(devices
            .into_iter()
            .enumerate()
            .map(|(index, raw)| Adapter::describe(self.raw(), raw, index))
            .collect())
    }

    pub(super) fn adapter(&self, raw: vk::PhysicalDevice) -> Result<Adapter> {
        let found = self.adapters()?.into_iter().find(|adapter| adapter.raw == raw);
        found.ok_or_else(|| Error::NoDevice("the device is not this instance's".into()))
    }

    /// The usable devices, likely fastest first; with `choice`, those of that index or with it in their name.
    pub fn choose_adapters(&self, choice: Option<&str>) -> Result<Vec<Adapter>> {
        let all = self.adapters()?;
        let index = choice.and_then(|choice| choice.parse::<usize>().ok()).filter(|index| *index < all.len());
        let is_chosen = |adapter: &Adapter| match (index, choice) {
            (Some(index), _) => adapter.index == index,
            // A short number is an index; a long one may be a model's, such as 4090.
            (None, Some(number)) if number.parse::<u8>().is_ok() => false,
            (None, name) => adapter.name.to_lowercase().contains(&name.unwrap_or_default().to_lowercase()),
        };
        let mut usable: Vec<_> =
            all.iter().filter(|a| is_chosen(a) && a.missing.is_empty()).cloned().collect();
        usable.sort_by_key(Adapter::rank);
        if usable.is_empty() {
            let list = all.iter().map(|adapter| match adapter.missing.join(", ").as_str() {
                "" => format!("{}: {}", adapter.index, adapter.name),
                missing => format!("{}: {} (lacks {missing})", adapter.index, adapter.name),
            });
            let chosen = choice.map(|choice| format!(" matches {choice:?}")).unwrap_or_default();
            let list = list.collect::<Vec<_>>().join("; ");
            return Err(Error::NoDevice(format!("no usable Vulkan device{chosen}; the devices are {list}")));
        }
        Ok(usable)
    }
}
