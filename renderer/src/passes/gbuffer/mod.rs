//! The G-buffer.

pub mod decals;
pub mod fill;
