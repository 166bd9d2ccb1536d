use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{Cel, Custom, Ink, Procedural, Sampling, TextureId, Water};

/// How light is turned into color.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "shading model")]
pub enum Shading {
    /// Physically based: GGX, Smith and Schlick.
    #[default]
    Pbr,
    /// Flat bands of light.
    Toon,
    /// The base color as it is.
    Unlit,
    /// Cel shading, redrawn in pen strokes or halftone dots.
    #[doc(alias("hatching", "halftone"))]
    Hatch,
    /// Cel shading, repainted in watercolor.
    #[doc(alias = "watercolor")]
    Wash,
}

impl Shading {
    /// Whether it is lit in flat bands.
    pub(crate) fn is_cel(self) -> bool {
        matches!(self, Self::Toon | Self::Hatch | Self::Wash)
    }

    /// Its `SHADING_*` constant. Hatching and watercolor repaint a cel-shaded picture.
    pub(crate) fn for_shaders(self) -> u32 {
        match self {
            Self::Pbr => lavis_shaders::SHADING_PBR,
            Self::Toon | Self::Hatch | Self::Wash => lavis_shaders::SHADING_TOON,
            Self::Unlit => lavis_shaders::SHADING_UNLIT,
        }
    }
}

/// What the base color's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "alpha mode")]
pub enum Alpha {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// Alpha test: the surface is drawn where alpha reaches this cutoff.
    Mask(f32),
    /// Alpha blending: alpha is coverage.
    Blend,
}

/// What a map is for. Channels are as glTF and its extensions define them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
#[doc(alias = "texture slot")]
pub enum Slot {
    /// Color and alpha.
    BaseColor,
    /// Roughness in green, metallic in blue.
    MetallicRoughness,
    /// A tangent-space normal.
    Normal,
    /// Ambient occlusion in red.
    Occlusion,
    /// Emitted color.
    Emissive,
    /// The coat's strength in red.
    Clearcoat,
    /// The coat's roughness in green.
    ClearcoatRoughness,
    /// The coat's normal.
    ClearcoatNormal,
    /// The sheen's color.
    SheenColor,
    /// The sheen's roughness in alpha.
    SheenRoughness,
    /// The reflection's strength in alpha.
    Specular,
    /// The reflection's tint.
    SpecularColor,
    /// Transmission in red.
    Transmission,
    /// Thickness in green.
    Thickness,
    /// The film's strength in red.
    Iridescence,
    /// The film's thickness in green.
    IridescenceThickness,
    /// Direction in red and green, strength in blue.
    Anisotropy,
    /// Specular color and glossiness in alpha, for [`Material::specular_glossiness`].
    SpecularGlossiness,
    /// Cel shading's fraction of the light, from an N·L of 0 on the left to 1 on the right.
    Ramp,
    /// How far [water](Material::water) moves what is seen in it: right in red, up in green.
    Dudv,
    /// Diffuse transmission in alpha.
    DiffuseTransmission,
    /// The color of diffuse transmission.
    DiffuseTransmissionColor,
    /// Times [`Cel::shade_color`], the color in shade, in place of the base color.
    Shade,
    /// Red is added to N·L before cel shading's bands.
    ShadingShift,
    /// A picture of a ball, which is looked up by the normal as the eye sees it and added to the rim light.
    Matcap,
    /// Multiplies the rim light, the matcap and the hair's band.
    Rim,
    /// Blue multiplies [`Material::uv_scroll`] and [`Material::uv_spin`], unless there is a transmission map.
    UvAnimationMask,
    /// In place of N·L: red is how far round the head a light can go before the point is in shade, as (1 - cos) / 2.
    /// It is painted for light from the head's left, and mirrored in u for the right.
    #[doc(alias = "SDF")]
    FaceShadow,
    /// Multiplies the color of a hull or of edges, unless there is a map of a coat's normal.
    InkColor,
    /// Green multiplies the width of edges, or a hull's thickness at each vertex, unless there is an anisotropy map.
    InkWidth,
}

impl Slot {
    /// Whether the map holds sRGB color, not linear data.
    pub fn is_color(self) -> bool {
        use Slot::*;
        matches!(
            self,
            BaseColor
                | Emissive
                | SheenColor
                | SpecularColor
                | SpecularGlossiness
                | Ramp
                | DiffuseTransmissionColor
                | Shade
                | Matcap
                | Rim
                | InkColor
        )
    }
}

