//! Color grading.

use super::{Picture, group};

group! {
    /// Color grading. Like the tone curve, it leaves a target of floats and a debug view alone.
    #[doc(alias("color correction", "LUT", "white balance"))]
    pub struct Grading {
        /// White balance: the color temperature of the light that is to look white, in kelvins. Higher is warmer.
        #[schemars(range(min = 2500.0, max = 15000.0))]
        pub temperature: f32 = 6500.0,
        /// White balance toward green, or above 0 toward magenta.
        #[schemars(range(min = -1.0, max = 1.0))]
        pub tint: f32 = 0.0,
        /// Multiplies the stops from middle grey.
        #[schemars(range(min = 0.1, max = 4.0))]
        pub contrast: f32 = 1.0,
        /// Multiplies the distance from grey; 0 is monochrome.
        #[schemars(range(min = 0.0, max = 4.0))]
        pub saturation: f32 = 1.0,
        /// For red, green and blue: where black goes, while white stays.
        #[schemars(inner(range(min = -1.0, max = 1.0)))]
        pub lift: [f32; 3] = [0.0; 3],
        /// For each: above 1 brightens the midtones, while black and white stay.
        #[schemars(inner(range(min = 0.1, max = 10.0)))]
        pub gamma: [f32; 3] = [1.0; 3],
        /// For each: where white goes, while black stays.
        #[schemars(inner(range(min = 0.0, max = 4.0)))]
        pub gain: [f32; 3] = [1.0; 3],
        /// A .cube lookup table from sRGB to sRGB, which comes last.
        pub lut: Option<Picture> = None,
        /// How far colors go toward the table's.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub lut_strength: f32 = 1.0,
    }
}
