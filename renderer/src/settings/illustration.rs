//! The illustration styles: hatching and watercolor.

use super::{choice, group};

choice! {
    /// The marks that hatching is made of.
    pub enum HatchPattern {
        /// Pen strokes, which cross in the darker tones.
        Strokes,
        /// Halftone dots.
        Dots,
    }
}

group! {
    /// Pen hatching and halftone dots.
    #[doc(alias("hatching", "halftone", "tonal art map"))]
    pub struct Hatch {
        /// The marks.
        pub pattern: HatchPattern = HatchPattern::Strokes,
        /// The distance between strokes, in pixels.
        #[schemars(range(min = 2.0, max = 64.0))]
        pub spacing: f32 = 4.0,
        /// The pen's width, in pixels. It presses harder in the darkest tones.
        #[schemars(range(min = 0.25, max = 16.0))]
        pub width: f32 = 0.8,
        /// The fraction of the tones, from white down, that leaves the paper blank.
        #[schemars(range(min = 0.0, max = 0.9))]
        pub lightness: f32 = 0.22,
        /// How much of a surface's hue the paper takes.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub tint: f32 = 0.0,
        /// The linear color of the ink, and of outlines on what is hatched.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pub ink: [f32; 3] = [0.012, 0.01, 0.014],
        /// The paper's linear color.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pub paper: [f32; 3] = [1.0, 0.96, 0.87],
    }
}

group! {
    /// Watercolor.
    #[doc(alias = "watercolor")]
    pub struct Wash {
        /// How much water is in the paint; more is paler.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub dilution: f32 = 0.4,
        /// How far pigment gathers at the edge of each patch of color.
        #[schemars(range(min = 0.0, max = 3.0))]
        pub edges: f32 = 1.0,
        /// How far it settles in the paper's grain.
        #[schemars(range(min = 0.0, max = 3.0))]
        pub granulation: f32 = 1.0,
        /// How far it varies across a surface.
        #[schemars(range(min = 0.0, max = 3.0))]
        pub turbulence: f32 = 1.0,
        /// How far colors run into each other where the paper is wet.
        #[schemars(range(min = 0.0, max = 3.0))]
        pub bleeding: f32 = 1.0,
        /// How much bare paper shows in the highlights.
        #[schemars(range(min = 0.0, max = 3.0))]
        pub highlights: f32 = 1.0,
        /// The size of the paper's grain in pixels, with which all these marks scale.
        #[schemars(range(min = 0.5, max = 16.0))]
        pub grain_size: f32 = 1.25,
        /// The strength of outlines on what is washed; 0 is none.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub lines: f32 = 0.55,
        /// The paper's linear color.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pub paper: [f32; 3] = [1.0, 0.97, 0.9],
    }
}
