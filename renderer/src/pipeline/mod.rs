//! The frame from top to bottom: its views, its stages, and what they hand on. Start at `frame.rs`.

pub mod camera;
pub mod distances;
pub mod frame;
pub mod history;
mod light_memory;
pub mod stages;
