//! `VRMC_materials_mtoon`, the material of VRM 1.0 characters, mapped onto cel shading and a hull.

use glam::Vec3;

use super::Draft;
use crate::import::file::fields::{ANY, Fields, POSITIVE, UNIT};
use crate::scene::{Cel, Ink, Inking, Shading, Slot};

impl Draft {
    pub(super) fn mtoon(&mut self, mtoon: &Fields) {
        self.maps.retain(|map| matches!(map.slot, Slot::BaseColor | Slot::Normal | Slot::Emissive));
        let material = &mut self.material;
        (material.shading, material.metallic, material.roughness) = (Shading::Toon, 0.0, 1.0);

        // The base color's map stands in for the shade's, so the base color's factor is divided out again.
        let shade = Vec3::from(mtoon.numbers("shadeColorFactor", [0.0; 3], UNIT));
        let flat_shade = !mtoon.child("shadeMultiplyTexture").exists();
        let lit = material.base_color.truncate().max(Vec3::splat(1e-3));

        // MToon's rim is (1 - N·V + lift) to a power. Ours is its tangent where it reaches one half.
        let power = mtoon.number("parametricRimFresnelPowerFactor", 5.0, POSITIVE).max(0.1);
        let half_way = 0.5f32.powf(power.recip());
        // Without its mask, a masked rim would show where the artist took it away.
        let rim = mtoon.numbers("parametricRimColorFactor", [0.0; 3], POSITIVE);
        let is_masked = mtoon.child("rimMultiplyTexture").exists();

        material.cel = Cel {
            bands: Some(vec![[-mtoon.number("shadingShiftFactor", 0.0, ANY), 1.0]]),
            softness: Some(2.0 - 2.0 * mtoon.number("shadingToonyFactor", 0.9, UNIT)),
            shade_color: Some(if flat_shade { shade } else { shade / lit }),
            flat_shade,
            rim: Some(if is_masked { Vec3::ZERO } else { rim.into() }),
            rim_width: Some(1.0 + mtoon.number("parametricRimLiftFactor", 0.0, ANY) - half_way),
            rim_softness: Some(2.0 * half_way / power),
            rim_glow: 1.0 - mtoon.number("rimLightingMixFactor", 1.0, UNIT),
            ..Cel::default()
        };
        let method = match mtoon.text("outlineWidthMode") {
            "worldCoordinates" => Inking::Hull,
            "screenCoordinates" => Inking::ScreenHull,
            // It asks for none, but follows the scene if that is inked.
            _ => return,
        };
        material.ink = Ink {
            method,
            color: Some(Vec3::from(mtoon.numbers("outlineColorFactor", [0.0; 3], UNIT)).extend(1.0)),
            tint: Some(mtoon.number("outlineLightingMixFactor", 1.0, UNIT)),
            thickness: Some(mtoon.number("outlineWidthFactor", 0.0, POSITIVE)),
            ..Ink::default()
        };
    }
}
