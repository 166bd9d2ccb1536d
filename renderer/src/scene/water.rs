use glam::{Vec2, Vec3};

/// A material's own water. Whatever is unset follows the [setting](crate::settings::Water) of the same name.
/// Lengths are in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Water {
    /// The color of deep water.
    pub color: Option<Vec3>,
    /// What a white bed looks like at the depth `clarity`.
    pub tint: Option<Vec3>,
    /// That depth.
    pub clarity: Option<f32>,
    /// Scales the normal map's slopes.
    pub waves: Option<f32>,
    /// The side of one tile of the maps.
    pub wave_size: Option<f32>,
    /// How far the maps move in a second.
    pub flow: Option<Vec2>,
    /// How far the DUDV map moves what is seen.
    pub distortion: Option<f32>,
    /// At 0 it reflects as real water does, and at 1 as a mirror.
    pub reflectance: Option<f32>,
    /// Scales the lights' highlights.
    pub glitter: Option<f32>,
    /// How far foam reaches from the shore.
    pub foam: Option<f32>,
}
