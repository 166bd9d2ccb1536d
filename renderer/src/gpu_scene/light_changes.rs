//! When the scene's lights and emitters last changed, and by how much. Traced lighting then drops its history faster.

use rustc_hash::FxHashMap;

use super::storage::row;
use crate::scene::{Bounds, Light, Scene};

/// A light that loses or gains this fraction of its power in one frame has been switched.
const ABRUPT_FRACTION: f32 = 0.6;
/// So has one that turns by this many radians.
const ABRUPT_TURN: f32 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    None,
    Gradual,
    Abrupt,
}

impl Change {
    pub fn of_level(old: f32, new: f32) -> Self {
        Self::by((old - new).abs(), ABRUPT_FRACTION * old.max(new))
    }

    pub fn of_turn(radians: f32) -> Self {
        Self::by(radians, ABRUPT_TURN)
    }

    fn by(amount: f32, abrupt: f32) -> Self {
        match amount {
            0.0 => Self::None,
            _ if amount < abrupt => Self::Gradual,
            _ => Self::Abrupt,
        }
    }

    fn of_light(old: Option<Light>, new: Option<Light>) -> Self {
        let power = |light: Option<Light>| light.map_or(0.0, |it| it.intensity * it.color.max_element());
        let turn = old.zip(new).map_or(0.0, |(old, new)| {
            old.direction.normalize_or_zero().distance(new.direction.normalize_or_zero())
        });
        let any = if old == new { Self::None } else { Self::Gradual };
        any.max(Self::of_level(power(old), power(new))).max(Self::of_turn(turn))
    }
}

#[derive(Default)]
pub(crate) struct LightChanges {
    /// The last updates with any change, and with an abrupt one.
    changed_in: u32,
    switched_in: u32,
    /// How many times a material has become emissive or ceased to be.
    pub emitter_count_changes: u64,
    /// By slot, as they were last seen.
    lights: Vec<Option<Light>>,
    radiances: Vec<f32>,
    /// By slot, the bounds of each emissive instance.
    emitters: FxHashMap<u32, Bounds>,
    /// The highest emitted radiance of any material.
    pub max_radiance: f32,
}

impl LightChanges {
    /// Reads the scene's edits, before the uploads settle them.
    pub(super) fn note(&mut self, scene: &Scene, update: u32) {
        let mut change = Change::None;
        for &slot in scene.lights.changed() {
            let new = scene.lights.at(slot).map(|(_, light)| *light).filter(|light| light.visible);
            change = change.max(Change::of_light(std::mem::replace(row(&mut self.lights, slot), new), new));
        }
        for &slot in scene.materials.changed() {
            let new = scene.materials.at(slot).map_or(0.0, |(_, material)| material.radiance());
            let old = std::mem::replace(row(&mut self.radiances, slot), new);
            self.emitter_count_changes += u64::from((old > 0.0) != (new > 0.0));
            change = change.max(Change::of_level(old, new));
        }
        if !scene.materials.changed().is_empty() {
            self.max_radiance = self.radiances.iter().copied().fold(0.0, f32::max);
        }
        if self.max_radiance > 0.0 || !self.emitters.is_empty() {
            change = scene
                .instances
                .changed()
                .iter()
                .fold(change, |change, slot| change.max(self.note_instance(scene, *slot)));
        }
        if change >= Change::Gradual {
            self.changed_in = update;
        }
        if change == Change::Abrupt {
            self.switched_in = update;
        }
    }

    /// An emissive instance that moves smoothly is no change. One that jumps clear of its old bounds is a gradual one.
    fn note_instance(&mut self, scene: &Scene, slot: u32) -> Change {
        let emissive = scene
            .instances
            .at(slot)
            .filter(|(_, it)| it.meets_rays() && self.radiances[it.material.slot() as usize] > 0.0);
        let new = emissive.map(|(_, it)| scene.world_bounds(slot, it));
        let old = match new {
            Some(bounds) => self.emitters.insert(slot, bounds),
            None => self.emitters.remove(&slot),
        };
        let has_jumped =
            old.zip(new).is_some_and(|(old, new)| old.center().distance(new.center()) > 2.0 * old.radius());
        let [old, new] = [old, new].map(|bounds| bounds.map_or(0.0, Bounds::radius));
        match Change::of_level(old, new) {
            Change::Abrupt => Change::Abrupt,
            _ if has_jumped => Change::Gradual,
            _ => Change::None,
        }
    }

    /// The largest change after that update.
    pub fn since(&self, update: u32) -> Change {
        match (self.switched_in > update, self.changed_in > update) {
            (true, _) => Change::Abrupt,
            (_, true) => Change::Gradual,
            _ => Change::None,
        }
    }
}
