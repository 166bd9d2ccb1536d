//! A material's layers as the shaders read them.

use glam::Vec2;
use lavis_shaders as shaders;

use super::flags::bits_of;
use crate::scene::{Alpha, Inking, Layers, Material, Shading, Slot};

/// The `FEATURE_*` bits of the layers that would change the picture.
pub(super) fn features(material: &Material) -> u32 {
    if material.shading == Shading::Unlit || material.mirror || material.ink.method == Inking::HullMesh {
        return 0;
    }
    let (layers, plain) = (&material.layers, Layers::default());
    let reflection = |layers: &Layers| (layers.ior, layers.specular, layers.specular_color);
    let has_specular_map =
        [Slot::Specular, Slot::SpecularColor].iter().any(|slot| material.maps.contains_key(slot));
    let is_transmissive = layers.transmission > 0.0;
    let is_rough = material.roughness > 0.0 || material.specular_glossiness.is_some();
    let has_volume = is_transmissive && layers.thickness > 0.0;
    bits_of([
        (shaders::FEATURE_COAT, layers.clearcoat > 0.0),
        (shaders::FEATURE_SHEEN, layers.sheen_color.max_element() > 0.0),
        (shaders::FEATURE_SPECULAR, reflection(layers) != reflection(&plain) || has_specular_map),
        (shaders::FEATURE_IRIDESCENCE, layers.iridescence > 0.0),
        (shaders::FEATURE_ANISOTROPY, layers.anisotropy > 0.0),
        (shaders::FEATURE_GLASS, is_transmissive),
        (shaders::FEATURE_BLENDED_GLASS, is_transmissive && material.alpha == Alpha::Blend),
        (shaders::FEATURE_ROUGH_TRANSMISSION, is_transmissive && is_rough),
        (shaders::FEATURE_DIFFUSE_TRANSMISSION, layers.diffuse_transmission > 0.0),
        (shaders::FEATURE_VOLUME, has_volume),
        (shaders::FEATURE_DISPERSION, has_volume && layers.dispersion > 0.0),
    ])
}

/// The `MAP_*` index of a layer's map.
pub(super) fn map_index(slot: Slot) -> Option<u32> {
    Some(match slot {
        Slot::Clearcoat => shaders::MAP_COAT,
        Slot::ClearcoatRoughness => shaders::MAP_COAT_ROUGHNESS,
        Slot::ClearcoatNormal => shaders::MAP_COAT_NORMAL,
        Slot::SheenColor => shaders::MAP_SHEEN_COLOR,
        Slot::SheenRoughness => shaders::MAP_SHEEN_ROUGHNESS,
        Slot::Specular => shaders::MAP_SPECULAR,
        Slot::SpecularColor => shaders::MAP_SPECULAR_COLOR,
        Slot::Transmission => shaders::MAP_TRANSMISSION,
        Slot::Thickness => shaders::MAP_THICKNESS,
        Slot::Iridescence => shaders::MAP_IRIDESCENCE,
        Slot::IridescenceThickness => shaders::MAP_IRIDESCENCE_THICKNESS,
        Slot::Anisotropy => shaders::MAP_ANISOTROPY,
        Slot::DiffuseTransmission => shaders::MAP_DIFFUSE_TRANSMISSION,
        Slot::DiffuseTransmissionColor => shaders::MAP_DIFFUSE_TRANSMISSION_COLOR,
        _ => return None,
    })
}

pub(super) fn table_row(layers: &Layers) -> shaders::Layers {
    let unit = |value: f32| value.clamp(0.0, 1.0);
    let distance = layers.attenuation_distance.max(1e-20);
    shaders::Layers {
        specular_color: layers.specular_color.map(|value| value.max(0.0)),
        specular: unit(layers.specular),
        sheen_color: layers.sheen_color.map(unit),
        sheen_roughness: unit(layers.sheen_roughness),
        absorption: layers.attenuation_color.map(|fraction| -fraction.clamp(1e-20, 1.0).ln() / distance),
        thickness: layers.thickness,
        film_thickness: layers.iridescence_thickness.into(),
        grain_turn: Vec2::from_angle(layers.anisotropy_rotation),
        grain: unit(layers.anisotropy),
        film: unit(layers.iridescence),
        film_ior: layers.iridescence_ior.max(1.0),
        ior: layers.ior.max(1.0),
        coat: unit(layers.clearcoat),
        coat_roughness: unit(layers.clearcoat_roughness),
        coat_normal_scale: layers.clearcoat_normal_scale,
        transmission: unit(layers.transmission),
        dispersion: layers.dispersion,
        diffuse_transmission: unit(layers.diffuse_transmission),
        diffuse_transmission_color: layers.diffuse_transmission_color.map(unit),
        ..Default::default()
    }
}
