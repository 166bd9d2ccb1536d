//! What nearby surfaces do to each other's light. Toon surfaces get none of it.

use super::group;

group! {
    /// Ambient and specular occlusion.
    pub struct Occlusion {
        /// Whether nearby surfaces hide the environment.
        pub enabled: bool = true,
        /// How far away a surface still hides the environment; unset, it is a fixed fraction of the picture at each surface's distance.
        #[schemars(range(min = 1e-6, max = 1e9))]
        pub radius: Option<f32> = None,
    }
}

group! {
    /// One bounce of indirect light.
    pub struct IndirectLight {
        /// Whether surfaces in the picture light each other. It brings occlusion with it.
        pub enabled: bool = false,
        /// How far away a surface still lights another; unset, it is a fixed fraction of the picture at each surface's distance.
        #[schemars(range(min = 1e-6, max = 1e9))]
        pub radius: Option<f32> = None,
    }
}

group! {
    /// Screen-space reflections.
    pub struct ScreenReflections {
        /// Whether glossy surfaces reflect what is in the picture.
        pub enabled: bool = false,
        /// Rougher surfaces reflect the environment alone.
        #[schemars(range(min = 0.05, max = 1.0))]
        pub roughest: f32 = 0.7,
        /// How many places along a ray are tried.
        #[schemars(range(min = 4, max = 256))]
        pub steps: u32 = 32,
    }
}
