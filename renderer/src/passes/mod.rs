//! The passes: one folder for each stage of the frame, and one technique a file.
//!
//! A pass is a function from the values that it reads to those that it makes. `pipeline/` puts them in order.

pub mod common;
pub mod diagnostics;
pub mod frame_scene;
pub mod gbuffer;
pub mod indirect;
pub mod lighting;
pub mod npr;
pub mod overlay;
pub mod post;
pub mod reference;
pub mod reflections;
pub mod screen_rect;
pub mod shadows;
pub mod temporal;
pub mod transparency;
pub mod view;
pub mod visibility;
pub mod volumetrics;
