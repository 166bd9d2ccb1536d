//! The reference path tracer.

use super::group;

group! {
    /// The reference: a progressive, unbiased path tracer that takes the place of the real-time lighting.
    #[doc(alias("path tracer", "path tracing", "ground truth"))]
    pub struct Reference {
        /// Whether the picture is path traced, as `--quality reference` asks.
        pub active: bool = false,
        /// How many paths each pixel averages.
        #[schemars(range(min = 1, max = 100_000))]
        pub samples: u32 = 1024,
        /// How many times light may be scattered before it reaches the surface that is seen. With 0, light is only direct.
        #[schemars(range(min = 0, max = 64))]
        pub bounces: u32 = 32,
    }
}
