//! The properties of Unity's shader `VRM/MToon`, as a glTF material with `VRMC_materials_mtoon`.

use std::{collections::BTreeSet, f32::consts::TAU};

use serde_json::{Value, json};

use super::{flipped_offset, linear};
use crate::import::file::fields::{ANY, Fields, POSITIVE, UNIT};

/// Values of `_BlendMode`.
const CUTOUT: u8 = 1;
const TRANSPARENT: u8 = 2;
const TRANSPARENT_WITH_Z_WRITE: u8 = 3;

/// `properties` are in the order of the file's materials. Other shaders' materials are complete in glTF.
pub(super) fn migrate(properties: &[Fields], materials: &mut [Value]) {
    let is_mtoon = |own: &Fields| own.text("shader") == "VRM/MToon";
    let queues: BTreeSet<_> = properties.iter().filter(|own| is_mtoon(own)).map(mode_and_queue).collect();
    for (own, material) in properties.iter().zip(materials).filter(|(own, _)| is_mtoon(own)) {
        // Only the order of Unity's queues is kept, since an offset has ten values.
        let (mode, queue) = mode_and_queue(own);
        let offset = match mode {
            TRANSPARENT => 1 - queues.range((mode, queue)..=(mode, i32::MAX)).take(10).count() as i32,
            _ => queues.range((mode, i32::MIN)..(mode, queue)).take(9).count() as i32,
        };
        *material = migrated(own, &material["name"], mode, offset);
    }
}

fn mode_and_queue(own: &Fields) -> (u8, i32) {
    let mode = own.child("floatProperties").number("_BlendMode", 0.0, 0.0..=3.0) as u8;
    let usual = if mode == TRANSPARENT_WITH_Z_WRITE { 2501 } else { 3000 };
    // -1 stands for the mode's usual one.
    (mode, Some(own.number("renderQueue", -1.0, ANY) as i32).filter(|queue| *queue >= 0).unwrap_or(usual))
}

fn migrated(own: &Fields, name: &Value, mode: u8, queue_offset: i32) -> Value {
    let [floats, vectors, textures] =
        ["floatProperties", "vectorProperties", "textureProperties"].map(|key| own.child(key));
    let number = |key, default| floats.number(key, default, ANY);
    let color = |key, [red, green, blue]: [f32; 3]| {
        linear(key, vectors.numbers(key, [red, green, blue, 1.0], POSITIVE))
    };

    // The main texture's transform serves all.
    let [x, y, width, height] = vectors.numbers("_MainTex", [0.0, 0.0, 1.0, 1.0], ANY);
    let transform = json!({"offset": flipped_offset([x, y], [width, height]), "scale": [width, height]});
    let map = |key, scale: f32| {
        let index = textures.index(key)?;
        Some(json!({"index": index, "scale": scale, "extensions": {"KHR_texture_transform": transform}}))
    };

    // The light rises over this range of N·L.
    let start = floats.number("_ShadeShift", 0.0, -1.0..=1.0);
    let end = 1.0 + (start - 1.0) * floats.number("_ShadeToony", 0.9, UNIT);
    let middle = (start + end) / 2.0;
    // The grade map scales N·L + 1. At the terminator that comes to a shift.
    let grade = if textures.has("_ShadingGradeTexture") {
        floats.number("_ShadingGradeRate", 1.0, UNIT) * (1.0 + middle)
    } else {
        0.0
    };

    // In centimetres, or in hundredths of half the picture's height.
    let (width_mode, width_unit) = match number("_OutlineWidthMode", 0.0) as u8 {
        1 => ("worldCoordinates", 0.01),
        2 => ("screenCoordinates", 0.005),
        _ => ("none", 0.0),
    };
    let is_outline_lit = number("_OutlineColorMode", 0.0) == 1.0;

    let mtoon = json!({
        "transparentWithZWrite": mode == TRANSPARENT_WITH_Z_WRITE,
        "renderQueueOffsetNumber": queue_offset,
        "shadeColorFactor": color("_ShadeColor", [0.97, 0.81, 0.86]),
        // Many models leave it out, and count on ambient light to show the main texture in shade.
        "shadeMultiplyTexture": map("_ShadeTexture", 1.0).or_else(|| map("_MainTex", 1.0)),
        "shadingShiftFactor": -middle - grade,
        "shadingShiftTexture": map("_ShadingGradeTexture", grade),
        "shadingToonyFactor": 1.0 - (end - start) / 2.0,
        "giEqualizationFactor": 1.0 - number("_IndirectLightIntensity", 0.1),
        "matcapTexture": textures.index("_SphereAdd").map(|index| json!({"index": index})),
        "parametricRimColorFactor": color("_RimColor", [0.0; 3]),
        "parametricRimFresnelPowerFactor": number("_RimFresnelPower", 1.0),
        "parametricRimLiftFactor": number("_RimLift", 0.0),
        "rimMultiplyTexture": map("_RimTexture", 1.0),
        "rimLightingMixFactor": number("_RimLightingMix", 0.0),
        "outlineWidthMode": width_mode,
        "outlineWidthFactor": number("_OutlineWidth", 0.5) * width_unit,
        "outlineWidthMultiplyTexture": map("_OutlineWidthTexture", 1.0),
        "outlineColorFactor": color("_OutlineColor", [0.0; 3]),
        "outlineLightingMixFactor": if is_outline_lit { number("_OutlineLightingMix", 1.0) } else { 0.0 },
        "uvAnimationMaskTexture": map("_UvAnimMaskTexture", 1.0),
        "uvAnimationScrollXSpeedFactor": number("_UvAnimScrollX", 0.0),
        "uvAnimationScrollYSpeedFactor": -number("_UvAnimScrollY", 0.0),
        "uvAnimationRotationSpeedFactor": number("_UvAnimRotation", 0.0) * TAU,
    });
    json!({
        "name": name,
        "alphaMode": match mode { 0 => "OPAQUE", CUTOUT => "MASK", _ => "BLEND" },
        "alphaCutoff": number("_Cutoff", 0.5),
        // glTF cannot cull front faces alone.
        "doubleSided": number("_CullMode", 2.0) != 2.0,
        "pbrMetallicRoughness": {"baseColorFactor": color("_Color", [1.0; 3]), "baseColorTexture": map("_MainTex", 1.0)},
        "normalTexture": map("_BumpMap", number("_BumpScale", 1.0)),
        "emissiveFactor": color("_EmissionColor", [0.0; 3]),
        "emissiveTexture": map("_EmissionMap", 1.0),
        "extensions": {"VRMC_materials_mtoon": mtoon},
    })
}
