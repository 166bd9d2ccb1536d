//! Planar reflections.

pub mod mirror;
pub mod planar;
pub mod planes;
