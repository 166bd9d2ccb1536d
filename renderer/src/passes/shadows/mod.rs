//! Shadow maps: where they look, how they are drawn and kept, and which lamps get one.

mod cascades;
mod casters;
mod environment;
mod kept;
mod lamps;

use lavis_shaders::{SHADOWS_OF_LAMPS, SHADOWS_SOFT};

pub use cascades::{Cascade, fit_cascades};
pub use environment::environment_shadows;
pub use kept::shadow_maps;
pub use lamps::{LampShadows, lamp_shadows};

use super::World;

/// Room at a map's edge for the tent filter and for lifting a surface, in texels.
const FILTER_BORDER: f32 = 7.0;

/// The bits of `SHADOWING`.
pub fn switches(world: World, lamps: &LampShadows) -> u32 {
    let shadows = &world.settings.shadows;
    (u32::from(shadows.enabled && shadows.soft) * SHADOWS_SOFT)
        | (u32::from(lamps.atlas.is_some()) * SHADOWS_OF_LAMPS)
}

/// Whether there is any shadow to draw.
pub fn are_cast(world: World) -> bool {
    world.settings.shadows.enabled && world.gpu_scene.extent.boxes.casters.radius() > 0.0
}

/// The radius of the widest penumbra in a map with that side, in texels.
pub fn widest_penumbra(side: u32) -> f32 {
    (side as f32 / 32.0).min(24.0)
}

/// The tangent of a directional light's angular radius.
pub fn sun_spread(world: World) -> f32 {
    (world.settings.shadows.sun_angle.to_radians() / 2.0).tan()
}

/// How far this sample turns the filter's taps, in turns: the golden ratio's sequence.
pub fn noise_offset(world: World) -> f32 {
    (world.sample as f32 * 0.618_034).fract()
}

/// How much more than its subject a map with that side must see, to leave room for its filter.
fn margin(side: u32) -> f32 {
    1.0 / (1.0 - 2.0 * (widest_penumbra(side) + FILTER_BORDER) / side as f32)
}

/// To the next quarter of an octave, so that a size that follows the scene changes rarely.
fn round_up(length: f32) -> f32 {
    ((length.max(1e-9).log2() * 4.0).ceil() / 4.0).exp2()
}
