//! Materials with GLSL of their own. To everything else, a change in what they compute is an ordinary edit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::chunks::Chunks;
use crate::scene::{Custom, Scene};

#[derive(Default)]
pub(crate) struct Customs {
    /// The time of the last update.
    pub seconds: f64,
    /// By the material's slot.
    known: FxHashMap<u32, Custom>,
}

impl Customs {
    pub fn get(&self, slot: u32) -> Option<&Custom> {
        self.known.get(&slot)
    }

    /// Marks as changed the materials that time moves, and the instances whose vertices must be made again.
    pub(super) fn mark_changes(&mut self, scene: &mut Scene, chunks: &Chunks, seconds: f64) {
        if std::mem::replace(&mut self.seconds, seconds) != seconds {
            let animated = self.known.iter().filter(|(_, custom)| custom.is_animated);
            animated.for_each(|(slot, _)| scene.materials.mark(*slot));
        }
        let mut reshaped = FxHashSet::default();
        for &slot in scene.materials.changed() {
            let new = scene.materials.at(slot).and_then(|(_, material)| material.custom);
            let old = self.known.remove(&slot);
            self.known.extend(new.map(|new| (slot, new)));
            if old.iter().chain(&new).any(|custom| custom.code.vertex().is_some()) {
                reshaped.insert(slot);
            }
        }
        if !reshaped.is_empty() {
            chunks
                .instances_with(|material| reshaped.contains(&material))
                .for_each(|slot| scene.instances.mark(slot));
        }
    }
}
