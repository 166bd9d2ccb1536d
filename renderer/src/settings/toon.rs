//! Cel shading and ink.

use super::{choice, group};

group! {
    /// Cel shading.
    pub struct Toon {
        /// Pairs of N·L and a share of the light that applies from there upward; 0 below the first.
        #[schemars(length(min = 1, max = 8))]
        pub bands: Vec<[f32; 2]> = vec![[0.2, 0.2], [0.4, 0.4], [0.5, 1.0]],
    }
}

choice! {
    /// A filter that finds edges in depth.
    pub enum Kernel {
        /// Sobel, 3×3.
        Sobel3,
        /// Sobel, 5×5.
        Sobel5,
        /// Prewitt, 3×3.
        Prewitt3,
        /// Prewitt, 5×5.
        Prewitt5,
    }
}

group! {
    /// Ink lines.
    pub struct Outline {
        /// Whether surfaces are inked.
        pub enabled: bool = false,
        /// The ink's linear color and opacity.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pub color: [f32; 4] = [0.0, 0.0, 0.0, 1.0],
        /// The filter that finds edges.
        pub kernel: Kernel = Kernel::Sobel3,
        /// The step in depth that is inked, as a share of the distance.
        #[schemars(range(min = 0.0001, max = 1.0))]
        pub depth_threshold: f32 = 0.02,
        /// The crease that is inked, in degrees; 180 is none.
        #[schemars(range(min = 1.0, max = 180.0))]
        pub normal_threshold: f32 = 50.0,
        /// The strength of lines between objects that touch.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub objects: f32 = 1.0,
    }
}
