//! What the filters in `pcf.glsl`, PCF and PCSS, need from a shadow map and from the settings.

use crate::settings::Shadows;

/// Room at a map's edge for PCF and the normal offset, in texels.
const FILTER_BORDER: f32 = 7.0;

/// The radius of the widest penumbra in a map with that side, in texels.
pub fn max_penumbra(side: u32) -> f32 {
    (side as f32 / 32.0).min(24.0)
}

/// How far from a receiver the filter reads, in texels.
pub fn reach(settings: &Shadows) -> f32 {
    FILTER_BORDER + if settings.soft { max_penumbra(settings.size) } else { 0.0 }
}

/// The tangent of a directional light's angular radius.
pub fn sun_spread(settings: &Shadows) -> f32 {
    (settings.sun_angle.to_radians() / 2.0).tan()
}

/// How far a sample rotates the filter's taps, in turns: the golden ratio's sequence.
pub fn noise_offset(sample: u32) -> f32 {
    (sample as f32 * 0.618_034).fract()
}

/// How much wider than its subject a map with that side must be, to leave room for the filter.
pub fn margin(side: u32) -> f32 {
    1.0 / (1.0 - 2.0 * (max_penumbra(side) + FILTER_BORDER) / side as f32)
}
