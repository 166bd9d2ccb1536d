//! Planar reflections, and screen-space reflections (SSR).

pub mod mirror;
pub mod planar;
pub mod planes;
pub mod screen_rect;
pub mod ssr;
