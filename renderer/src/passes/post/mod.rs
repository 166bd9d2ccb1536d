//! Post-processing: lens effects, exposure, tone mapping and FXAA.

pub mod bloom;
pub mod bloom_chain;

pub mod dof;
pub mod exposure;
pub mod glow;
pub mod grading;
pub mod lens_flare;
pub mod mip_chain;
pub mod motion_blur;
pub mod output;
pub mod speed_blur;
pub mod tone_mapping;
