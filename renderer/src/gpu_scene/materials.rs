//! Materials as rows of a table, each with a descriptor set of its maps.

use std::sync::{Arc, Mutex};

use ash::vk;
use glam::Vec3;
use lavis_shaders::{self as shaders, MAP_SAMPLER_COUNT, SHARED_SAMPLER_OFFSET};

use super::{
    material_characters,
    material_rows::{DrawProperties, maps_of, properties, table_row},
    procedural::{Program, Programs},
    samplers::{Anisotropy, Samplers, SetsByAnisotropy},
    storage::{Array, Transfer, row},
    textures::{self, Textures},
};
use crate::{
    Result,
    gpu::{Access, Descriptor, DescriptorAllocator, DescriptorSet, Device, Image, MaterialLayouts, lock},
    scene::{Material, Sampling, Scene, Slot, alpha_mips::AlphaUse},
};

/// The maps of glTF's materials that are read as sRGB.
const COLOR_MAPS: [u32; 5] = [
    shaders::MAP_BASE_COLOR,
    shaders::MAP_EMISSIVE,
    shaders::MAP_SHEEN_COLOR,
    shaders::MAP_SPECULAR_COLOR,
    shaders::MAP_DIFFUSE_TRANSMISSION_COLOR,
];

/// A material's descriptor set, with the resources that it points to, which it keeps alive.
pub(crate) struct MaterialSet {
    sets: SetsByAnisotropy,
    name: String,
    /// What fills the places of the maps that it lacks.
    white: Option<Arc<Image>>,
    images: Vec<Option<MapBinding>>,
    program: Arc<Program>,
}

#[derive(Clone)]
struct MapBinding {
    image: Arc<Image>,
    /// Whether it is read as sRGB.
    is_color: bool,
    sampling: Sampling,
    bindless_index: u32,
}

pub(crate) struct Materials {
    pub table: Array<shaders::Material>,
    rows: Vec<Option<(DrawProperties, Arc<MaterialSet>)>>,
    /// Shared by all materials that have no map.
    no_maps: Option<Arc<MaterialSet>>,
    /// Whether a material has been given other maps since this was last cleared.
    pub(super) has_new_maps: bool,
    /// How many updates have changed any material, and how many a material's [`DrawProperties`].
    pub(super) edit_count: u64,
    pub(super) regroup_count: u64,
    /// Whether any material has ever been one that may shade as metal.
    pub may_be_metal: bool,
    /// Whether it has warned of a map that the device has no room for.
    has_dropped_map: bool,
    layouts: Arc<MaterialLayouts>,
    allocator: Mutex<DescriptorAllocator>,
    programs: Programs,
    pub(super) samplers: Samplers,
}

impl Materials {
    pub(super) fn new(device: &Arc<Device>, layouts: &Arc<MaterialLayouts>) -> Result<Self> {
        Ok(Self {
            table: Array::storage(device, "materials")?,
            rows: Vec::new(),
            no_maps: None,
            has_new_maps: false,
            edit_count: 0,
            regroup_count: 0,
            may_be_metal: false,
            has_dropped_map: false,
            layouts: layouts.clone(),
            allocator: DescriptorAllocator::new(device).into(),
            programs: Programs::default(),
            samplers: Samplers::new(device),
        })
    }

    pub fn get(&self, slot: u32) -> Option<&(DrawProperties, Arc<MaterialSet>)> {
        self.rows.get(slot as usize)?.as_ref()
    }

    /// The properties of every material.
    pub(super) fn properties(&self) -> impl Iterator<Item = DrawProperties> {
        self.rows.iter().flatten().map(|(properties, _)| *properties)
    }

    /// The image of every map, with its texture's slot. One that several maps use comes several times.
    pub(super) fn images(&self) -> impl Iterator<Item = (u32, &Arc<Image>)> {
        let maps = self.rows.iter().flatten().flat_map(|(_, maps)| maps.images.iter().flatten());
        maps.map(|map| (map.bindless_index >> (shaders::SAMPLING_BITS + 1), &map.image))
    }

