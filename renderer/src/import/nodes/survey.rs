//! A first walk, which finds how large the scene is and where, before any of it is made.

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashSet;

use super::{Part, Tree, copies};
use crate::import::data::Data;
use crate::import::error::{Result, item};
use crate::import::{geometry, limits};
use crate::scene::Scene;

/// Checks the limits, and gives the point to move to the origin.
pub(super) fn origin(data: &Data, tree: &Tree, parts: &[Vec<Part>], scene: &Scene) -> Result<DVec3> {
    let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    let mut include =
        |centre: DVec3, half: DVec3| (min, max) = (min.min(centre - half), max.max(centre + half));
    let skins = &data.document.skins;
    let joints: FxHashSet<usize> =
        skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.value()).collect();
    let (mut instances, mut posed_joints) = (0, 0);
    tree.walk(DAffine3::IDENTITY, |index, node, parent| {
        let world = parent * node.local();
        // A skinned mesh is where its joints are.
        if joints.contains(&index) {
            include(world.translation, DVec3::ZERO);
        }
        let Some(mesh) = node.mesh.filter(|_| tree.shown[index]) else { return Ok(world) };
        let skin = node.skin.map(|skin| item("skins", skins, skin as usize)).transpose()?;
        copies::for_each(data, node, |copy| {
            for part in &parts[mesh as usize] {
                let (mesh, placed) = (scene.mesh(part.mesh)?, world * copy);
                if let Some(skin) = skin.filter(|_| mesh.joint_count > 0) {
                    posed_joints += skin.joints.len() as u64;
                } else {
                    let centre = placed.transform_point3(mesh.bounds().center().as_dvec3() + part.offset);
                    include(centre, placed.matrix3.abs() * mesh.bounds().half_size().as_dvec3());
                }
            }
            instances += parts[mesh as usize].len().max(1) as u64;
            limits::INSTANCES.check(instances).and(limits::POSED_JOINTS.check(posed_joints))
        })?;
        Ok(world)
    })?;
    Ok(geometry::far_centre(min, max))
}
