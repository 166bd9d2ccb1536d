//! Materials as rows of a table, each with a descriptor set of its maps.

use std::sync::{Arc, Mutex};

use ash::vk;
use glam::{Affine2, Vec3, Vec4};
use lavis_shaders::{self as shaders, MAP_SAMPLER_COUNT, SHARED_SAMPLER_OFFSET};

use super::{
    material_characters, material_layers,
    procedural::{Program, Programs},
    samplers::{Anisotropy, Samplers, SetsByAnisotropy},
    storage::{Array, Transfer, row},
    textures::{self, Textures},
};
use crate::{
    Result,
    gpu::{Access, Descriptor, DescriptorAllocator, DescriptorSet, Device, Image, MaterialLayouts, lock},
    scene::{Alpha, Inking, Map, Material, Sampling, Scene, Shading, Slot, alpha_mips::AlphaUse},
};

/// Which passes draw a material. Draws are sorted in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Opaque,
    Cutout,
    /// Alpha-blended, and perhaps solid in part. That part is drawn as a cutout, and the rest as see-through.
    PartlySolid,
    /// A modelled inverted hull: culled with opaque geometry, but drawn only by the outline pass.
    Hull,
    /// Alpha-blended and transmissive surfaces.
    Blended,
    /// Drawn one plane at a time, since each has its own reflection and refraction.
    Water,
}

impl Layer {
    pub fn is_see_through(self) -> bool {
        matches!(self, Self::PartlySolid | Self::Blended)
    }

    pub fn is_alpha_tested(self) -> bool {
        matches!(self, Self::Cutout | Self::PartlySolid)
    }
}

/// From this alpha up, a blended surface is opaque. It lies between the two highest bytes.
const SOLID_ALPHA: f32 = 0.998;

/// The pipeline state and shader variant that a material gives its draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DrawProperties {
    pub layer: Layer,
    pub shading: Shading,
    pub double_sided: bool,
    /// Whether it is unlit or emissive.
    pub is_luminous: bool,
    /// Bits of `FEATURE_*`.
    pub features: u32,
    /// A bit for each `MAP_*` that it has.
    pub maps: u32,
}

impl DrawProperties {
    /// How far its surfaces are brought toward the eye, in pixels. Of two in one plane, the likelier decal wins.
    fn lift(self) -> f32 {
        match self.layer {
            Layer::Blended if self.features & shaders::FEATURE_GLASS != 0 => 0.1,
            Layer::Cutout => 0.2,
            Layer::PartlySolid => 0.3,
            Layer::Blended => 0.4,
            _ => 0.0,
        }
    }
}

/// A material's descriptor set, with the resources that it points to, which it keeps alive.
pub(crate) struct MaterialSet {
    sets: SetsByAnisotropy,
    name: String,
    /// What fills the places of the maps that it lacks.
    white: Option<Arc<Image>>,
    images: Vec<Option<MapBinding>>,
    program: Arc<Program>,
}

/// A map's image, whether it is read as sRGB, its sampler state and its bindless index.
type MapBinding = (Arc<Image>, bool, Sampling, u32);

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
    /// Whether any material has ever been one that can come out as metal.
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
        maps.map(|(image, .., index)| (index >> (shaders::SAMPLING_BITS + 1), image))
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
                lift: own.lift(),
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
            images[element] =
                Some((image.clone(), slot.is_color(), map.sampling, textures::bindless_index(slot, map)));
            maps |= 1 << index;
        }
        let identity =
            |image: &Option<MapBinding>| image.as_ref().map(|(image, .., index)| (image.id(), *index));
        let program = self.programs.get(device, material.procedural.as_ref())?;
        let known = self.no_maps.iter().chain(self.get(slot).map(|(_, maps)| maps));
        let set = match known
            .into_iter()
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
            map.sampling.mipmap.is_some() && matches!(AlphaUse::of(material), Some(mask @ AlphaUse::Mask(_)) if textures.alpha_use(map.texture) == Some(mask))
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
        let white = white.clone().map(|white| (white, false, Sampling::default(), 0));
        let mut descriptors = vec![program.descriptor()];
        for (element, (image, is_color, ..)) in
            (0..).zip(images.iter().filter_map(|image| image.as_ref().or(white.as_ref())))
        {
            let view = textures::view(image, *is_color)?;
            descriptors.push(Descriptor {
                element,
                ..Descriptor::image(0, vk::DescriptorType::SAMPLED_IMAGE, view, Access::SAMPLED.layout)
            });
        }
        for element in 0..MAP_SAMPLER_COUNT {
            let shared_with = Some(element + SHARED_SAMPLER_OFFSET).filter(|map| *map >= MAP_SAMPLER_COUNT);
            let user =
                [element].into_iter().chain(shared_with).find_map(|map| images.get(map as usize)?.as_ref());
            let sampler = self.samplers.get(user.map(|image| image.2).unwrap_or_default(), anisotropy)?;
            descriptors.push(Descriptor { element, ..Descriptor::sampler(1, sampler) });
        }
        self.layouts.own_set(&mut lock(&self.allocator), name, &descriptors)
    }
}

