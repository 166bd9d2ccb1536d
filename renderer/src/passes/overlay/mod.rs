//! What is drawn over the finished picture, or apart from it: highlights, debug lines, viewports and picking.

pub mod gizmos;
pub mod highlight;
pub mod picking;
pub mod viewport;
