//! Sorts shadow casters into still and moving ones, so that a map of the still ones can be kept.

use rustc_hash::FxHashMap;

use super::{
    materials::{Layer, Materials},
    storage::row,
};
use crate::scene::{Bounds, Scene};

/// Once in this many updates, what has not moved since the last time counts as still again.
const PATIENCE: u32 = 64;
/// With more moving casters, every map is taken to hold one.
const MAX_BOXES: usize = 256;

#[derive(Default)]
pub(crate) struct Casters {
    /// The last update in which a still caster came, went or changed.
    pub still_changed_in: u32,
    /// The same for the moving ones.
    pub movers_changed_in: u32,
    /// A caster counts as moving if it last moved after this update.
    settled_in: u32,
    /// By slot, the update in which each last moved.
    movers: FxHashMap<u32, u32>,
    /// Round each of them, unless there are too many.
    boxes: Vec<Bounds>,
    /// By slot.
    casts: Vec<bool>,
}

impl Casters {
    /// The first update that counts as recent.
    pub fn moving_since(&self) -> u32 {
        self.settled_in + 1
    }

    pub fn has_movers(&self) -> bool {
        !self.movers.is_empty()
    }

    /// Whether a moving caster's box may pass a test.
    pub fn any_mover(&self, is_inside: impl Fn(Bounds) -> bool) -> bool {
        self.movers.len() > MAX_BOXES || self.boxes.iter().copied().any(is_inside)
    }

    /// Notes the edits that change a caster's outline without touching its instance.
    pub(super) fn begin(&mut self, update: u32, scene: &Scene, materials: &Materials) {
        let is_cutout =
            |slot: &u32| materials.get(*slot).is_some_and(|(needs, _)| needs.layer == Layer::Cutout);
        if !scene.meshes.changed().is_empty()
            || !scene.textures.changed().is_empty()
            || scene.materials.changed().iter().any(is_cutout)
        {
            self.still_changed_in = update;
        }
    }

    /// A new instance counts as still, and one that `is_known` as moving.
    pub(super) fn note_change(&mut self, update: u32, slot: u32, casts: bool, is_known: bool) {
        let used_to_cast = std::mem::replace(row(&mut self.casts, slot), casts);
        let moves = casts && is_known;
        let used_to_move =
            if moves { self.movers.insert(slot, update) } else { self.movers.remove(&slot) }.is_some();
        if moves || used_to_move {
            self.movers_changed_in = update;
        }
        if (casts && !moves) || (used_to_cast && !used_to_move) {
            self.still_changed_in = update;
        }
    }

    pub(super) fn end(&mut self, update: u32, scene: &Scene) {
        if update.is_multiple_of(PATIENCE) {
            let count = self.movers.len();
            self.settled_in = update.saturating_sub(PATIENCE);
            self.movers.retain(|_, moved_in| *moved_in > self.settled_in);
            if self.movers.len() < count {
                (self.still_changed_in, self.movers_changed_in) = (update, update);
            }
        }
        if self.movers_changed_in.max(self.still_changed_in) == update && self.movers.len() <= MAX_BOXES {
            let movers = self.movers.keys().filter_map(|slot| scene.instances.at(*slot));
            self.boxes.clear();
            self.boxes.extend(movers.map(|(id, instance)| scene.world_bounds(id.slot(), instance)));
        }
    }
}
