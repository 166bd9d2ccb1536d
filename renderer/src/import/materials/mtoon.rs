//! `VRMC_materials_mtoon`, the material of VRM 1.0 characters, as cel shading and a hull.

use glam::{Vec2, Vec3};

use super::Draft;
use crate::import::file::fields::{ANY, Fields, POSITIVE, UNIT};
use crate::scene::{Alpha, Cel, Ink, Inking, Shading, Slot};

pub(in crate::import) const MAPS: [(Slot, &str); 6] = [
    (Slot::Shade, "shadeMultiplyTexture"),
    (Slot::ShadingShift, "shadingShiftTexture"),
    (Slot::Matcap, "matcapTexture"),
    (Slot::Rim, "rimMultiplyTexture"),
    (Slot::InkWidth, "outlineWidthMultiplyTexture"),
    (Slot::UvAnimationMask, "uvAnimationMaskTexture"),
];

impl Draft {
    pub(super) fn mtoon(&mut self, mtoon: &Fields) {
        self.maps.retain(|map| matches!(map.slot, Slot::BaseColor | Slot::Normal | Slot::Emissive));
        MAPS.iter().for_each(|(_, key)| self.map(mtoon, key));
        self.is_mtoon = true;
        let material = &mut self.material;
        (material.shading, material.metallic, material.roughness) = (Shading::Toon, 0.0, 1.0);
        material.cel = cel(mtoon);
        material.ink = ink(mtoon);

        let speed = |of| mtoon.number(&format!("uvAnimation{of}SpeedFactor"), 0.0, ANY);
        (material.uv_scroll, material.uv_spin) =
            (Vec2::new(speed("ScrollX"), speed("ScrollY")), speed("Rotation"));
        if material.alpha == Alpha::Blend {
            material.writes_depth = mtoon.flag("transparentWithZWrite");
            let range = if material.writes_depth { 0.0..=9.0 } else { -9.0..=0.0 };
            material.render_queue = Some(mtoon.number("renderQueueOffsetNumber", 0.0, range) as i32);
        }
    }
}

/// Where no offset asks for an order, depth peeling gives a better one than a queue does.
pub(in crate::import) fn drop_idle_queues<'a>(drafts: impl Iterator<Item = &'a mut Draft>) {
    let queues: Vec<_> = drafts.map(|draft| &mut draft.material.render_queue).collect();
    if queues.iter().all(|queue| queue.unwrap_or(0) == 0) {
        queues.into_iter().for_each(|queue| *queue = None);
    }
}

fn cel(mtoon: &Fields) -> Cel {
    Cel {
        // One band with a soft edge is the specification's linearstep.
        bands: Some(vec![[-mtoon.number("shadingShiftFactor", 0.0, ANY), 1.0]]),
        softness: Some(2.0 - 2.0 * mtoon.number("shadingToonyFactor", 0.9, UNIT)),
        shift_scale: Some(mtoon.child("shadingShiftTexture").number("scale", 1.0, ANY)),
        shade_color: Some(mtoon.numbers("shadeColorFactor", [0.0; 3], UNIT).into()),
        // Where the shade's map cannot be read, as in a host's own lighting, the base color stands in for it.
        flat_shade: !mtoon.child("shadeMultiplyTexture").exists(),
        keep_hue: Some(0.0),
        directional_ambient: 1.0 - mtoon.number("giEqualizationFactor", 0.9, UNIT),
        matcap: Some(mtoon.numbers("matcapFactor", [1.0; 3], POSITIVE).into()),
        rim: Some(mtoon.numbers("parametricRimColorFactor", [0.0; 3], POSITIVE).into()),
        rim_width: Some(1.0 + mtoon.number("parametricRimLiftFactor", 0.0, ANY)),
        rim_power: Some(mtoon.number("parametricRimFresnelPowerFactor", 5.0, POSITIVE)),
        rim_glow: 1.0 - mtoon.number("rimLightingMixFactor", 1.0, UNIT),
        ..Cel::default()
    }
}

fn ink(mtoon: &Fields) -> Ink {
    let method = match mtoon.text("outlineWidthMode") {
        "worldCoordinates" => Inking::Hull,
        "screenCoordinates" => Inking::ScreenHull,
        // It asks for none, but follows the scene if that is inked.
        "none" | "" => return Ink::default(),
        other => {
            mtoon.warn("outlineWidthMode", &format!("is {other:?}, which is no mode, and is ignored"));
            return Ink::default();
        }
    };
    Ink {
        method,
        color: Some(Vec3::from(mtoon.numbers("outlineColorFactor", [0.0; 3], UNIT)).extend(1.0)),
        tint: Some(mtoon.number("outlineLightingMixFactor", 1.0, UNIT)),
        lit: true,
        thickness: Some(mtoon.number("outlineWidthFactor", 0.0, POSITIVE)),
        ..Ink::default()
    }
}
