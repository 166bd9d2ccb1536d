//! Sorts shadow casters into static and dynamic ones, so that shadow maps of the static ones can be cached.

use rustc_hash::FxHashSet;

use super::{materials::Materials, skinning::Poses, storage::row};
use crate::scene::{Bounds, Material, MaterialId, Scene};

/// Every this many updates, casters that did not move during the interval become static again.
const SETTLE_INTERVAL: u32 = 64;
/// With more dynamic casters than this, every shadow map is assumed to contain one, to bound the tests.
const MAX_DYNAMIC_BOUNDS: usize = 256;

#[derive(Default)]
pub(crate) struct Casters {
    /// The last update in which a static caster was added, removed or changed.
    pub static_changed_in: u32,
    /// The same for dynamic casters.
    pub dynamic_changed_in: u32,
    /// A caster is dynamic if it last moved after this update.
    settled_in: u32,
    /// The slots of the dynamic casters.
    movers: FxHashSet<u32>,
    /// The AABB of each dynamic caster, unless there are too many.
    dynamic_bounds: Vec<Bounds>,
    by_slot: Vec<Caster>,
}

#[derive(Clone, Copy, Default)]
struct Caster {
    casts: bool,
    /// The update in which it last moved, or 0.
    moved_in: u32,
}

impl Casters {
    /// Casters that moved in this update or later are dynamic.
    pub fn moving_since(&self) -> u32 {
        self.settled_in + 1
    }

    pub fn has_dynamic(&self) -> bool {
        !self.movers.is_empty()
    }

    /// Whether a dynamic caster's AABB may pass a test.
    pub fn any_dynamic(&self, is_inside: impl Fn(Bounds) -> bool) -> bool {
        self.movers.len() > MAX_DYNAMIC_BOUNDS || self.dynamic_bounds.iter().copied().any(is_inside)
    }

    /// Notes the edits that change a caster's silhouette or tint without touching its instance.
    pub(super) fn begin(&mut self, update: u32, scene: &Scene, materials: &Materials) {
        let has_alpha =
            |slot: &u32| materials.get(*slot).is_some_and(|(properties, _)| properties.layer.has_alpha());
        let has_new_map = |(id, material): (MaterialId, &Material)| {
            has_alpha(&id.slot())
                && material.textures().any(|texture| scene.textures.is_changed(texture.slot()))
        };
        if scene.materials.changed().iter().any(has_alpha)
            || (!scene.textures.changed().is_empty() && scene.materials.iter().any(has_new_map))
        {
            self.static_changed_in = update;
        }
    }

    /// A new instance starts static. One that was already uploaded (`is_known`) becomes dynamic.
    pub(super) fn note_change(&mut self, update: u32, slot: u32, casts: bool, is_known: bool) {
        let moves = casts && is_known;
        let old = std::mem::replace(
            row(&mut self.by_slot, slot),
            Caster { casts, moved_in: update * u32::from(moves) },
        );
        let (used_to_cast, used_to_move) = (old.casts, old.moved_in > self.settled_in);
        match (used_to_move, moves) {
            (false, true) => _ = self.movers.insert(slot),
            (true, false) => _ = self.movers.remove(&slot),
            _ => {}
        }
        if moves || used_to_move {
            self.dynamic_changed_in = update;
        }
        if (casts && !moves) || (used_to_cast && !used_to_move) {
            self.static_changed_in = update;
        }
    }

    pub(super) fn end(&mut self, update: u32, scene: &Scene, poses: &Poses) {
        if update.is_multiple_of(SETTLE_INTERVAL) {
            let count = self.movers.len();
            self.settled_in = update.saturating_sub(SETTLE_INTERVAL);
            self.movers.retain(|slot| self.by_slot[*slot as usize].moved_in > self.settled_in);
            if self.movers.len() < count {
                (self.static_changed_in, self.dynamic_changed_in) = (update, update);
            }
        }
        if self.dynamic_changed_in.max(self.static_changed_in) == update
            && self.movers.len() <= MAX_DYNAMIC_BOUNDS
        {
            let movers = self.movers.iter().filter_map(|slot| scene.instances.at(*slot));
            self.dynamic_bounds.clear();
            self.dynamic_bounds
                .extend(movers.map(|(id, instance)| poses.world_bounds(scene, id.slot(), instance)));
        }
    }
}
