//! Lights, image-based lighting, and the deferred lighting pass.

pub mod atmosphere;
pub mod background;
pub mod deferred;
pub mod emission;
pub mod emitters;
pub mod ibl;
pub mod illumination;
pub mod layered;
pub mod light_clusters;
pub mod lights;
pub mod prefilter;
pub mod sky;
