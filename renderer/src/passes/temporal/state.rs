//! How a view's frame follows from its last: what moved, and for how long nothing has.

use glam::Vec2;

use crate::passes::view::Viewpoint;

/// When motion stops, the history so far counts as at most this many samples.
const MAX_HISTORY_SAMPLES: u32 = 3;
/// A still picture traces no diffuse light in this many of its last frames, since those paths would hardly change it.
const HELD_FRAMES: u32 = 4;
/// Acceleration is smoothed over this many seconds, because a hand on a mouse is not steady.
const ACCELERATION_SMOOTHING: f32 = 0.15;

#[derive(Clone, Copy, Default)]
pub struct TemporalState {
    /// Without its jitter. `None` in the first frame, and after a cut or a resize.
    pub previous: Option<Viewpoint>,
    /// How many frames there have been since the last cut or resize.
    pub since_cut: u32,
    /// How many of the frames just before this one showed the very same thing.
    pub at_rest: u32,
    /// The last frame's `at_rest`.
    pub was_at_rest: u32,
    /// How many frames at rest are averaged. With 1, none are.
    pub samples: u32,
    /// How many more frames at rest come before those, while traced light converges.
    pub lead_in: u32,
    /// Whether only the settled picture is wanted.
    pub is_still: bool,
    /// The `at_rest` from which frames have been shaded. A still's lead-in only traces.
    pub first_shaded: u32,
    /// How many frames traced light may average: fewer after the light has changed.
    pub light_frames: u32,
    /// This frame's pre-exposure over the last one's.
    pub exposure_change: f32,
    /// The seconds since the last frame.
    pub step: f32,
    /// Whether this frame is one more sample of the last one's instant, and so has its motion.
    pub is_repeat: bool,
    /// Whether it is one of several instants that are averaged.
    pub is_sub_frame: bool,
    pub movement: Movement,
}

/// What moved between two frames, as far as the CPU knows. Nothing has in the first frame, or after a cut.
#[derive(Clone, Copy, Default)]
pub struct Movement {
    pub has_camera_moved: bool,
    pub have_objects_moved: bool,
    /// The camera's, in world units and seconds. Speed is known from the second frame, and acceleration from the third.
    pub speed: Option<f32>,
    pub acceleration: Option<f32>,
}

impl Movement {
    /// The movement that follows this one.
    pub fn then(self, from: &Viewpoint, to: &Viewpoint, step: f32, have_objects_moved: bool) -> Self {
        let speed = (step > 0.0).then(|| from.eye.distance(to.eye) / step);
        let smoothed = |now: f32| {
            self.acceleration.map_or(now, |last| now + (last - now) * (-step / ACCELERATION_SMOOTHING).exp())
        };
        Self {
            // A change of the near plane moves nothing in the image.
            has_camera_moved: (from.eye, from.axes, from.lens.half_extent, from.lens.offset)
                != (to.eye, to.axes, to.lens.half_extent, to.lens.offset),
            have_objects_moved,
            speed,
            acceleration: speed.zip(self.speed).map(|(now, last)| smoothed((now - last) / step)),
        }
    }
}

impl TemporalState {
    /// Whether there is no last frame to follow from.
    pub fn is_cut(&self) -> bool {
        self.previous.is_none()
    }

    /// Whether the same frame again would change nothing.
    pub fn is_settled(&self) -> bool {
        self.at_rest >= self.frames_to_settle() - 1
    }

    /// Whether this frame makes a picture.
    pub fn is_shaded(&self) -> bool {
        self.at_rest >= self.first_shaded
    }

    /// Whether diffuse light stays as the last frame left it.
    pub fn holds_light(&self) -> bool {
        let last_frames = self.frames_to_settle().saturating_sub(HELD_FRAMES)..self.frames_to_settle();
        self.is_still
            && self.lead_in > 0
            && last_frames.contains(&self.at_rest)
            && self.at_rest > self.lead_in
    }

    /// How far the picture has come toward being settled, from 0 to 1.
    pub fn progress(&self) -> f32 {
        ((f64::from(self.at_rest) + 1.0) / f64::from(self.frames_to_settle())).min(1.0) as f32
    }

    /// Runs through `0..samples` again and again, and stops once the image has settled.
    pub fn sample(&self) -> u32 {
        (self.since_cut - self.at_rest.saturating_sub(self.frames_to_settle() - 1)) % self.samples
    }

    /// This frame's weight in the mean of an image at rest. Frames from before the rest count if it `keeps_history`.
    pub fn weight_at_rest(&self, keeps_history: bool) -> f32 {
        let before_rest = (self.since_cut - self.at_rest).min(if keeps_history && self.first_shaded == 0 {
            MAX_HISTORY_SAMPLES
        } else {
            0
        });
        // The lead-in fades, as the history from before the rest does.
        let earlier = (before_rest + self.at_rest.min(self.lead_in).saturating_sub(self.first_shaded))
            .min(MAX_HISTORY_SAMPLES);
        let count = earlier + self.at_rest.saturating_sub(self.lead_in) + 1;
        if self.at_rest < self.frames_to_settle() { 1.0 / count as f32 } else { 0.0 }
    }

    fn frames_to_settle(&self) -> u32 {
        self.samples.saturating_add(self.lead_in)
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
