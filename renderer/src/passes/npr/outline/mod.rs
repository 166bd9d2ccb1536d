//! Outlines (ink), by edge detection, inverted hulls or wires.

pub mod draw;
pub mod edges;
pub mod hull;
pub mod layer;
pub mod styles;
pub mod supersample;
pub mod wire;
