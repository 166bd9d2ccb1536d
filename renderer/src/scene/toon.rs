//! Per-material cel shading and outlines (ink). Whatever is unset follows the settings.

use glam::{Vec3, Vec4};

/// A material's own cel shading. A ramp of its own is its map in [`Slot::Ramp`](super::Slot::Ramp).
///
/// The fields from `shift_scale` on are for characters; see `docs/characters.md`. They count on a material whose
/// own [`Shading`](super::Shading) is cel shading, and that has no layers and is no mirror.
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
    /// Makes the rim MToon's curve in place of a step: `rim_width` less N·V, to this power, on the shaded side too.
    pub rim_power: Option<f32>,
    /// How far ambient light in the shade takes the surface's own hue, from 0 to 1.
    pub keep_hue: Option<f32>,
    /// Multiplies the map in [`Slot::ShadingShift`](super::Slot::ShadingShift). Unset, it is 1.
    pub shift_scale: Option<f32>,
    /// Multiplies the map in [`Slot::Matcap`](super::Slot::Matcap). Unset, it is white.
    pub matcap: Option<Vec3>,
    /// From 0, where ambient light is the same from every side, to 1, where it follows the normal.
    #[doc(alias = "giEqualizationFactor")]
    pub directional_ambient: f32,
    /// The way that the sun's light travels on this material, in the world. Its color stays the sun's.
    pub light_direction: Option<Vec3>,
    /// What is nearer than this toward the sun, in world units, casts no shadow on it. Unset, it is 0.5 with a face
    /// shadow map, `sphering` or a `light_direction`, and otherwise 0.
    pub shadow_offset: Option<f32>,
    /// Where the head is, for `sphering`, `hair_band` and [`Slot::FaceShadow`](super::Slot::FaceShadow).
    pub head: Head,
    /// How far normals are bent toward those of a sphere round the head's center, from 0 to 1.
    #[doc(alias("spherize", "normal editing"))]
    pub sphering: f32,
    /// A band of highlight round the head.
    pub hair_band: Option<HairBand>,
}

/// A character's head, in its mesh's own space and at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Head {
    /// The middle of the skull.
    pub center: Vec3,
    /// Where the face looks.
    pub forward: Vec3,
    /// Toward the crown.
    pub up: Vec3,
    /// In a skinned mesh, the index in [`Pose::joints`](super::Pose::joints) of the joint that carries it.
    pub joint: Option<usize>,
}

impl Default for Head {
    /// At the origin, facing +Z.
    fn default() -> Self {
        Self { center: Vec3::ZERO, forward: Vec3::Z, up: Vec3::Y, joint: None }
    }
}

/// The ring of highlight that is drawn on anime hair.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("angel ring", "hair highlight"))]
pub struct HairBand {
    /// Times the light, it is added to the hair.
    pub color: Vec3,
    /// How far above the head's center it lies for a level eye, in radians.
    pub latitude: f32,
    /// From the tips of its longest strokes above to those below, in radians.
    pub width: f32,
    /// How many strokes go round the head. With 0 its edges are smooth.
    pub strands: u32,
}

impl HairBand {
    /// One above the forehead.
    pub fn new(color: Vec3) -> Self {
        Self { color, latitude: 0.55, width: 0.26, strands: 56 }
    }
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
    /// Whether a hull's tint is the shaded surface, so that it darkens with the light, and not the base color.
    pub lit: bool,
    /// Gives the mesh's vertex colors to its hull or edges, in place of the surface. They multiply the line's color,
    /// and their alpha its width.
    pub from_vertex_colors: bool,
    /// How far a hull is moved away from the eye, in its own thicknesses, so that shallow features such as eyes and
    /// mouths draw no lines. Unset, it is 3.
    #[doc(alias = "z offset")]
    pub depth_offset: Option<f32>,
}
