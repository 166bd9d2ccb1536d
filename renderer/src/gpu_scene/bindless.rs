//! Bindless textures: one descriptor set with the maps of every material, so that a draw can span materials.

use std::sync::Arc;

use ash::vk;
use lavis_shaders::{PLAIN_MAPS, SAMPLING_BITS};

use super::{
    materials::{Materials, maps_of},
    storage::Transfer,
    textures::{self, Textures},
};
use crate::{
    Result,
    gpu::{Access, Descriptor, DescriptorSet, MaterialLayouts},
    scene::Scene,
};

/// The material of a bindless draw, whose shader looks up each instance's material.
pub(crate) const ALL_MATERIALS: u32 = u32::MAX;
/// With fewer runs of draws, binding each one's material is cheaper than looking it up for each pixel.
pub(super) const MIN_RUNS: usize = 256;

pub(crate) struct Bindless {
    layouts: Arc<MaterialLayouts>,
    /// `None` while it is not wanted, and `Some(None)` if the device cannot hold it.
    set: Option<Option<DescriptorSet>>,
}

impl Bindless {
    pub(super) fn new(layouts: &Arc<MaterialLayouts>) -> Self {
        Self { layouts: layouts.clone(), set: None }
    }

    pub fn set(&self) -> Option<&DescriptorSet> {
        self.set.as_ref()?.as_ref()
    }

    /// Frames in flight may be using the set, so any change makes a new one.
    pub(super) fn update(
        &mut self,
        transfer: &mut Transfer,
        is_wanted: bool,
        scene: &Scene,
        (materials, textures): (&mut Materials, &Textures),
    ) -> Result<()> {
        if (std::mem::take(&mut materials.has_new_maps) || !is_wanted) && self.set.is_some() {
            transfer.retired.push(self.set.take());
        }
        if !is_wanted || self.set.is_some() {
            return Ok(());
        }
        let mut descriptors = Vec::new();
        for (index, slot, map) in scene.materials.iter().flat_map(|(_, material)| maps_of(material)) {
            if let Some(image) = textures.get(map.texture).filter(|_| PLAIN_MAPS & 1 << index != 0) {
                let (view, layout) = (textures::view(image, slot.is_color())?, Access::SAMPLED.layout);
                let descriptor = Descriptor::image(1, vk::DescriptorType::SAMPLED_IMAGE, view, layout);
                descriptors.push(Descriptor {
                    element: textures::bindless_index(slot, map) >> SAMPLING_BITS,
                    ..descriptor
                });
            }
        }
        descriptors.sort_unstable_by_key(|descriptor| descriptor.element);
        descriptors.dedup_by_key(|descriptor| descriptor.element);
        let images = descriptors.last().map_or(1, |last| last.element + 1);
        let samplers = materials.samplers.indexed();
        descriptors.extend(
            samplers.map(|(element, sampler)| Descriptor { element, ..Descriptor::sampler(0, sampler) }),
        );
        self.set = Some(self.layouts.bindless_set(images, &descriptors)?);
        Ok(())
    }
}
