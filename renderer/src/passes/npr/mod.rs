//! Non-photorealistic rendering: toon shading and outlines.

pub mod outline;
pub mod toon;
