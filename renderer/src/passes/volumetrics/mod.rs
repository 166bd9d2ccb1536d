//! Fog and heat haze.

pub mod fog;
pub mod heat_haze;
