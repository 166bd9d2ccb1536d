//! A first traversal, which checks the limits and finds the scene's bounds before any instance is made.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Part, Tree, animation, instancing};
use crate::import::data::Data;
use crate::import::error::{Result, item, malformed};
use crate::import::{geometry, limits};
use crate::scene::{Bounds, MeshId, Scene};

/// Checks the limits, and gives the point to move to the origin.
pub(super) fn origin(data: &Data, tree: &Tree, parts: &[Vec<Part>], scene: &Scene) -> Result<DVec3> {
    let at_rest = far_center(data, tree, parts, scene, &FxHashMap::default())?;
    // Some exporters leave the nodes at the origin, and only the keys say where the model is.
    let starts = animation::first_translations(data);
    if at_rest != DVec3::ZERO || starts.is_empty() {
        Ok(at_rest)
    } else {
        far_center(data, tree, parts, scene, &starts)
    }
}

/// `moved` has translations to take in place of the nodes' own.
fn far_center(
    data: &Data,
    tree: &Tree,
    parts: &[Vec<Part>],
    scene: &Scene,
    moved: &FxHashMap<usize, DVec3>,
) -> Result<DVec3> {
    let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    let mut include = |bounds: Bounds, placed: DAffine3| {
        let center = placed.transform_point3(bounds.center().as_dvec3());
        let half = placed.matrix3.abs() * bounds.half_size().as_dvec3();
        (min, max) = (min.min(center - half), max.max(center + half));
    };
    let skins = &data.document.skins;
    let mut joints: FxHashMap<usize, DAffine3> =
        skins.iter().flat_map(|skin| &skin.joints).map(|joint| (joint.value(), DAffine3::IDENTITY)).collect();
    let mut meshes_by_skin = BTreeMap::<usize, FxHashSet<MeshId>>::new();
    let (mut instances, mut posed_joints) = (0, 0);
    tree.walk(DAffine3::IDENTITY, |index, node, parent| {
        if !node.rotation.iter().all(|number| number.is_finite()) {
            return Err(malformed("its rotation is not finite"));
        }
        let mut local = node.local();
        local.translation = moved.get(&index).copied().unwrap_or(local.translation);
        let world = parent * local;
        joints.entry(index).and_modify(|joint| *joint = world);
        let Some(mesh) = node.mesh.filter(|_| tree.shown[index]) else { return Ok(world) };
        let skin = node.skin.map(|skin| skin as usize);
        let skin = skin.map(|skin| item("skins", skins, skin)).transpose()?.zip(skin);
        instancing::for_each(data, node, |copy| {
            for part in &parts[mesh as usize] {
                let (mesh, placed) = (scene.mesh(part.mesh)?, world * copy);
                if let Some((skin, number)) = skin.filter(|_| mesh.joint_count > 0) {
                    posed_joints += skin.joints.len() as u64;
                    meshes_by_skin.entry(number).or_default().insert(part.mesh);
                } else if mesh.survives(placed.matrix3) && !mesh.solid_bounds.is_empty() {
                    include(mesh.solid_bounds, placed * DAffine3::from_translation(part.offset));
                }
            }
            instances += parts[mesh as usize].len().max(1) as u64;
            limits::INSTANCES.check(instances).and(limits::POSED_JOINTS.check(posed_joints))
        })?;
        Ok(world)
    })?;
    // A skinned mesh is where its joints take it.
    for (skin, meshes) in meshes_by_skin {
        let inverse_binds = animation::inverse_binds(data, skin)?;
        for mesh in meshes {
            for (joint, bounds) in scene.mesh(mesh)?.joints_in_use() {
                if let Some((node, inverse_bind)) =
                    skins[skin].joints.get(joint).zip(inverse_binds.get(joint))
                {
                    if !inverse_bind.is_finite() {
                        let cause = format!("the inverse bind matrix of joint {joint} is not finite");
                        return Err(malformed(cause).at(format_args!("skins[{skin}]")));
                    }
                    include(bounds, joints[&node.value()] * inverse_bind.as_daffine3());
                }
            }
        }
    }
    Ok(geometry::far_center(min, max))
}
