//! Depth of field: a thin lens, and three ways to draw its blur.

pub mod accumulate;
pub mod gather;
pub mod sprites;
pub mod thin_lens;
