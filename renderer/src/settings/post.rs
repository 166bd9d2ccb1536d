//! Post-processing: bloom, glow, lens flare and depth of field.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{choice, group};

choice! {
    /// What blooms.
    pub enum BloomMode {
        /// Only light above the threshold, so that ink and bands stay crisp.
        Highlights,
        /// Everything, which softens the whole picture.
        Dream,
    }
}

group! {
    /// The halo that a lens gives bright things.
    pub struct Bloom {
        /// Whether bright things bloom.
        pub enabled: bool = true,
        /// What blooms.
        pub mode: BloomMode = BloomMode::Highlights,
        /// The fraction of the light above the threshold that is scattered.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub strength: f32 = 0.15,
        /// The fraction of all light that `dream` scatters.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub softness: f32 = 0.5,
        /// The exposed radiance at which bloom starts; 1 is white.
        #[schemars(range(min = 0.0, max = 1000.0))]
        pub threshold: f32 = 1.0,
        /// The maximum radiance that one pixel scatters, which keeps fireflies from flashing.
        #[schemars(range(min = 1.0, max = 60000.0))]
        pub limit: f32 = 200.0,
        /// The width of the widest blur, as a fraction of the picture's height.
        #[schemars(range(min = 0.01, max = 0.5))]
        pub radius: f32 = 0.125,
    }
}

group! {
    /// A halo round emissive surfaces and lamps, each by its own `glow` factor.
    pub struct Glow {
        /// Whether lamps and emissive surfaces glow.
        pub enabled: bool = false,
        /// The light in a halo, as a multiple of its emitter's own.
        #[schemars(range(min = 0.0, max = 100.0))]
        pub strength: f32 = 0.7,
        /// The width of the widest blur, as a fraction of the picture's height.
        #[schemars(range(min = 0.01, max = 0.5))]
        pub radius: f32 = 0.1,
        /// The fraction of a lamp's intensity that glows.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub lamps: f32 = 0.02,
        /// The radius of a lamp's bulb, in world units: nothing this near to it hides it.
        #[schemars(range(min = 0.0, max = 1e6))]
        pub bulb: f32 = 0.1,
    }
}

group! {
    /// Lens flare: reflections within the lens.
    pub struct LensFlare {
        /// Whether very bright things flare.
        pub enabled: bool = false,
        /// The exposed radiance at which flare starts; 1 is white.
        #[schemars(range(min = 0.0, max = 60000.0))]
        pub threshold: f32 = 8.0,
        /// The maximum radiance that one pixel flares with.
        #[schemars(range(min = 1.0, max = 60000.0))]
        pub limit: f32 = 200.0,
        /// The fraction of that light in the ghosts.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub ghosts: f32 = 0.3,
        /// The fraction of that light in the ring.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub halo: f32 = 0.5,
        /// The fraction of that light in the horizontal streak.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub streak: f32 = 0.25,
        /// How far the streak runs before it has faded to a third, as a fraction of the picture's height.
        #[schemars(range(min = 0.01, max = 2.0))]
        pub streak_length: f32 = 0.3,
    }
}

choice! {
    /// A depth of field method.
    pub enum DofMethod {
        /// Gathers from mip chains of the near and the far field, in real time.
        Gather,
        /// Draws a disc for each pixel: slow, with crisp bokeh.
        Sprites,
        /// Averages pictures from points across the aperture, as a reference. While things move, `gather` stands in.
        Accumulate,
    }
}

/// The distance that is sharp.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Focus {
    /// Autofocus on whatever is at `dof.point`.
    Auto,
    /// In metres, along the camera's axis.
    #[serde(untagged)]
    Distance(#[schemars(range(min = 1e-3, max = 1e9))] f32),
}

group! {
    /// Depth of field. The lens follows from the field of view, on a film 24 mm high.
    #[doc(alias("depth of field", "bokeh"))]
    pub struct Dof {
        /// Whether what is out of focus is blurred.
        pub enabled: bool = false,
        /// How the blur is drawn.
        pub method: DofMethod = DofMethod::Gather,
        /// The distance that is sharp, in metres.
        pub focus: Focus = Focus::Auto,
        /// The focal length over the aperture's width; less blurs more.
        #[schemars(range(min = 0.01, max = 64.0))]
        pub f_stop: f32 = 1.4,
        /// Where `auto` looks, from the top left at 0,0 to the bottom right at 1,1.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pub point: [f32; 2] = [0.5; 2],
        /// The seconds in which `auto` goes two thirds of the way to a new distance.
        #[schemars(range(min = 0.0, max = 10.0))]
        pub focus_time: f32 = 0.2,
        /// The circle of confusion's maximum radius in `gather` and `sprites`, as a fraction of the picture's height.
        #[schemars(range(min = 0.005, max = 0.2))]
        #[doc(alias("max_coc", "circle of confusion"))]
        pub widest: f32 = 0.04,
        /// `gather` takes 4 × rings² samples in each field; more give crisper bokeh.
        #[schemars(range(min = 2, max = 8))]
        pub rings: u32 = 2,
        /// How many pictures `accumulate` averages, rounded up to a power of two.
        #[schemars(range(min = 8, max = 256))]
        pub samples: u32 = 64,
    }
}

impl Dof {
    pub(crate) fn samples_to_average(&self) -> u32 {
        let accumulates = self.enabled && self.method == DofMethod::Accumulate;
        if accumulates { self.samples.clamp(8, 256).next_power_of_two() } else { 1 }
    }
}