/// A texture as a material uses it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "texture binding")]
pub struct Map {
    /// The picture.
    pub texture: TextureId,
    /// How it is read.
    pub sampling: Sampling,
    /// Which of the mesh's two sets of coordinates it reads.
    pub second_uv: bool,
    /// Applied to those coordinates.
    pub transform: Affine2,
}

impl From<TextureId> for Map {
    fn from(texture: TextureId) -> Self {
        Self { texture, sampling: Sampling::default(), second_uv: false, transform: Affine2::IDENTITY }
    }
}

/// glTF's material extensions. The defaults change nothing and cost nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("KHR_materials", "clearcoat", "sheen", "transmission"))]
pub struct Layers {
    /// The index of refraction.
    pub ior: f32,
    /// Scales a non-metal's reflection.
    pub specular: f32,
    /// Tints a non-metal's F0, its reflectance at normal incidence.
    #[doc(alias = "F0")]
    pub specular_color: Vec3,
    /// The strength of a clear coat.
    pub clearcoat: f32,
    /// The coat's roughness.
    pub clearcoat_roughness: f32,
    /// Scales the slopes of the coat's normal map.
    pub clearcoat_normal_scale: f32,
    /// The color of the sheen layer, as of cloth.
    pub sheen_color: Vec3,
    /// The sheen's roughness.
    pub sheen_roughness: f32,
    /// The fraction of light that passes through.
    pub transmission: f32,
    /// The depth of the volume behind the surface, in the mesh's units; 0 is a thin wall.
    pub thickness: f32,
    /// What white light becomes after the attenuation distance.
    pub attenuation_color: Vec3,
    /// In world units.
    pub attenuation_distance: f32,
    /// 20 over the Abbe number.
    pub dispersion: f32,
    /// The strength of a thin film.
    pub iridescence: f32,
    /// The film's index of refraction.
    pub iridescence_ior: f32,
    /// The film's least and greatest thickness, in nanometres.
    pub iridescence_thickness: [f32; 2],
    /// How far highlights stretch.
    pub anisotropy: f32,
    /// The angle of that stretch from the tangent, in radians.
    pub anisotropy_rotation: f32,
    /// The fraction of the matte light that leaves by the far side, as through a leaf or a lampshade.
    #[doc(alias = "translucency")]
    pub diffuse_transmission: f32,
    /// That light's color, in place of the base color.
    pub diffuse_transmission_color: Vec3,
}

impl Default for Layers {
    fn default() -> Self {
        Self {
            ior: 1.5,
            specular: 1.0,
            specular_color: Vec3::ONE,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_color: Vec3::ZERO,
            sheen_roughness: 0.0,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: Vec3::ONE,
            attenuation_distance: f32::INFINITY,
            dispersion: 0.0,
            iridescence: 0.0,
            iridescence_ior: 1.3,
            iridescence_thickness: [100.0, 400.0],
            anisotropy: 0.0,
            anisotropy_rotation: 0.0,
            diffuse_transmission: 0.0,
            diffuse_transmission_color: Vec3::ONE,
        }
    }
}

