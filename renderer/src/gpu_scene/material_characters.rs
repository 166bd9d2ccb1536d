//! What characters need of a material, as the shaders read it: cel shading's maps, heads, hulls and UV animation.

use std::f64::consts::TAU;

use glam::{Affine3A, DVec3, Vec3};
use lavis_shaders as shaders;

use super::{flags::bits_of, material_layers};
use crate::scene::{Alpha, Cel, HairBand, Inking, Material, Scene, Slot};

/// In world units: enough to clear a head and a hat.
const SHADOW_OFFSET: f32 = 0.5;
/// In outline thicknesses. It hides a hull's creases behind a surface that is seen at up to about 70°.
const HULL_DEPTH_OFFSET: f32 = 3.0;
/// A scroll starts over after this many textures, while f32 still tells their texels apart.
const SCROLL_PERIOD: f64 = 1000.0;

const CHARACTER_MAPS: [(Slot, u32); 5] = [
    (Slot::Shade, shaders::MAP_SHADE),
    (Slot::ShadingShift, shaders::MAP_SHADING_SHIFT),
    (Slot::Matcap, shaders::MAP_MATCAP),
    (Slot::Rim, shaders::MAP_RIM),
    (Slot::FaceShadow, shaders::MAP_FACE_SHADOW),
];

/// The present pose of the joint that carries an instance's head.
pub(super) fn head_joint(scene: &Scene, slot: u32) -> Option<Affine3A> {
    let joints = &scene.poses.get(&slot)?.joints;
    let (_, instance) = scene.instances.at(slot)?;
    joints.get(scene.materials[instance.material].cel.head.joint?).copied()
}

pub(super) fn is_animated(material: &Material) -> bool {
    let speeds = material.uv_scroll.extend(material.uv_spin);
    speeds != Vec3::ZERO && speeds.is_finite() && !material.maps.is_empty() && material.water.is_none()
}

fn is_character(material: &Material) -> bool {
    let cel = &material.cel;
    let needs_forward_shading = cel.directional_ambient > 0.0
        || cel.sphering > 0.0
        || cel.light_direction.is_some()
        || cel.shadow_offset.is_some()
        || cel.hair_band.is_some()
        || CHARACTER_MAPS.iter().any(|(slot, _)| material.maps.contains_key(slot));
    let is_plain = !material.mirror && material.water.is_none() && material.ink.method != Inking::HullMesh;
    needs_forward_shading && material.shading.is_cel() && is_plain && material_layers::features(material) == 0
}

/// Whether it is blended in the order of its render queue.
pub(super) fn is_queued(material: &Material) -> bool {
    (material.render_queue.is_some() || material.writes_depth) && is_blended(material)
}

fn is_blended(material: &Material) -> bool {
    material.alpha == Alpha::Blend
        && material.water.is_none()
        && material.ink.method != Inking::HullMesh
        && material_layers::features(material) & shaders::FEATURE_GLASS == 0
}

/// Bits of `FEATURE_*`.
pub(super) fn features(material: &Material) -> u32 {
    let has_own_hull = matches!(material.ink.method, Inking::Hull | Inking::ScreenHull);
    bits_of([
        (shaders::FEATURE_CHARACTER, is_character(material)),
        // Only a transformed map is read with the gradients that the animation has turned.
        (shaders::FEATURE_UV_ANIMATION | shaders::FEATURE_MAPPING, is_animated(material)),
        (shaders::FEATURE_QUEUED, is_queued(material)),
        (shaders::FEATURE_VERTEX_INK, material.ink.from_vertex_colors),
        (shaders::FEATURE_LIT_INK, material.ink.lit),
        (shaders::FEATURE_BLENDED_INK, has_own_hull && is_blended(material)),
    ])
}

/// The `MAP_*` index of a map that borrows a layer's descriptor, unless the layer needs it.
pub(super) fn map_index(material: &Material, slot: Slot) -> Option<u32> {
    let lacks = |slot| !material.maps.contains_key(&slot);
    match slot {
        Slot::InkColor => lacks(Slot::ClearcoatNormal).then_some(shaders::MAP_INK_COLOR),
        Slot::InkWidth => lacks(Slot::Anisotropy).then_some(shaders::MAP_INK_WIDTH),
        Slot::UvAnimationMask => lacks(Slot::Transmission).then_some(shaders::MAP_UV_MASK),
        _ => CHARACTER_MAPS.iter().find(|map| map.0 == slot && is_character(material)).map(|map| map.1),
    }
}

/// Where in a material's descriptor set the map of that index lies.
pub(super) fn map_element(index: usize) -> usize {
    match index as u32 {
        shaders::MAP_FACE_SHADOW => shaders::MAP_THICKNESS as usize,
        shaders::MAP_COUNT.. => index - shaders::BORROWED_MAP_OFFSET as usize,
        _ => index,
    }
}

pub(super) fn hull_depth_offset(material: &Material) -> f32 {
    material.ink.depth_offset.filter(|offset| offset.is_finite()).unwrap_or(HULL_DEPTH_OFFSET)
}

pub(super) fn uv_motion(material: &Material, seconds: f64) -> Vec3 {
    let motion = material.uv_scroll.extend(material.uv_spin).as_dvec3() * seconds;
    // A mask scales the motion of each texel, so no one period can wrap it.
    let is_masked = material.maps.contains_key(&Slot::UvAnimationMask);
    if is_masked { motion } else { motion % DVec3::new(SCROLL_PERIOD, SCROLL_PERIOD, TAU) }.as_vec3()
}

pub(super) fn table_row(material: &Material) -> shaders::Character {
    let Cel { head, sphering, light_direction, hair_band, .. } = material.cel;
    let is_stylized =
        sphering > 0.0 || light_direction.is_some() || material.maps.contains_key(&Slot::FaceShadow);
    let shadow_offset = material.cel.shadow_offset.unwrap_or(if is_stylized { SHADOW_OFFSET } else { 0.0 });
    let head_up = head.up.normalize_or(Vec3::Y);
    let hair = hair_band.unwrap_or(HairBand::new(Vec3::ZERO));
    shaders::Character {
        head_center: head.center,
        head_forward: head
            .forward
            .reject_from_normalized(head_up)
            .normalize_or(head_up.any_orthonormal_vector()),
        head_up,
        sphering: sphering.clamp(0.0, 1.0),
        shift_scale: material.cel.shift_scale.unwrap_or(1.0),
        directional_ambient: material.cel.directional_ambient.clamp(0.0, 1.0),
        to_light: -light_direction.unwrap_or_default().normalize_or_zero(),
        shadow_offset: if shadow_offset > 0.0 { shadow_offset.min(1e12) } else { 0.0 },
        matcap: material.cel.matcap.unwrap_or(Vec3::ONE),
        hair_color: hair.color,
        hair_latitude: hair.latitude,
        hair_width: hair.width.max(0.0),
        hair_strands: hair.strands as f32,
        ..Default::default()
    }
}
