//! What joins a frame to the last one: velocity, and temporal anti-aliasing (TAA).

pub mod enlarge;
pub mod last_drawn;
pub mod state;
pub mod taa;
pub mod velocity;
