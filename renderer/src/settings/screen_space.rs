//! Screen-space lighting: SSAO, SSGI and SSR. Toon surfaces get none of it.

use super::group;

group! {
    /// Screen-space ambient and specular occlusion (SSAO), found by a horizon search as in GTAO.
    #[doc(alias("SSAO", "GTAO", "AO", "ambient occlusion"))]
    pub struct Occlusion {
        /// Whether nearby surfaces occlude the environment's light.
        pub enabled: bool = true,
        /// How far away a surface still occludes; unset, it follows the view's scale.
        #[schemars(range(min = 1e-6, max = 1e9))]
        pub radius: Option<f32> = None,
    }
}

group! {
    /// Screen-space global illumination (SSGI): one bounce of indirect light.
    #[doc(alias("SSGI", "GI", "global illumination"))]
    pub struct IndirectLight {
        /// Whether surfaces in the picture light each other. It turns ambient occlusion on too.
        pub enabled: bool = false,
        /// How far away a surface still lights another; unset, it follows the view's scale.
        #[schemars(range(min = 1e-6, max = 1e9))]
        pub radius: Option<f32> = None,
    }
}

group! {
    /// Screen-space reflections (SSR).
    #[doc(alias = "SSR")]
    pub struct ScreenReflections {
        /// Whether glossy surfaces reflect what is in the picture.
        pub enabled: bool = false,
        /// Rougher surfaces reflect the environment alone.
        #[schemars(range(min = 0.05, max = 1.0))]
        #[doc(alias = "max_roughness")]
        pub roughest: f32 = 0.7,
        /// How many steps the ray march takes.
        #[schemars(range(min = 4, max = 256))]
        pub steps: u32 = 32,
    }
}
