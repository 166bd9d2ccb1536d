//! The `KHR_materials_*` extensions that add layers to a surface.

use super::Draft;
use crate::import::file::fields::{ANY, Fields, POSITIVE, UNIT};
use crate::scene::{Layers, Slot};

/// An index of refraction of 0 stands for infinity: a surface that reflects everything.
const INFINITE_IOR: f32 = 1e4;

/// The extension and the key under which each map is found.
pub(super) const MAPS: [(Slot, &str, &str); 14] = [
    (Slot::Clearcoat, "clearcoat", "clearcoatTexture"),
    (Slot::ClearcoatRoughness, "clearcoat", "clearcoatRoughnessTexture"),
    (Slot::ClearcoatNormal, "clearcoat", "clearcoatNormalTexture"),
    (Slot::SheenColor, "sheen", "sheenColorTexture"),
    (Slot::SheenRoughness, "sheen", "sheenRoughnessTexture"),
    (Slot::Specular, "specular", "specularTexture"),
    (Slot::SpecularColor, "specular", "specularColorTexture"),
    (Slot::Transmission, "transmission", "transmissionTexture"),
    (Slot::Thickness, "volume", "thicknessTexture"),
    (Slot::Iridescence, "iridescence", "iridescenceTexture"),
    (Slot::IridescenceThickness, "iridescence", "iridescenceThicknessTexture"),
    (Slot::Anisotropy, "anisotropy", "anisotropyTexture"),
    (Slot::DiffuseTransmission, "diffuse_transmission", "diffuseTransmissionTexture"),
    (Slot::DiffuseTransmissionColor, "diffuse_transmission", "diffuseTransmissionColorTexture"),
];

impl Draft {
    pub(super) fn layers(&mut self, material: &Fields) {
        let extension = |name: &str| material.extension(&format!("KHR_materials_{name}"));
        let [specular, coat, sheen, volume, film, anisotropy, diffuse] =
            ["specular", "clearcoat", "sheen", "volume", "iridescence", "anisotropy", "diffuse_transmission"]
                .map(extension);
        let plain = Layers::default();
        let ior = extension("ior").number("ior", plain.ior, 0.0..=INFINITE_IOR);
        let distance = volume.number("attenuationDistance", 0.0, POSITIVE);
        self.material.layers = Layers {
            ior: if ior == 0.0 { INFINITE_IOR } else { ior.max(1.0) },
            specular: specular.number("specularFactor", plain.specular, UNIT),
            specular_color: specular
                .numbers("specularColorFactor", plain.specular_color.into(), POSITIVE)
                .into(),
            clearcoat: coat.number("clearcoatFactor", plain.clearcoat, UNIT),
            clearcoat_roughness: coat.number("clearcoatRoughnessFactor", plain.clearcoat_roughness, UNIT),
            clearcoat_normal_scale: coat.child("clearcoatNormalTexture").number("scale", 1.0, ANY),
            sheen_color: sheen.numbers("sheenColorFactor", plain.sheen_color.into(), UNIT).into(),
            sheen_roughness: sheen.number("sheenRoughnessFactor", plain.sheen_roughness, UNIT),
            transmission: extension("transmission").number("transmissionFactor", plain.transmission, UNIT),
            thickness: volume.number("thicknessFactor", plain.thickness, POSITIVE),
            attenuation_color: volume
                .numbers("attenuationColor", plain.attenuation_color.into(), UNIT)
                .into(),
            attenuation_distance: if distance > 0.0 { distance } else { plain.attenuation_distance },
            dispersion: extension("dispersion").number("dispersion", plain.dispersion, POSITIVE),
            iridescence: film.number("iridescenceFactor", plain.iridescence, UNIT),
            iridescence_ior: film.number("iridescenceIor", plain.iridescence_ior, 1.0..=INFINITE_IOR),
            iridescence_thickness: [
                film.number("iridescenceThicknessMinimum", plain.iridescence_thickness[0], POSITIVE),
                film.number("iridescenceThicknessMaximum", plain.iridescence_thickness[1], POSITIVE),
            ],
            anisotropy: anisotropy.number("anisotropyStrength", plain.anisotropy, UNIT),
            anisotropy_rotation: anisotropy.number("anisotropyRotation", plain.anisotropy_rotation, ANY),
            diffuse_transmission: diffuse.number(
                "diffuseTransmissionFactor",
                plain.diffuse_transmission,
                UNIT,
            ),
            diffuse_transmission_color: diffuse
                .numbers("diffuseTransmissionColorFactor", [1.0; 3], UNIT)
                .into(),
        };
        for (_, name, key) in MAPS {
            self.map(&extension(name), key);
        }
    }
}
