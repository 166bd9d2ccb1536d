//! Materials with custom GLSL. When their output changes they are marked as edited, so that caches such as
//! shadow maps need no special case for them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::chunks::Chunks;
use crate::scene::{Custom, Scene};

#[derive(Default)]
pub(crate) struct Customs {
    /// The time of the last update.
    pub seconds: f64,
    /// By the material's slot.
    by_slot: FxHashMap<u32, Custom>,
}

impl Customs {
    pub fn get(&self, slot: u32) -> Option<&Custom> {
        self.by_slot.get(&slot)
    }

    /// Marks as changed the animated materials, and the instances whose vertex function must run again.
    pub(super) fn mark_changes(&mut self, scene: &mut Scene, chunks: &Chunks, seconds: f64) {
        if std::mem::replace(&mut self.seconds, seconds) != seconds {
            let animated = self.by_slot.iter().filter(|(_, custom)| custom.is_animated);
            animated.for_each(|(slot, _)| scene.materials.mark(*slot));
        }
        let mut displaced = FxHashSet::default();
        for &slot in scene.materials.changed() {
            let new = scene.materials.at(slot).and_then(|(_, material)| material.custom);
            let old = self.by_slot.remove(&slot);
            self.by_slot.extend(new.map(|new| (slot, new)));
            if old.iter().chain(&new).any(|custom| custom.code.vertex().is_some()) {
                displaced.insert(slot);
            }
        }
        if !displaced.is_empty() {
            chunks
                .instances_with(|material| displaced.contains(&material))
                .for_each(|slot| scene.instances.mark(slot));
        }
    }
}
