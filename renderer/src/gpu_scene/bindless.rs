//! Bindless textures: one descriptor set with the maps of every material, so that a draw can span materials.

use std::sync::Arc;

use ash::vk;
use lavis_shaders::{MAP_INK_COLOR, MAP_INK_WIDTH, PLAIN_MAPS, SAMPLING_BITS};
use rustc_hash::FxHashSet;

use super::{
    draw_layout::Run,
    material_rows::maps_of,
    materials::Materials,
    samplers::{self, Anisotropy, Samplers, SetsByAnisotropy},
    storage::Transfer,
    textures::{self, Textures},
};
use crate::{
    Result,
    gpu::{Access, Descriptor, DescriptorSet, MaterialLayouts},
    scene::{Sampling, Scene},
};

/// The material of a bindless draw, whose shader looks up each instance's material.
pub(crate) const ALL_MATERIALS: u32 = u32::MAX;
/// With fewer runs of draws, binding each one's material is cheaper than looking it up for each pixel.
const MIN_RUNS: usize = 256;
/// A run without maps binds no images, and costs the CPU about this many times less.
const UNMAPPED_DISCOUNT: usize = 4;

pub(super) fn is_worthwhile(runs: &[Run]) -> bool {
    let mapped = runs.iter().filter(|run| run.state.maps != 0).count();
    mapped + (runs.len() - mapped) / UNMAPPED_DISCOUNT >= MIN_RUNS
}

pub(crate) struct Bindless {
    layouts: Arc<MaterialLayouts>,
    /// `None` while it is not wanted, and `Some(None)` if the device cannot hold it.
    table: Option<Option<Table>>,
}

struct Table {
    images: Vec<Descriptor>,
    image_count: u32,
    samplings: FxHashSet<Sampling>,
    sets: SetsByAnisotropy,
}

impl Bindless {
    pub(super) fn new(layouts: &Arc<MaterialLayouts>) -> Self {
        Self { layouts: layouts.clone(), table: None }
    }

    pub fn is_on(&self) -> bool {
        matches!(self.table, Some(Some(_)))
    }

    pub(super) fn set(&self, samplers: &Samplers, anisotropy: Anisotropy) -> Result<Option<&DescriptorSet>> {
        let Some(Some(table)) = &self.table else { return Ok(None) };
        let make = || {
            let mut descriptors = table.images.clone();
            for &sampling in &table.samplings {
                let sampler = Descriptor::sampler(0, samplers.get(sampling, anisotropy)?);
                descriptors.push(Descriptor { element: samplers::index(sampling), ..sampler });
            }
            self.layouts.bindless_set(table.image_count, &descriptors)
        };
        table.sets.get(anisotropy, make).map(Some)
    }

    /// Frames in flight may be using the set, so any change makes a new one.
    pub(super) fn update(
        &mut self,
        transfer: &mut Transfer,
        is_wanted: bool,
        scene: &Scene,
        (materials, textures): (&mut Materials, &Textures),
    ) -> Result<()> {
        if (std::mem::take(&mut materials.has_new_maps) || !is_wanted) && self.table.is_some() {
            transfer.retired.push(self.table.take());
        }
        if !is_wanted || self.table.is_some() {
            return Ok(());
        }
        // The G-buffer that is drawn for outlines also reads their color and width maps.
        const GBUFFER_MAPS: u32 = PLAIN_MAPS | 1 << MAP_INK_COLOR | 1 << MAP_INK_WIDTH;
        let (mut descriptors, mut samplings) = (Vec::new(), FxHashSet::default());
        for (index, slot, map) in scene.materials.iter().flat_map(|(_, material)| maps_of(material)) {
            if let Some(image) = textures.get(map.texture).filter(|_| GBUFFER_MAPS & 1 << index != 0) {
                let (view, layout) = (textures::view(image, slot.is_color())?, Access::SAMPLED.layout);
                samplings.insert(map.sampling);
                let descriptor = Descriptor::image(1, vk::DescriptorType::SAMPLED_IMAGE, view, layout);
                descriptors.push(Descriptor {
                    element: textures::bindless_index(slot, map) >> SAMPLING_BITS,
                    ..descriptor
                });
            }
        }
        descriptors.sort_unstable_by_key(|descriptor| descriptor.element);
        descriptors.dedup_by_key(|descriptor| descriptor.element);
        let image_count = descriptors.last().map_or(1, |last| last.element + 1);
        let table = Table { images: descriptors, image_count, samplings, sets: SetsByAnisotropy::default() };
        self.table = Some(self.layouts.holds(image_count).then_some(table));
        Ok(())
    }
}
