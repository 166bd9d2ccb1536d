//! How long traced light may be averaged. It is long in a still scene, and short for a while after a change.

use crate::{
    gpu_scene::{Change, GpuScene},
    settings::{Environment, Settings},
};

/// The frames that it averages while nothing changes.
const STILL_FRAMES: u32 = 64;
/// The same after something has moved, after a light has changed a little, and after one has been switched.
const CHANGED_FRAMES: [u32; 3] = [16, 8, 4];
/// A change holds that down for this many times those frames, by when a fiftieth of the old light is left.
const HOLD: u32 = 4;
/// A picture at rest waits at least this many frames for its light.
const MIN_LEAD_IN: u32 = 8;
/// Inside a scene it is finished no sooner than this many frames after a cut, or it would be blotchy.
const FRAMES_INSIDE: u32 = 40;

/// For each kind of change, the frames for which it still holds.
#[derive(Clone, Copy, Default)]
pub struct LightMemory([u32; 3]);

impl LightMemory {
    /// Follows a frame that drew the GPU scene's `update` with the `last` settings.
    pub fn advance(self, (update, last): (u32, &Settings), scene: &GpuScene, now: &Settings) -> Self {
        let change = scene.light_changes.since(update).max(environment_change(&last.env, &now.env));
        let is_new =
            [scene.changed_in > update || last != now, change >= Change::Gradual, change == Change::Abrupt];
        Self(std::array::from_fn(|kind| match is_new[kind] {
            true => HOLD * CHANGED_FRAMES[kind],
            false => self.0[kind].saturating_sub(1),
        }))
    }

    pub fn frames(self) -> u32 {
        self.0
            .iter()
            .zip(CHANGED_FRAMES)
            .rfind(|(held, _)| **held > 0)
            .map_or(STILL_FRAMES, |(_, frames)| frames)
    }

    /// The frames until the old light is gone. Soon after a cut there is little of it.
    pub fn lead_in(self, since_cut: u32, samples: u32, is_inside: bool) -> u32 {
        let missing = FRAMES_INSIDE.saturating_sub(since_cut.saturating_add(samples)) * u32::from(is_inside);
        self.0.into_iter().fold(0, u32::max).min(since_cut.saturating_mul(2)).max(MIN_LEAD_IN).max(missing)
    }
}

fn environment_change(old: &Environment, new: &Environment) -> Change {
    let turns = [
        old.rotation - new.rotation,
        old.sun_azimuth - new.sun_azimuth,
        old.sun_elevation - new.sun_elevation,
    ];
    match (&old.source, old.sun) == (&new.source, new.sun) {
        true => Change::of_level(old.intensity, new.intensity)
            .max(Change::of_turn(turns.map(f32::abs).iter().sum::<f32>().to_radians())),
        false => Change::Abrupt,
    }
}
