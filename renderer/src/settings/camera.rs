//! Exposure, tone mapping and anti-aliasing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Settings, choice};

/// What radiance is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "WrittenExposure", into = "WrittenExposure")]
#[non_exhaustive]
#[doc(alias = "eye adaptation")]
pub enum Exposure {
    /// Auto exposure, which brings the picture's surfaces to middle grey.
    Auto,
    /// At 1, a white matte face under π lux is 1.0.
    Fixed(f32),
    /// 1 under the open sky. Inside a building it rises to what `auto` gives. It needs `gi` or the path tracer.
    Indoors,
}

// Serde wants an untagged variant last, and the public order is promised.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename = "Exposure", rename_all = "kebab-case")]
#[schemars(inline)]
enum WrittenExposure {
    /// Auto exposure, which brings the picture's surfaces to middle grey.
    Auto,
    /// 1 under the open sky. Inside a building it rises to what `auto` gives. It needs `gi` or the path tracer.
    Indoors,
    /// At 1, a white matte face under π lux is 1.0.
    #[serde(untagged)]
    Fixed(#[schemars(range(min = 1e-9, max = 1e9))] f32),
}

impl From<WrittenExposure> for Exposure {
    fn from(written: WrittenExposure) -> Self {
        match written {
            WrittenExposure::Auto => Self::Auto,
            WrittenExposure::Indoors => Self::Indoors,
            WrittenExposure::Fixed(value) => Self::Fixed(value),
        }
    }
}

impl From<Exposure> for WrittenExposure {
    fn from(exposure: Exposure) -> Self {
        match exposure {
            Exposure::Auto => Self::Auto,
            Exposure::Indoors => Self::Indoors,
            Exposure::Fixed(value) => Self::Fixed(value),
        }
    }
}

choice! {
    /// A tone mapping curve, from radiance to what a screen can show.
    #[doc(alias = "tone mapping")]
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
    /// An anti-aliasing method.
    pub enum Antialiasing {
        /// No anti-aliasing.
        None,
        /// FXAA: blends along the edges that it finds in the finished picture.
        Fxaa,
        /// Temporal anti-aliasing: jitters each frame, and blends it with the reprojected history.
        #[doc(alias = "temporal anti-aliasing")]
        Taa,
        /// Supersampling: draws four samples for each pixel.
        #[doc(alias = "supersampling")]
        Ssaa,
    }
}

impl Antialiasing {
    /// How many samples are drawn along each side of a pixel. Widths in pixels are multiplied by it.
    pub(crate) fn scale(self) -> u32 {
        if self == Self::Ssaa { 2 } else { 1 }
    }
}

impl Settings {
    /// How many frames the reference methods of depth of field and motion blur average; 1 if neither is used.
    pub(crate) fn samples_to_average(&self) -> u32 {
        self.dof.samples_to_average().max(self.motion_blur.samples_to_average())
    }

    /// Debug views and the methods that make reference pictures are drawn at full size.
    pub(crate) fn scale_in_use(&self) -> f32 {
        if self.samples_to_average() > 1 || self.show.is_some() || self.reference.active {
            1.0
        } else {
            self.render_scale
        }
    }

    pub(crate) fn aa_in_use(&self) -> Antialiasing {
        if self.scale_in_use() < 1.0 { Antialiasing::Taa } else { self.aa }
    }
}
