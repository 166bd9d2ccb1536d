//! From radiance to the screen.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::choice;

/// What radiance is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Exposure {
    /// Follows the picture, so that its surfaces come to a middle grey.
    Auto,
    /// At 1, a white matte face under π lux is 1.0.
    #[serde(untagged)]
    Fixed(#[schemars(range(min = 1e-9, max = 1e9))] f32),
}

choice! {
    /// A curve from radiance to what a screen can show.
    pub enum Tonemap {
        /// Khronos PBR Neutral, which keeps base colors true.
        Neutral,
        /// Stephen Hill's fit of ACES.
        Aces,
        /// AgX, which lets bright colors fade to white.
        Agx,
        /// Only clamps.
        None,
    }
}

choice! {
    /// A way to smooth edges.
    pub enum Antialiasing {
        /// Leaves them as they are.
        None,
        /// Blends along the edges that it finds in the finished picture.
        Fxaa,
        /// Samples another point of each pixel in each frame, and blends the frames.
        Taa,
        /// Draws four samples for each pixel.
        Ssaa,
    }
}

impl Antialiasing {
    /// How many samples are drawn along each side of a pixel. Widths in pixels are multiplied by it.
    pub(crate) fn scale(self) -> u32 {
        if self == Self::Ssaa { 2 } else { 1 }
    }
}
