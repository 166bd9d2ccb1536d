//! Illustration styles: a cel-shaded picture redrawn in pen hatching or in watercolor.

pub mod paint;
pub mod posed_coords;
