//! Per-material cel shading and outlines (ink). Whatever is unset follows the settings.

use glam::{Vec3, Vec4};

/// A material's own cel shading. A ramp of its own is its map in [`Slot::Ramp`](super::Slot::Ramp).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias("toon", "NPR"))]
pub struct Cel {
    /// Pairs of N·L and the fraction of the light from there upward. Only the first eight count.
    pub bands: Option<Vec<[f32; 2]>>,
    /// The width of each step, in N·L.
    pub softness: Option<f32>,
    /// Multiplies the base color for the fraction of the light that the bands hold back.
    pub shade_color: Option<Vec3>,
    /// Paints the shade color as it is, in place of the base color.
    pub flat_shade: bool,
    /// The rim's color times its strength.
    pub rim: Option<Vec3>,
    /// The N·V below which the rim shows.
    pub rim_width: Option<f32>,
    /// The width of the rim's edge, in N·V.
    pub rim_softness: Option<f32>,
    /// At 0 the rim follows the light; at 1 it shines by itself.
    pub rim_glow: f32,
    /// The highlight's strength.
    pub specular: Option<f32>,
    /// The highlight's radius, in radians of the normal.
    pub specular_size: Option<f32>,
}

/// The technique that draws a material's outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "outline technique")]
pub enum Inking {
    /// As the settings say.
    #[default]
    Scene,
    /// Not at all.
    Never,
    /// Screen-space edge detection, on depth, normal and instance.
    #[doc(alias = "edge detection")]
    Edges,
    /// An inverted hull: its back faces, pushed outward.
    #[doc(alias = "inverted hull")]
    Hull,
    /// As [`Hull`](Self::Hull), with a thickness that is a fraction of the picture's height at any distance.
    ScreenHull,
    /// By the edges of its back faces.
    Wire,
    /// The mesh is another object's hull, modelled by hand: only its back faces are drawn, in ink.
    HullMesh,
}

/// A material's own outline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "outline")]
pub struct Ink {
    /// The outline technique.
    pub method: Inking,
    /// Linear color and opacity. Exposure does not change it.
    pub color: Option<Vec4>,
    /// How far the ink is multiplied by the color of the surface, for edges and hulls.
    pub tint: Option<f32>,
    /// In pixels, up to 16, for edges and wire.
    pub width: Option<f32>,
    /// In world units, for a hull.
    pub thickness: Option<f32>,
}
