//! Descriptor set 3, as `maps.glsl` declares it: one material's maps, or every material's.

use std::sync::Arc;

use ash::vk::{self, DescriptorBindingFlags as Flags, DescriptorType as Kind};
use lavis_shaders::{MAP_COUNT, MAP_SAMPLER_COUNT, MAP_THICKNESS, SAMPLING_COUNT};

use super::{Descriptor, DescriptorAllocator, DescriptorSet, Device, Owned, descriptors::new_pool};
use crate::{Error, Result};

const MAX_BINDLESS_IMAGES: u32 = 1 << 16;
/// Of each of the device's limits, this much is left for the other sets.
const SPARE: u32 = 32;
/// The maps that every device reads.
const MIN_MAPS: u32 = MAP_THICKNESS + 1;
/// The most distinct images that a pass reads beside a material's, without rays: glass, with every effect on.
const PASS_IMAGES: u32 = 12;

/// The descriptors given to its methods must point to live objects, which must be kept with the set.
pub(crate) struct MaterialLayouts {
    own: Owned<vk::DescriptorSetLayout>,
    /// With the most images that it takes.
    bindless: Option<(Owned<vk::DescriptorSetLayout>, u32)>,
}

impl MaterialLayouts {
    /// How many of the `MAP_*` a material's set holds: all, unless the passes' own images then have no room.
    pub fn map_count(device: &Device) -> u32 {
        device.max_sampled_images().saturating_sub(PASS_IMAGES).clamp(MIN_MAPS, MAP_COUNT)
    }

    /// The descriptors of one material's set.
    pub fn own_counts(device: &Device) -> [(Kind, u32); 3] {
        [
            (Kind::SAMPLED_IMAGE, Self::map_count(device)),
            (Kind::SAMPLER, MAP_SAMPLER_COUNT),
            (Kind::UNIFORM_BUFFER, 1),
        ]
    }

    /// The stages that can read it. A hull's vertices read its width.
    pub const READERS: vk::ShaderStageFlags = {
        use vk::ShaderStageFlags as Stage;
        Stage::from_raw(Stage::VERTEX.as_raw() | Stage::FRAGMENT.as_raw() | Stage::COMPUTE.as_raw())
    };

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        // SAFETY: the bindings are distinct, and of types that every device has.
        let own = unsafe { device.descriptor_set_layout("material", &bindings(Self::own_counts(device))) }?;
        let images = bindless_images(device.limits());
        Ok(Self {
            own,
            bindless: if device.capabilities().bindless.is_available() {
                bindless_layout(device, images)?
            } else {
                None
            },
        })
    }

    /// One material's, and the bindless one.
    pub fn raw(&self) -> [Option<vk::DescriptorSetLayout>; 2] {
        [Some(*self.own), self.bindless.as_ref().map(|(layout, _)| **layout)]
    }

    pub fn own_set(
        &self,
        allocator: &mut DescriptorAllocator,
        name: &str,
        descriptors: &[Descriptor],
    ) -> Result<DescriptorSet> {
        // SAFETY: the one caller fills the layout from resources that it keeps with the set.
        unsafe { allocator.create(name, *self.own, descriptors) }
    }

    /// Whether the device can hold that many images in one set.
    pub fn holds(&self, images: u32) -> bool {
        self.bindless.as_ref().is_some_and(|(_, max)| images <= *max)
    }

    pub fn bindless_set(&self, images: u32, descriptors: &[Descriptor]) -> Result<DescriptorSet> {
        let Some((layout, _)) = self.bindless.as_ref().filter(|_| self.holds(images)) else {
            return Err(Error::Unsupported(format!("one descriptor set cannot hold {images} images")));
        };
        let pool = new_pool(layout.device(), 1, bindless_counts(images))?;
        let mut set = DescriptorSet::allocate(&pool, **layout, Some(images))?;
        // SAFETY: the set is new, and the one caller keeps to `images`.
        unsafe { set.write("all materials", descriptors) };
        Ok(set)
    }
}

fn bindless_counts(images: u32) -> [(Kind, u32); 2] {
    [(Kind::SAMPLER, SAMPLING_COUNT), (Kind::SAMPLED_IMAGE, images)]
}

/// How many images the limits leave room for in the bindless set: none, if there is no room for its samplers.
pub(super) fn bindless_images(limits: &vk::PhysicalDeviceLimits) -> u32 {
    let samplers = limits.max_per_stage_descriptor_samplers.min(limits.max_descriptor_set_samplers);
    let images = limits.max_per_stage_descriptor_sampled_images.min(limits.max_descriptor_set_sampled_images);
    let room = images.min(limits.max_per_stage_resources).saturating_sub(SPARE).min(MAX_BINDLESS_IMAGES);
    if samplers >= SAMPLING_COUNT + SPARE / 2 { room } else { 0 }
}

/// For that many images, or as many as the driver can put in one set.
fn bindless_layout(
    device: &Arc<Device>,
    images: u32,
) -> Result<Option<(Owned<vk::DescriptorSetLayout>, u32)>> {
    if images == 0 {
        return Ok(None);
    }
    let flags = [Flags::PARTIALLY_BOUND, Flags::PARTIALLY_BOUND | Flags::VARIABLE_DESCRIPTOR_COUNT];
    let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
    let (bindings, mut support) =
        (bindings(bindless_counts(images)), vk::DescriptorSetLayoutSupport::default());
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings).push_next(&mut flags);
    // SAFETY: the features are on, the layout is made only if it is supported, and the handle is new.
    unsafe {
        device.raw().get_descriptor_set_layout_support(&info, &mut support);
        if support.supported == vk::FALSE {
            return bindless_layout(device, images / 2);
        }
        let layout = device.raw().create_descriptor_set_layout(&info, None)?;
        Ok(Some((Owned::new(device, "all materials", layout), images)))
    }
}

fn bindings<const N: usize>(counts: [(Kind, u32); N]) -> [vk::DescriptorSetLayoutBinding<'static>; N] {
    std::array::from_fn(|binding| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(binding as u32)
            .descriptor_type(counts[binding].0)
            .descriptor_count(counts[binding].1)
            .stage_flags(MaterialLayouts::READERS)
    })
}
