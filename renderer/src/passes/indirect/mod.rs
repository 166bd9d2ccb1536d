//! Indirect diffuse light in screen space.

pub mod horizon_search;
pub mod ssao;
pub mod ssgi;
