//! Marks as changed what follows the time or a head's joint, so that its rows are written again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{chunks::Chunks, material_characters::is_animated};
use crate::scene::Scene;

/// The materials whose rows follow the time, and those whose instances' rows follow a joint.
#[derive(Default)]
pub(super) struct CharacterChanges {
    seconds: f64,
    animated: FxHashSet<u32>,
    head_joints: FxHashMap<u32, usize>,
}

impl CharacterChanges {
    /// Whether any material follows a head's joint.
    pub fn has_heads(&self) -> bool {
        !self.head_joints.is_empty()
    }

    pub fn mark(&mut self, scene: &mut Scene, chunks: &Chunks, seconds: f64) {
        let mut rejointed = FxHashSet::default();
        for &slot in scene.materials.changed() {
            let material = scene.materials.at(slot).map(|(_, material)| material);
            self.animated.remove(&slot);
            self.animated.extend(material.filter(|it| is_animated(it)).map(|_| slot));
            let joint = material.and_then(|it| it.cel.head.joint);
            rejointed.extend((self.head_joints.remove(&slot) != joint).then_some(slot));
            self.head_joints.extend(joint.map(|joint| (slot, joint)));
        }
        if std::mem::replace(&mut self.seconds, seconds) != seconds {
            self.animated.iter().for_each(|slot| scene.materials.mark(*slot));
        }
        if !rejointed.is_empty() {
            chunks.instances_with(|it| rejointed.contains(&it)).for_each(|slot| scene.instances.mark(slot));
        }
    }
}
