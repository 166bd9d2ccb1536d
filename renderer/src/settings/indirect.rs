//! Indirect light: global illumination, reflections and ambient occlusion.

use super::{Settings, group};

group! {
    /// Screen-space ambient and specular occlusion (SSAO), found by a horizon search as in GTAO.
    #[doc(alias("SSAO", "GTAO", "AO", "ambient occlusion"))]
    pub struct Occlusion {
        /// Whether nearby surfaces occlude indirect light. With `gi`, it adds only what is too small for the rays.
        pub enabled: bool = true,
        /// How far away a surface still occludes; unset, it follows the view's scale.
        #[schemars(range(min = 1e-6, max = 1e9))]
        pub radius: Option<f32> = None,
    }
}

group! {
    /// Global illumination: traced light of many bounces, from the sun, lamps, the environment and emissive surfaces.
    #[doc(alias("SSGI", "GI", "global illumination"))]
    pub struct IndirectLight {
        /// Whether surfaces light each other, and hide the environment from each other.
        pub enabled: bool = false,
        /// How far away a surface still lights or shades another; unset, at any distance.
        #[schemars(range(min = 1e-6, max = 1e9))]
        pub radius: Option<f32> = None,
        /// The pixels from one path's start to the next, along each axis. A small picture uses fewer.
        #[schemars(range(min = 1, max = 16))]
        pub stride: u32 = 6,
    }
}

group! {
    /// Traced reflections.
    #[doc(alias = "SSR")]
    pub struct ScreenReflections {
        /// Whether glossy surfaces reflect the scene, on screen or off it.
        pub enabled: bool = false,
        /// Rougher surfaces get no rays of their own.
        #[schemars(range(min = 0.05, max = 1.0))]
        #[doc(alias = "max_roughness")]
        pub roughest: f32 = 0.7,
        /// It has no effect, and is kept so that older files load.
        #[schemars(range(min = 4, max = 256))]
        pub steps: u32 = 32,
    }
}

impl Settings {
    /// Whether the picture has light that takes some frames to converge.
    pub(crate) fn traces_light(&self) -> bool {
        self.gi.enabled || self.ssr.enabled
    }
}
