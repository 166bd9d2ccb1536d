//! Non-photorealistic rendering: toon shading, outlines, hatching and watercolor.

pub mod illustration;
pub mod ink_gbuffer;
pub mod outline;
pub mod toon;
