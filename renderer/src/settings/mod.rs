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

mod air;
mod camera;
mod lens;
mod light;
mod nearby;
mod picture;
mod shutter;
mod toon;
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

pub use air::*;
pub use camera::*;
pub use lens::*;
pub use light::*;
pub use nearby::*;
pub use picture::Picture;
pub use shutter::*;
pub use toon::*;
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
        /// The light that comes from all round.
        pub env: Environment = Environment::default(),
        /// What shows where there is no surface.
        pub background: Background = Background::Env,
        /// Multiplies radiance.
        pub exposure: Exposure = Exposure::Fixed(1.0),
        /// How radiance is fitted to the screen.
        pub tonemap: Tonemap = Tonemap::Neutral,
        /// How edges are smoothed.
        pub aa: Antialiasing = Antialiasing::Fxaa,
        /// Whether a picture at rest keeps improving, for 64 frames.
        pub refine: bool = false,
        /// One buffer in place of the picture.
        pub show: Option<Show> = None,
        /// Off, nothing trades truth for speed: no culling, clustering, caches or reduced resolution.
        pub shortcuts: bool = true,
        /// Shadow maps.
        pub shadows: Shadows = Shadows::default(),
        /// Fog.
        pub fog: Fog = Fog::default(),
        /// Heat haze.
        pub heat_haze: HeatHaze = HeatHaze::default(),
        /// Particles.
        pub particles: Particles = Particles::default(),
        /// Ambient and specular occlusion.
        pub ao: Occlusion = Occlusion::default(),
        /// One bounce of indirect light.
        pub gi: IndirectLight = IndirectLight::default(),
        /// Screen-space reflections.
        pub ssr: ScreenReflections = ScreenReflections::default(),
        /// Cel shading.
        pub toon: Toon = Toon::default(),
        /// Ink lines.
        pub outline: Outline = Outline::default(),
        /// The halo round bright things.
        pub bloom: Bloom = Bloom::default(),
        /// The halo round emitters and lamps.
        pub glow: Glow = Glow::default(),
        /// Ghosts, halo and streak.
        pub lens_flare: LensFlare = LensFlare::default(),
        /// Depth of field.
        pub dof: Dof = Dof::default(),
        /// What moves while the shutter is open.
        pub motion_blur: MotionBlur = MotionBlur::default(),
        /// Streaks at the edge of the view of a fast camera.
        pub speed_blur: SpeedBlur = SpeedBlur::default(),
        /// What mirrors and water reflect.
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
    }
}

choice! {
    /// A buffer that can be shown in place of the picture.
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
        /// The BRDF's D for the strongest light at each point, as D / (1 + D).
        Distribution,
        /// The BRDF's F for that light.
        Fresnel,
        /// The BRDF's G for that light: masking and shadowing.
        Geometry,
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
