//! Planar reflections and water.

use super::{Picture, choice, group};

group! {
    /// Planar reflections, in mirrors and water.
    #[doc(alias("planar reflection", "mirror"))]
    pub struct Reflections {
        /// A reflection's size, as a fraction of the picture's; unset, 1 for a smooth mirror and 0.5 for the rest.
        #[schemars(range(min = 0.1, max = 1.0))]
        pub resolution: Option<f32> = None,
        /// How many planes reflect the scene, largest first; the others reflect the environment.
        #[schemars(range(min = 0, max = 16))]
        pub planes: u32 = 4,
        /// The height of an endless perfect mirror.
        #[schemars(range(min = -1e9, max = 1e9))]
        pub mirror: Option<f32> = None,
    }
}

group! {
    /// Water. A material's own values win over these.
    pub struct Water {
        /// The height of endless water.
        #[schemars(range(min = -1e9, max = 1e9))]
        pub level: Option<f32> = None,
        /// Multiplies the endless water's lengths; unset, it follows the view's scale.
        #[schemars(range(min = 1e-6, max = 1e6))]
        pub scale: Option<f32> = None,
        /// Whether all water has flat bands and inked foam, whatever its material, unless `style` is set.
        pub toon: bool = false,
        /// Where the picture of what lies below comes from.
        pub refraction: Refraction = Refraction::Screen,
        /// The color of deep water.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pub color: [f32; 3] = [0.008, 0.075, 0.12],
        /// What a white bed looks like at the depth `clarity`.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pub tint: [f32; 3] = [0.04, 0.32, 0.38],
        /// The depth at which a white bed takes the `tint`, in world units.
        #[schemars(range(min = 0.001, max = 1000.0))]
        pub clarity: f32 = 2.0,
        /// A normal map that tiles, with green up; unset, one is generated.
        pub normal_map: Option<Picture> = None,
        /// A DUDV map that tiles; unset, the distortion follows the waves.
        pub dudv_map: Option<Picture> = None,
        /// Scales the normal map's slopes; 0 is a flat calm.
        #[schemars(range(min = 0.0, max = 2.0))]
        pub waves: f32 = 0.35,
        /// The side of one tile of the maps, in world units.
        #[schemars(range(min = 0.01, max = 1000.0))]
        pub wave_size: f32 = 8.0,
        /// How far the maps move in a second, along X and Z on level water.
        #[schemars(inner(range(min = -100.0, max = 100.0)))]
        pub flow: [f32; 2] = [0.1, 0.3],
        /// How far the DUDV map moves what is seen, in world units.
        #[schemars(range(min = 0.0, max = 10.0))]
        pub distortion: f32 = 0.35,
        /// At 0 it reflects as real water does, and at 1 as a mirror.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub reflectance: f32 = 0.0,
        /// Scales the lights' highlights.
        #[schemars(range(min = 0.0, max = 10.0))]
        pub glitter: f32 = 1.0,
        /// How far foam reaches from the shore, in world units.
        #[schemars(range(min = 0.0, max = 100.0))]
        pub foam: f32 = 0.25,
        /// The depth over which the surface fades in at the shore, in world units.
        #[schemars(range(min = 0.0, max = 100.0))]
        pub shore: f32 = 0.08,
        /// How many flat bands toon water has between the shore and the deep.
        #[schemars(range(min = 1, max = 16))]
        pub bands: u32 = 3,
    }
}

choice! {
    /// Where the picture of what lies under water comes from.
    pub enum Refraction {
        /// The main view's color and depth, so what stands in front of the water hides some of it.
        Screen,
        /// A second view, clipped at the surface.
        View,
    }
}
