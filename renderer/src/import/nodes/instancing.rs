//! `EXT_mesh_gpu_instancing`: the instances of a node's mesh.

use glam::{DAffine3, Vec3, Vec4};

use super::tree::unit_rotation;
use crate::import::data::Data;
use crate::import::error::Result;
use crate::import::file::document::Node;
use crate::import::limits;

/// Calls `visit` with each instance's transform in the node's space. A plain node has one.
pub(super) fn for_each(
    data: &Data,
    node: &Node,
    mut visit: impl FnMut(DAffine3) -> Result<()>,
) -> Result<()> {
    let instancing = node.extensions.as_ref().and_then(|extensions| extensions.instancing.as_ref());
    let [translation, rotation, scale] =
        ["TRANSLATION", "ROTATION", "SCALE"].map(|name| instancing?.attributes.get(name).copied());
    let Some(first) = translation.or(rotation).or(scale) else { return visit(DAffine3::IDENTITY) };
    let count = data.accessor(first)?.count;
    limits::INSTANCES.check(count as u64)?;
    let triples = |index| data.accessor_prefix(index, count)?.vectors::<3, Vec3>(None);
    let (translations, scales) = (translation.map(triples).transpose()?, scale.map(triples).transpose()?);
    let rotations =
        rotation.map(|index| data.accessor_prefix(index, count)?.vectors::<4, Vec4>(None)).transpose()?;
    (0..count).try_for_each(|copy| {
        visit(DAffine3::from_scale_rotation_translation(
            scales.as_ref().map_or(Vec3::ONE, |scales| scales[copy]).into(),
            unit_rotation(rotations.as_ref().map_or(Vec4::W, |rotations| rotations[copy])),
            translations.as_ref().map_or(Vec3::ZERO, |translations| translations[copy]).into(),
        ))
    })
}