    /// Returns whether draws must be sorted again.
    pub(super) fn update(
        &mut self,
        transfer: &mut Transfer,
        scene: &mut Scene,
        textures: &Textures,
        seconds: f64,
    ) -> Result<bool> {
        let (changed, mut properties_differ) = (scene.materials.changed(), false);
        let material = |slot| scene.materials.at(slot).map(|(_, material)| material);
        for &slot in changed {
            let new = material(slot)
                .map(|material| self.describe(transfer.device, slot, material, textures))
                .transpose()?;
            self.may_be_metal |= material(slot).is_some_and(|it| {
                it.metallic > 0.5
                    || it.specular_glossiness.is_some()
                    || it.procedural.is_some()
                    || it.custom.is_some()
            });
            properties_differ |= self.get(slot).map(|old| old.0) != new.as_ref().map(|new| new.0);
            transfer.retired.push(std::mem::replace(row(&mut self.rows, slot), new));
        }
        let scale = |material: &Material, slot| {
            material.maps.get(&slot).map_or(1.0, |map| scene.textures[map.texture].scale)
        };
        self.table.scatter(transfer, changed, |slot| {
            let described = material(slot).zip(self.rows[slot as usize].as_ref());
            described.map_or_else(Default::default, |(material, (own, _))| shaders::Material {
                features: own.features,
                maps: own.maps,
                lift: own.depth_bias(),
                base_color: material.base_color * Vec3::splat(scale(material, Slot::BaseColor)).extend(1.0),
                emissive: material.emissive * scale(material, Slot::Emissive),
                ..table_row(material, seconds)
            })
        })?;
        self.edit_count += u64::from(!changed.is_empty());
        self.regroup_count += u64::from(properties_differ);
        scene.materials.settle(changed.len());
        Ok(properties_differ)
    }

    fn describe(
        &mut self,
        device: &Arc<Device>,
        slot: u32,
        material: &Material,
        textures: &Textures,
    ) -> Result<(DrawProperties, Arc<MaterialSet>)> {
        let (mut images, mut maps) = (vec![None; MaterialLayouts::map_count(device) as usize], 0);
        for (index, slot, map) in maps_of(material) {
            let element = material_characters::map_element(index);
            if element >= images.len() {
                if !std::mem::replace(&mut self.has_dropped_map, true) {
                    let limit = device.max_sampled_images();
                    log::warn!(
                        "{slot:?} maps are left out: this device's maxPerStageDescriptorSampledImages is {limit}"
                    );
                }
                continue;
            }
            let Some(image) = textures.get(map.texture) else { continue };
            images[element] = Some(MapBinding {
                image: image.clone(),
                is_color: slot.is_color(),
                sampling: map.sampling,
                bindless_index: textures::bindless_index(slot, map),
            });
            maps |= 1 << index;
        }
        let identity =
            |map: &Option<MapBinding>| map.as_ref().map(|map| (map.image.id(), map.bindless_index));
        let program = self.programs.get(device, material.procedural.as_ref())?;
        let known = self.no_maps.iter().chain(self.get(slot).map(|(_, maps)| maps));
        let set = match known
            .filter(|known| Arc::ptr_eq(&known.program, &program))
            .find(|known| known.images.iter().map(identity).eq(images.iter().map(identity)))
        {
            Some(known) => known.clone(),
            None => {
                self.has_new_maps = true;
                let (name, white) = (material.name.clone(), textures.white.clone());
                Arc::new(MaterialSet { sets: SetsByAnisotropy::default(), name, white, images, program })
            }
        };
        if maps == 0 && material.procedural.is_none() {
            self.no_maps = Some(set.clone());
        }
        let has_coverage_mips = material.maps.get(&Slot::BaseColor).is_some_and(|map| {
            let alpha_use = AlphaUse::of(material);
            map.sampling.mipmap.is_some()
                && matches!(alpha_use, Some(AlphaUse::Mask(_)))
                && textures.alpha_use(map.texture) == alpha_use
        });
        Ok((properties(material, maps, has_coverage_mips), set))
    }

    pub fn set(&self, slot: u32, anisotropy: Anisotropy) -> Result<Option<&DescriptorSet>> {
        self.get(slot)
            .map(|(_, maps)| maps.sets.get(anisotropy, || self.make_set(maps, anisotropy)))
            .transpose()
    }

    fn make_set(
        &self,
        MaterialSet { name, white, images, program, .. }: &MaterialSet,
        anisotropy: Anisotropy,
    ) -> Result<DescriptorSet> {
        let mut descriptors = vec![program.descriptor()];
        for (element, map) in (0..).zip(images) {
            let view = match (map, white) {
                (Some(map), _) => textures::view(&map.image, map.is_color)?,
                (None, Some(white)) => textures::view(white, COLOR_MAPS.contains(&element))?,
                (None, None) => continue,
            };
            descriptors.push(Descriptor {
                element,
                ..Descriptor::image(0, vk::DescriptorType::SAMPLED_IMAGE, view, Access::SAMPLED.layout)
            });
        }
        for element in 0..MAP_SAMPLER_COUNT {
            let shared_with = Some(element + SHARED_SAMPLER_OFFSET).filter(|map| *map >= MAP_SAMPLER_COUNT);
            let user =
                [element].into_iter().chain(shared_with).find_map(|map| images.get(map as usize)?.as_ref());
            let sampler = self.samplers.get(user.map(|map| map.sampling).unwrap_or_default(), anisotropy)?;
            descriptors.push(Descriptor { element, ..Descriptor::sampler(1, sampler) });
        }
        self.layouts.own_set(&mut lock(&self.allocator), name, &descriptors)
    }
}
