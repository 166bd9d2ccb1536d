//! Motion blur and radial speed blur.

use super::{choice, group};

choice! {
    /// A motion blur method.
    pub enum MotionBlurMethod {
        /// Samples along motion vectors, in real time.
        Gather,
        /// Averages sub-frames, as a reference. Where the host draws none, as in the viewer, `gather` stands in.
        Accumulate,
    }
}

group! {
    /// Motion blur.
    pub struct MotionBlur {
        /// Whether what moves is blurred.
        pub enabled: bool = false,
        /// How the blur is drawn.
        pub method: MotionBlurMethod = MotionBlurMethod::Gather,
        /// The fraction of a frame that the shutter is open; film's 180° is 0.5.
        #[schemars(range(min = 0.0, max = 4.0))]
        pub shutter: f32 = 0.5,
        /// Whether objects' own motion counts.
        pub objects: bool = true,
        /// Whether the camera's motion counts.
        pub camera: bool = true,
        /// The longest streak in `gather`, as a fraction of the picture's height.
        #[schemars(range(min = 0.01, max = 0.5))]
        #[doc(alias = "max_length")]
        pub longest: f32 = 0.12,
        /// The maximum number of samples that `gather` takes along a streak; more give less noise.
        #[schemars(range(min = 4, max = 128))]
        pub taps: u32 = 20,
        /// How many sub-frames `accumulate` averages, rounded up to a power of two.
        #[schemars(range(min = 8, max = 256))]
        pub samples: u32 = 32,
    }
}

impl MotionBlur {
    /// How many frames after the picture's own time its sub-frame `number` lies, or `None` if none are wanted.
    ///
    /// Pose the scene and the camera for each in turn, and draw it with [`is_sub_frame`](crate::View::is_sub_frame),
    /// the first as a cut, until the picture has settled.
    pub fn sub_frame_offset(&self, number: u32) -> Option<f32> {
        let count = self.samples_to_average();
        // Shuffled, so that the time is not correlated with the pixel jitter or the lens sample.
        let step = (count as f32 * std::f32::consts::SQRT_2) as u32 | 1;
        let slot = number % count * step % count;
        (count > 1).then(|| ((slot as f32 + 0.5) / count as f32 - 0.5) * self.shutter)
    }

    pub(crate) fn samples_to_average(&self) -> u32 {
        let accumulates = self.enabled && self.method == MotionBlurMethod::Accumulate;
        if accumulates { self.samples.clamp(8, 256).next_power_of_two() } else { 1 }
    }
}

group! {
    /// Radial streaks that close in from the edge of the view as the camera gains speed.
    #[doc(alias = "radial blur")]
    pub struct SpeedBlur {
        /// Whether a fast camera streaks.
        pub enabled: bool = false,
        /// The speed at which the blur is full, in world units a second; unset, it follows the view's scale.
        #[schemars(range(min = 1e-6, max = 1e9))]
        pub full_speed: Option<f32> = None,
        /// The seconds of acceleration that are added to the speed, so that a boost is felt at once.
        #[schemars(range(min = 0.0, max = 10.0))]
        pub anticipation: f32 = 0.5,
        /// A full streak's length, as a fraction of its distance from the middle.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub length: f32 = 0.18,
        /// The fraction of the way to the corners that stays sharp at full speed.
        #[schemars(range(min = 0.0, max = 0.95))]
        pub clear: f32 = 0.25,
    }
}
