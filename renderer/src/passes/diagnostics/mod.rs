//! Passes that explain a frame: debug views, counters, and the picture that Tracy shows.

pub mod cost_views;
pub mod counters;
pub mod debug_view;
pub mod frame_image;
pub mod legend;
mod ranking;
