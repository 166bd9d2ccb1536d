//! Non-photorealistic rendering: toon shading and outlines.

pub mod illustration;
pub mod outline;
pub mod toon;
