//! How to draw, as plain data. Each field's doc comment is its help, and its `range` is checked.
//!
//! ```
//! use lavis::settings::{Quality, Settings, Tonemap};
//!
//! let mut settings = Settings::default();
//! settings.set_quality(Quality::High);
//! settings.tonemap = Tonemap::Agx;
//! settings.shadows.size = 1024;
//! settings.validate()?;
//! assert_eq!(Settings::from_json(&settings.to_json())?, settings);
//! # Ok::<(), lavis::settings::SettingsError>(())
//! ```

mod camera;
mod grading;
mod illustration;
mod indirect;
mod light;
mod motion_blur;
mod picture;
mod post;
mod reference;
mod toon;
mod transparency;
mod volumetrics;
mod water;

mod effects;
mod error;
mod json;
mod keys;
mod parameter;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::Shading;
pub use camera::*;
pub use grading::*;
pub use illustration::*;
pub use indirect::*;
pub use light::*;
pub use motion_blur::*;
pub use picture::Picture;
pub use post::*;
pub use reference::*;
pub use toon::*;
pub use transparency::*;
pub use volumetrics::*;
pub use water::*;

pub use effects::Quality;
pub use error::SettingsError;
pub use parameter::{Kind, Parameter};

/// Declares a group of settings, with each default beside its field.
macro_rules! group {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$field_meta:meta])* pub $field:ident: $type:ty = $default:expr,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}
pub(crate) use group;

/// Declares a setting that is one of several words.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident { $($variants:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        pub enum $name { $($variants)* }
    };
}
pub(crate) use choice;

group! {
    /// Every parameter of the picture.
    pub struct Settings {
        /// One shading model for every lit material; unset, each has its own.
        pub style: Option<Style> = None,
        /// Image-based lighting (IBL): the sky or an environment map.
        pub env: Environment = Environment::default(),
        /// What shows where there is no surface.
        pub background: Background = Background::Env,
        /// Multiplies radiance.
        pub exposure: Exposure = Exposure::Fixed(1.0),
        /// The tone mapping curve.
        pub tonemap: Tonemap = Tonemap::Neutral,
        /// Anti-aliasing.
        pub aa: Antialiasing = Antialiasing::Fxaa,
        /// The fraction of the picture's width and height that is drawn. Below 1, TAA upsamples it, whatever `aa` is.
        #[schemars(range(min = 0.5, max = 1.0))]
        #[doc(alias("dynamic resolution", "upscaling", "TAAU"))]
        pub render_scale: f32 = 1.0,
        /// The most samples of anisotropic filtering in materials' maps, rounded down to a power of two. Unset, 8 on a
        /// GPU and 1, which is none, on a software driver.
        #[schemars(range(min = 1, max = 16))]
        pub anisotropy: Option<u32> = None,
        /// The width of a highlighted instance's outline, in pixels.
        #[schemars(range(min = 1.0, max = 16.0))]
        pub highlight_width: f32 = 2.5,
        /// Progressive refinement: whether a still picture accumulates samples, for 64 frames.
        #[doc(alias = "progressive refinement")]
        pub refine: bool = false,
        /// A debug view: one buffer in place of the picture.
        pub show: Option<Show> = None,
        /// Off gives a slow reference picture, with no culling, light clustering, caches or reduced resolution.
        pub shortcuts: bool = true,
        /// Shadow maps.
        pub shadows: Shadows = Shadows::default(),
        /// Fog.
        pub fog: Fog = Fog::default(),
        /// Heat haze.
        pub heat_haze: HeatHaze = HeatHaze::default(),
        /// Particles.
        pub particles: Particles = Particles::default(),
        /// Screen-space ambient and specular occlusion (SSAO).
        pub ao: Occlusion = Occlusion::default(),
        /// Global illumination.
        pub gi: IndirectLight = IndirectLight::default(),
        /// Traced reflections.
        pub ssr: ScreenReflections = ScreenReflections::default(),
        /// The reference path tracer.
        pub reference: Reference = Reference::default(),
        /// Order-independent transparency.
        pub transparency: Transparency = Transparency::default(),
        /// Cel shading.
        pub toon: Toon = Toon::default(),
        /// Outlines, or ink lines.
        pub outline: Outline = Outline::default(),
        /// Brush strokes for outlines.
        pub brush: Brush = Brush::default(),
        /// Pen hatching and halftone dots.
        pub hatch: Hatch = Hatch::default(),
        /// Watercolor.
        pub wash: Wash = Wash::default(),
        /// Bloom: the halo round bright things.
        pub bloom: Bloom = Bloom::default(),
        /// Glow: the halo round emissive surfaces and lamps.
        pub glow: Glow = Glow::default(),
        /// Lens flare: ghosts, a halo and a streak.
        pub lens_flare: LensFlare = LensFlare::default(),
        /// Depth of field.
        pub dof: Dof = Dof::default(),
        /// Motion blur.
        pub motion_blur: MotionBlur = MotionBlur::default(),
        /// Radial blur at the edge of the view of a fast camera.
        pub speed_blur: SpeedBlur = SpeedBlur::default(),
        /// Color grading.
        pub grading: Grading = Grading::default(),
        /// Planar reflections, in mirrors and water.
        pub reflections: Reflections = Reflections::default(),
        /// Water.
        pub water: Water = Water::default(),
    }
}

choice! {
    /// A shading model.
    pub enum Style {
        /// Physically based.
        Pbr,
        /// Flat bands of light.
        Toon,
        /// Pen hatching, or halftone dots.
        #[doc(alias("hatching", "halftone"))]
        Hatch,
        /// Watercolor.
        #[doc(alias = "watercolor")]
        Wash,
    }
}

impl Style {
    pub(crate) fn shading(self) -> Shading {
        match self {
            Self::Pbr => Shading::Pbr,
            Self::Toon => Shading::Toon,
            Self::Hatch => Shading::Hatch,
            Self::Wash => Shading::Wash,
        }
    }
}

choice! {
    /// A buffer that can be shown in place of the picture.
    #[doc(alias = "debug view")]
    pub enum Show {
        /// Base color.
        Albedo,
        /// The shading normal in world space, mapped to 0..1.
        Normal,
        /// Roughness.
        Roughness,
        /// Metallic.
        Metallic,
        /// The material's ambient occlusion.
        Occlusion,
        /// Emitted radiance.
        Emissive,
        /// Distance, white near and black far.
        Depth,
        /// A color for each instance.
        Id,
        /// The BRDF's normal distribution term D for the strongest light at each point, as D / (1 + D).
        Distribution,
        /// The BRDF's Fresnel term F for that light.
        Fresnel,
        /// The BRDF's geometry term G for that light: masking and shadowing.
        Geometry,
        /// How many surfaces are rasterized at each pixel, hidden and see-through ones included.
        Overdraw,
        /// How many lamps the lighting pass tries at each pixel.
        Lights,
        /// The level of detail of each instance or cluster.
        Lod,
        /// Which of the sun's shadow cascades serves each point.
        Cascades,
        /// How far each pixel's surface has moved since the last frame.
        Velocity,
    }
}

/// What shows where there is no surface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Background {
    /// The environment.
    Env,
    /// Nothing: the picture has straight alpha.
    Transparent,
    /// Linear radiance.
    #[serde(untagged)]
    Color(#[schemars(inner(range(min = 0.0, max = 1e9)))] [f32; 3]),
}
