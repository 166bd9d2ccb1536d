//! How a view's frame follows from its last: what moved, and how long nothing has.

use glam::Vec2;

use super::{World, exposure, heat_haze, travel::Travel, view::Viewpoint, water};
use crate::{
    Time,
    settings::{Antialiasing, Settings},
};

const SAMPLES_AT_REST: u32 = 8;
const SAMPLES_WHEN_REFINING: u32 = 64;
/// When motion stops, the history so far counts as at most this many samples.
const MAX_HISTORY_SAMPLES: u32 = 3;

/// What a view remembers of its last frame.
pub struct Past {
    point: Viewpoint,
    settings: Settings,
    edited_in: u32,
    time: Time,
    exposure: f32,
    moment: Moment,
}

#[derive(Clone, Copy, Default)]
pub struct Moment {
    /// Without its shift. `None` in the first frame, and after a cut or a resize.
    pub previous: Option<Viewpoint>,
    /// How many frames there have been since then.
    pub since_cut: u32,
    /// How many of the frames just before this one showed the very same thing.
    pub at_rest: u32,
    /// How many frames at rest are averaged. With 1, none are.
    pub samples: u32,
    /// This frame's exposure over the last one's.
    pub exposure_change: f32,
    /// Whether this frame is one more sample of the last one's instant, and so has its motion.
    pub is_repeat: bool,
    /// Whether it is one of several instants that are averaged.
    pub is_sub_frame: bool,
    pub travel: Travel,
}

impl Past {
    pub fn had(&self, settings: &Settings) -> bool {
        self.settings == *settings
    }
}

impl Moment {
    /// Notes this frame in `past`, and tells how it follows from what was there.
    pub fn advance(past: &mut Option<Past>, point: Viewpoint, world: World, is_sub_frame: bool) -> Self {
        let (settings, exposure) = (world.settings, exposure::stored(world));
        let mut moment =
            Self { samples: samples(settings), exposure_change: 1.0, is_sub_frame, ..Self::default() };
        let last = past.take().filter(|last| last.point.size == point.size);
        let same_settings = last.as_ref().is_some_and(|last| last.had(settings));
        if let Some(last) = &last {
            let same_time = last.time.seconds == world.time.seconds || !moves_by_itself(world);
            let same_scene = same_time && last.point == point && last.edited_in == world.gpu_scene.edited_in;
            let is_at_rest = same_settings && (same_scene || is_sub_frame);
            moment.previous = Some(last.point);
            moment.since_cut = last.moment.since_cut.saturating_add(1);
            moment.at_rest = if is_at_rest { last.moment.at_rest.saturating_add(1) } else { 0 };
            moment.exposure_change = exposure / last.exposure;
            moment.is_repeat = is_at_rest && last.time == world.time;
            let travel = last.moment.travel;
            moment.travel = if moment.is_repeat { travel } else { travel.then(&last.point, &point, world) };
        }
        let settings = last.filter(|_| same_settings).map_or_else(|| settings.clone(), |last| last.settings);
        *past = Some(Past {
            point,
            settings,
            edited_in: world.gpu_scene.edited_in,
            time: world.time,
            exposure,
            moment,
        });
        moment
    }

    /// Whether the same frame again would change nothing.
    pub fn is_settled(&self) -> bool {
        self.at_rest >= self.samples - 1
    }

    /// Runs through `0..samples` again and again, and stops once the picture has settled.
    pub fn sample(&self) -> u32 {
        (self.since_cut - self.at_rest.saturating_sub(self.samples - 1)) % self.samples
    }

    /// This frame's share of the mean of a picture at rest.
    pub fn share_at_rest(&self, settings: &Settings) -> f32 {
        // What came before was seen through a pinhole.
        let most = if settings.dof.samples_to_average() > 1 { 0 } else { MAX_HISTORY_SAMPLES };
        let before_rest = (self.since_cut - self.at_rest).min(most);
        if self.at_rest < self.samples { 1.0 / (before_rest + self.at_rest + 1) as f32 } else { 0.0 }
    }

    /// The point within the pixel that this frame samples, from -0.5 to 0.5. No two share a row or a column.
    pub fn jitter(&self) -> Vec2 {
        // A lattice of so few points falls into lines. These are among the best of all 8! for edges at any angle.
        const ROWS_OF_EIGHT: [u32; 8] = [4, 1, 7, 2, 5, 0, 6, 3];
        const LATTICE_STEP: u32 = 27;
        let column = self.sample().reverse_bits().checked_shr(32 - self.samples.ilog2()).unwrap_or(0);
        let row = match self.samples {
            8 => ROWS_OF_EIGHT[column as usize],
            samples => column * LATTICE_STEP % samples,
        };
        (Vec2::new(column as f32, row as f32) + 0.5) / self.samples as f32 - 0.5
    }
}

fn samples(settings: &Settings) -> u32 {
    let of_pixel = match (settings.show, settings.refine, settings.aa) {
        (Some(_), ..) => return 1,
        (None, true, _) => SAMPLES_WHEN_REFINING,
        (None, false, Antialiasing::Taa) => SAMPLES_AT_REST,
        _ => 1,
    };
    of_pixel.max(settings.dof.samples_to_average()).max(settings.motion_blur.samples_to_average())
}

/// Whether the picture changes with time even when the scene does not.
fn moves_by_itself(world: World) -> bool {
    water::flows(world)
        || world.scene.emitters().next().is_some()
        || heat_haze::volumes(world).next().is_some()
}
