//! Indirect light: paths that end in a world-space cache, their denoiser, and SSAO for what is too small for them.

mod denoise;
mod irradiance_cache;
pub mod light_volume;
mod previous;
pub mod ssao;
pub mod surface_light;
pub mod tracer;
