//! A material as draws and shaders read it: its pipeline state, its shader variant and its row of the table.

use glam::{Affine2, Vec4};
use lavis_shaders as shaders;

use super::{flags::bits_of, material_characters, material_layers, textures};
use crate::scene::{Alpha, Inking, Map, Material, Shading, Slot};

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

    /// Whether its material decides how much light passes through.
    pub(super) fn has_alpha(self) -> bool {
        self.is_alpha_tested() || self.is_see_through()
    }
}

/// From this alpha up, a blended surface is opaque. It lies between 254/255 and 1.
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
    /// A bias toward the eye, in pixels, against z-fighting. It is larger for the layers that decals mostly use.
    pub(super) fn depth_bias(self) -> f32 {
        match self.layer {
            Layer::Blended if self.features & shaders::FEATURE_GLASS != 0 => 0.1,
            Layer::Cutout => 0.2,
            Layer::PartlySolid => 0.3,
            Layer::Blended => 0.4,
            _ => 0.0,
        }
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

/// `maps` has a bit for each `MAP_*` whose texture is uploaded.
pub(super) fn properties(material: &Material, maps: u32, has_coverage_mips: bool) -> DrawProperties {
    // A mirror ignores its layers, which are drawn after the reflection and would cover it.
    let layer_features = if material.mirror { 0 } else { material_layers::features(material) };
    let layer = match material.alpha {
        _ if material.water.is_some() => Layer::Water,
        _ if material.ink.method == Inking::HullMesh => Layer::Hull,
        _ if layer_features & shaders::FEATURE_GLASS != 0 => Layer::Blended,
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
    let features = bits_of(features) | layer_features | material_characters::features(material);
    DrawProperties {
        layer,
        shading: material.shading,
        double_sided: material.double_sided,
        is_luminous: emits || material.shading == Shading::Unlit,
        features,
        maps,
    }
}

pub(super) fn table_row(material: &Material, seconds: f64) -> shaders::Material {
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