/// The maps that the shaders read, each with its `MAP_*` index.
pub(super) fn maps_of(material: &Material) -> impl Iterator<Item = (usize, Slot, &Map)> {
    material.maps.iter().filter_map(|(slot, map)| {
        let index = match (slot, material.specular_glossiness) {
            (Slot::BaseColor, _) => shaders::MAP_BASE_COLOR,
            (Slot::MetallicRoughness, None) | (Slot::SpecularGlossiness, Some(_)) => {
                shaders::MAP_METALLIC_ROUGHNESS
            }
            (Slot::Normal, _) => shaders::MAP_NORMAL,
            (Slot::Occlusion, _) => shaders::MAP_OCCLUSION,
            (Slot::Emissive, _) => shaders::MAP_EMISSIVE,
            _ => material_layers::map_index(*slot)
                .or_else(|| material_characters::map_index(material, *slot))?,
        };
        Some((index as usize, *slot, map))
    })
}

fn properties(material: &Material, maps: u32, has_coverage_mips: bool) -> DrawProperties {
    // A mirror ignores its layers, which are drawn after the reflection and would cover it.
    let of_layers = if material.mirror { 0 } else { material_layers::features(material) };
    let layer = match material.alpha {
        _ if material.water.is_some() => Layer::Water,
        _ if material.ink.method == Inking::HullMesh => Layer::Hull,
        _ if of_layers & shaders::FEATURE_GLASS != 0 => Layer::Blended,
        Alpha::Opaque => Layer::Opaque,
        Alpha::Mask(_) => Layer::Cutout,
        // A solid part would hide a later queue behind it.
        Alpha::Blend if material_characters::is_queued(material) && !material.writes_depth => Layer::Blended,
        Alpha::Blend if material.base_color.w >= SOLID_ALPHA => Layer::PartlySolid,
        Alpha::Blend => Layer::Blended,
    };
    let is_remapped = |(_, _, map): (_, _, &Map)| map.second_uv || map.transform != Affine2::IDENTITY;
    let emissive_map_is_pending =
        material.maps.contains_key(&Slot::Emissive) && maps & 1 << shaders::MAP_EMISSIVE == 0;
    let emits = material.emissive.max_element() > 0.0
        && material.shading != Shading::Unlit
        && !emissive_map_is_pending;
    let features = [
        (
            shaders::FEATURE_CUTOUT,
            (matches!(material.alpha, Alpha::Mask(_)) && layer != Layer::Hull) || layer == Layer::PartlySolid,
        ),
        (shaders::FEATURE_COVERAGE_MIPS, has_coverage_mips),
        (shaders::FEATURE_EMISSIVE, emits),
        (shaders::FEATURE_MAPPING, maps_of(material).any(is_remapped)),
        (shaders::FEATURE_SPECULAR_GLOSSINESS, material.specular_glossiness.is_some()),
        (shaders::FEATURE_MIRROR, material.mirror),
        (shaders::FEATURE_PROCEDURAL, material.procedural.is_some()),
        (shaders::FEATURE_CUSTOM, material.custom.is_some()),
    ];
    let features = features.into_iter().filter(|(_, has)| *has).map(|(bit, _)| bit).sum::<u32>()
        | of_layers
        | material_characters::features(material);
    DrawProperties {
        layer,
        shading: material.shading,
        double_sided: material.double_sided,
        is_luminous: emits || material.shading == Shading::Unlit,
        features,
        maps,
    }
}

fn table_row(material: &Material, seconds: f64) -> shaders::Material {
    let mut row = shaders::Material {
        base_color: material.base_color,
        specular_glossiness: material.specular_glossiness.unwrap_or_default(),
        emissive: material.emissive,
        glow: material.glow,
        shading: material.shading.for_shaders(),
        metallic: material.metallic.clamp(0.0, 1.0),
        roughness: material.roughness.clamp(0.0, 1.0),
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        alpha_cutoff: match material.alpha {
            Alpha::Mask(cutoff) => cutoff,
            Alpha::Blend => SOLID_ALPHA,
            Alpha::Opaque => 0.0,
        },
        custom: material.custom.map(|custom| custom.for_shaders(seconds)).unwrap_or_default(),
        hull_depth_offset: material_characters::hull_depth_offset(material),
        uv_motion: material_characters::uv_motion(material, seconds),
        character: material_characters::table_row(material),
        layers: material_layers::table_row(&material.layers),
        ..Default::default()
    };
    for (index, slot, map) in maps_of(material) {
        let (linear, offset) = (Vec4::from(map.transform.matrix2.to_cols_array()), map.transform.translation);
        row.mappings[index] = shaders::Mapping {
            linear,
            offset,
            second_uv: map.second_uv.into(),
            place: textures::bindless_index(slot, map),
        };
    }
    row
}
