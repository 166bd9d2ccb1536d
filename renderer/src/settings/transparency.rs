//! Order-independent transparency.

use super::group;

group! {
    /// Order-independent transparency (OIT), for blended surfaces and glass.
    #[doc(alias("OIT", "depth peeling"))]
    pub struct Transparency {
        /// How many of each pixel's nearest layers are in their exact order. Those behind are averaged.
        #[schemars(range(min = 1, max = 16))]
        pub layers: u32 = 4,
    }
}