/// A surface. Each factor multiplies its map, and colors are linear.
///
/// ```
/// use lavis::glam::Vec3;
/// use lavis::scene::{Material, Scene, Slot, Texture};
///
/// let mut scene = Scene::new();
/// let checks = Texture::from_fn("checks", [8, 8], |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
/// let checks = scene.add_texture(checks);
/// let tiles = Material::pbr(Vec3::ONE, 0.0, 0.6)
///     .with_map(Slot::BaseColor, checks)
///     .with(|material| material.layers.clearcoat = 1.0);
/// scene.add_material(tiles)?;
/// # Ok::<(), lavis::scene::SceneError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// For people and debuggers.
    pub name: String,
    /// The shading model.
    pub shading: Shading,
    /// Color and alpha.
    pub base_color: Vec4,
    /// 1 is bare metal.
    pub metallic: f32,
    /// 0 is polished.
    pub roughness: f32,
    /// Emitted radiance.
    pub emissive: Vec3,
    /// Scales the halo that the `glow` effect gives its emitted light; 0 is none.
    pub glow: f32,
    /// Scales the normal map's slopes.
    pub normal_scale: f32,
    /// How much of the occlusion map applies.
    pub occlusion_strength: f32,
    /// What alpha means.
    pub alpha: Alpha,
    /// Draws a blended material before those with no queue, and over those with a lower one whatever their depths.
    #[doc(alias("render priority", "sorting order"))]
    pub render_queue: Option<i32>,
    /// Makes a blended material hide what is drawn after it. Such materials are drawn before other blended ones.
    #[doc(alias = "z-write")]
    pub writes_depth: bool,
    /// Added to the texture coordinates in each second, before each map's transform.
    #[doc(alias = "UV animation")]
    pub uv_scroll: Vec2,
    /// Turns the texture coordinates counter-clockwise about (0.5, 0.5), in radians a second.
    pub uv_spin: f32,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Makes a flat mesh reflect the scene, as much and as sharply as its color, metal and roughness say.
    #[doc(alias = "planar reflection")]
    pub mirror: bool,
    /// Makes a flat mesh the surface of water. Of the rest, only `shading`, `double_sided` and the maps in
    /// [`Slot::Normal`] and [`Slot::Dudv`] then count.
    pub water: Option<Water>,
    /// Specular color and glossiness in place of metallic and roughness; the base color is then diffuse.
    pub specular_glossiness: Option<Vec4>,
    /// Coats, glass and the like.
    pub layers: Layers,
    /// How its cel shading differs from the scene's.
    pub cel: Cel,
    /// How its outline differs from the scene's.
    pub ink: Ink,
    /// Computes color, normal, roughness, metallic and occlusion in the shader. The factors multiply them.
    pub procedural: Option<Procedural>,
    /// Custom GLSL, which displaces vertices or edits the surface after its maps are applied.
    pub custom: Option<Custom>,
    /// Its textures.
    pub maps: std::collections::BTreeMap<Slot, Map>,
}

impl Default for Material {
    /// glTF's default: white, rough metal.
    fn default() -> Self {
        Self {
            name: String::new(),
            shading: Shading::Pbr,
            base_color: Vec4::ONE,
            metallic: 1.0,
            roughness: 1.0,
            emissive: Vec3::ZERO,
            glow: 1.0,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha: Alpha::Opaque,
            render_queue: None,
            writes_depth: false,
            uv_scroll: Vec2::ZERO,
            uv_spin: 0.0,
            double_sided: false,
            mirror: false,
            water: None,
            specular_glossiness: None,
            layers: Layers::default(),
            cel: Cel::default(),
            ink: Ink::default(),
            procedural: None,
            custom: None,
            maps: Default::default(),
        }
    }
}

impl Material {
    /// A physically based material.
    pub fn pbr(color: Vec3, metallic: f32, roughness: f32) -> Self {
        Self { base_color: color.extend(1.0), metallic, roughness, ..Self::default() }
    }

    /// A cel-shaded material.
    pub fn toon(color: Vec3) -> Self {
        Self { shading: Shading::Toon, ..Self::pbr(color, 0.0, 1.0) }
    }

    /// A material that light does not change.
    pub fn unlit(color: Vec3) -> Self {
        Self { shading: Shading::Unlit, ..Self::pbr(color, 0.0, 1.0) }
    }

    /// A mirror for a flat mesh; white is a perfect one.
    pub fn mirror(tint: Vec3) -> Self {
        Self { mirror: true, ..Self::pbr(tint, 1.0, 0.0) }
    }

    /// Water for a flat mesh. What `edit` leaves unset follows the settings: `Material::water(|_| ())`.
    pub fn water(edit: impl FnOnce(&mut Water)) -> Self {
        Self::default().with(|material| edit(material.water.insert(Water::default())))
    }

    /// The same material with a map in `slot`.
    pub fn with_map(mut self, slot: Slot, map: impl Into<Map>) -> Self {
        self.maps.insert(slot, map.into());
        self
    }

    /// The same material after an edit: `Material::toon(color).with(|m| m.double_sided = true)`.
    pub fn with(mut self, edit: impl FnOnce(&mut Self)) -> Self {
        edit(&mut self);
        self
    }

    /// The most that it gives off in any channel. An unlit one gives off its color.
    pub(crate) fn radiance(&self) -> f32 {
        if self.shading == Shading::Unlit { self.base_color.truncate() } else { self.emissive }.max_element()
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = TextureId> + Clone {
        self.maps.values().map(|map| map.texture)
    }
}
