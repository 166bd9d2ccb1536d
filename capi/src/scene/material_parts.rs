//! What a material may have beside its factors: textures, toon shading, an outline, water and a shader.

use std::mem::MaybeUninit;

use lavis::{
    glam::{Affine2, Vec4},
    scene::{Cel, Custom, Filter, Ink, Inking, Map, Sampling, Slot, Water, Wrap},
};

use super::material::edit_material;
use crate::{arguments::*, handles::*, result::*, shader::MATERIAL_SHADERS, vulkan::*};

/// What a texture is for. Channels are as glTF and its extensions define them.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisTextureSlot {
    /// Color and alpha.
    BaseColor = 0,
    /// Roughness in green, metallic in blue.
    MetallicRoughness = 1,
    /// A tangent-space normal. The mesh needs tangents.
    Normal = 2,
    /// Ambient occlusion in red.
    Occlusion = 3,
    /// Emitted color.
    Emissive = 4,
    /// The coat's strength in red.
    Clearcoat = 5,
    /// The coat's roughness in green.
    ClearcoatRoughness = 6,
    /// The coat's normal.
    ClearcoatNormal = 7,
    /// The sheen's color.
    SheenColor = 8,
    /// The sheen's roughness in alpha.
    SheenRoughness = 9,
    /// The reflection's strength in alpha.
    Specular = 10,
    /// The reflection's tint.
    SpecularColor = 11,
    /// Transmission in red.
    Transmission = 12,
    /// Thickness in green.
    Thickness = 13,
    /// The film's strength in red.
    Iridescence = 14,
    /// The film's thickness in green.
    IridescenceThickness = 15,
    /// Direction in red and green, strength in blue.
    Anisotropy = 16,
    /// Diffuse transmission in alpha.
    DiffuseTransmission = 17,
    /// Its color.
    DiffuseTransmissionColor = 18,
    /// Toon shading's fraction of the light, from an N.L of 0 on the left to 1 on the right.
    ToonRamp = 19,
    /// How far water moves what is seen in it: right in red, up in green.
    WaterDudv = 20,
}

const SLOTS: &[(LavisTextureSlot, Slot)] = &[
    (LavisTextureSlot::BaseColor, Slot::BaseColor),
    (LavisTextureSlot::MetallicRoughness, Slot::MetallicRoughness),
    (LavisTextureSlot::Normal, Slot::Normal),
    (LavisTextureSlot::Occlusion, Slot::Occlusion),
    (LavisTextureSlot::Emissive, Slot::Emissive),
    (LavisTextureSlot::Clearcoat, Slot::Clearcoat),
    (LavisTextureSlot::ClearcoatRoughness, Slot::ClearcoatRoughness),
    (LavisTextureSlot::ClearcoatNormal, Slot::ClearcoatNormal),
    (LavisTextureSlot::SheenColor, Slot::SheenColor),
    (LavisTextureSlot::SheenRoughness, Slot::SheenRoughness),
    (LavisTextureSlot::Specular, Slot::Specular),
    (LavisTextureSlot::SpecularColor, Slot::SpecularColor),
    (LavisTextureSlot::Transmission, Slot::Transmission),
    (LavisTextureSlot::Thickness, Slot::Thickness),
    (LavisTextureSlot::Iridescence, Slot::Iridescence),
    (LavisTextureSlot::IridescenceThickness, Slot::IridescenceThickness),
    (LavisTextureSlot::Anisotropy, Slot::Anisotropy),
    (LavisTextureSlot::DiffuseTransmission, Slot::DiffuseTransmission),
    (LavisTextureSlot::DiffuseTransmissionColor, Slot::DiffuseTransmissionColor),
    (LavisTextureSlot::ToonRamp, Slot::Ramp),
    (LavisTextureSlot::WaterDudv, Slot::Dudv),
];

/// How a texture is read between its mip levels.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisMipmapMode {
    /// The closest level.
    Nearest = 0,
    /// A blend of two.
    Linear = 1,
    /// The largest alone.
    None = 2,
}

/// How a texture is read.
#[repr(C)]
pub struct LavisSamplerInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Nearest or linear.
    pub mag_filter: VkFilter,
    /// Nearest or linear.
    pub min_filter: VkFilter,
    /// Between mip levels.
    pub mipmap_mode: MaybeUninit<LavisMipmapMode>,
    /// Repeat, mirrored repeat, or clamp to edge.
    pub address_mode_u: VkSamplerAddressMode,
    /// The same.
    pub address_mode_v: VkSamplerAddressMode,
}

/// A texture as a material uses it.
#[repr(C)]
pub struct LavisMaterialTextureInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Which of the mesh's sets of texture coordinates it reads: 0 or 1.
    pub tex_coord: u32,
    /// The texture.
    pub texture: LavisTexture,
    /// Optional: by default trilinear and repeating.
    pub sampler: *const LavisSamplerInfo,
    /// Six floats that transform the coordinates: two columns, and the offset. Optional.
    pub transform: *const f32,
}

/// A material's own toon shading. Each pointer is optional, and by default follows the settings.
#[repr(C)]
pub struct LavisToonInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// At most 8. With 0 the bands follow the settings.
    pub band_count: u32,
    /// Two floats a band: N.L, and the fraction of the light from there upward.
    pub bands: *const f32,
    /// The width of each step, in N.L.
    pub softness: *const f32,
    /// Three floats, which multiply the base color in the shade.
    pub shade_color: *const f32,
    /// Three floats: the rim's color times its strength.
    pub rim_color: *const f32,
    /// The N.V below which the rim shows.
    pub rim_width: *const f32,
    /// The width of the rim's edge, in N.V.
    pub rim_softness: *const f32,
    /// The highlight's strength.
    pub specular: *const f32,
    /// The highlight's radius, in radians of the normal.
    pub specular_size: *const f32,
    /// At 0 the rim follows the light; at 1 it shines by itself.
    pub rim_glow: f32,
    /// Paints the shade color as it is, in place of the base color.
    pub is_shade_flat: VkBool32,
}

/// The technique that draws an outline.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisOutlineMethod {
    /// As the settings say.
    Default = 0,
    /// No outline.
    None = 1,
    /// Screen-space edge detection.
    Edges = 2,
    /// An inverted hull.
    Hull = 3,
    /// The same, with a thickness that is a fraction of the picture's height.
    ScreenHull = 4,
    /// The edges of its back faces.
    Wire = 5,
    /// The mesh is another object's hull: only its back faces are drawn, in the outline's color.
    HullMesh = 6,
}

/// A material's own outline. Each pointer is optional, and by default follows the settings.
#[repr(C)]
pub struct LavisOutlineInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// The technique.
    pub method: MaybeUninit<LavisOutlineMethod>,
    /// Four floats: linear color and opacity.
    pub color: *const f32,
    /// How far that is multiplied by the surface's color.
    pub tint: *const f32,
    /// In pixels, up to 16, for edges and wire.
    pub width: *const f32,
    /// In world units, for a hull.
    pub thickness: *const f32,
}

/// Water. Each pointer is optional, and by default follows the setting of its name. Lengths are in world units.
#[repr(C)]
pub struct LavisWaterInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Three floats: the color of deep water.
    pub color: *const f32,
    /// Three floats: what a white bed looks like at the depth `clarity`.
    pub tint: *const f32,
    /// That depth.
    pub clarity: *const f32,
    /// Scales the normal map's slopes.
    pub waves: *const f32,
    /// The side of one tile of the maps.
    pub wave_size: *const f32,
    /// Two floats: how far the maps move in a second.
    pub flow: *const f32,
    /// How far the DUDV map moves what is seen.
    pub distortion: *const f32,
    /// At 0 it reflects as real water does, and at 1 as a mirror.
    pub reflectance: *const f32,
    /// Scales the lights' highlights.
    pub glitter: *const f32,
    /// How far foam reaches from the shore.
    pub foam: *const f32,
}

/// A material's own functions, and what they are given.
#[repr(C)]
pub struct LavisMaterialShaderInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// The functions.
    pub shader: LavisMaterialShader,
    /// GLSL's `custom.parameters`, four `vec4`.
    pub parameters: [f32; 16],
    /// The farthest that a vertex is moved, in the mesh's units. Culling and shadows allow for it.
    pub max_displacement: f32,
    /// Whether `custom.seconds` is the frame's time, and not 0.
    pub is_animated: VkBool32,
}

growable!(
    LavisSamplerInfo..address_mode_v,
    LavisMaterialTextureInfo..transform,
    LavisToonInfo..is_shade_flat,
    LavisOutlineInfo..thickness,
    LavisWaterInfo..foam,
    LavisMaterialShaderInfo..is_animated,
);

unsafe fn sampling(sampler: &LavisSamplerInfo) -> Result<Sampling> {
    let filter = |filter| match filter {
        VkFilter::NEAREST => Ok(Filter::Nearest),
        VkFilter::LINEAR => Ok(Filter::Linear),
        other => Err(invalid(format_args!("a sampler's filter cannot be {other:?}"))),
    };
    let wrap = |mode| match mode {
        VkSamplerAddressMode::REPEAT => Ok(Wrap::Repeat),
        VkSamplerAddressMode::MIRRORED_REPEAT => Ok(Wrap::Mirror),
        VkSamplerAddressMode::CLAMP_TO_EDGE => Ok(Wrap::Clamp),
        other => Err(invalid(format_args!("a sampler's address mode cannot be {other:?}"))),
    };
    let mipmaps = [
        (LavisMipmapMode::Nearest, Some(Filter::Nearest)),
        (LavisMipmapMode::Linear, Some(Filter::Linear)),
        (LavisMipmapMode::None, None),
    ];
    Ok(Sampling {
        magnify: filter(sampler.mag_filter)?,
        minify: filter(sampler.min_filter)?,
        mipmap: choose(sampler.mipmap_mode, &mipmaps, "mipmapMode")?,
        wrap: [wrap(sampler.address_mode_u)?, wrap(sampler.address_mode_v)?],
    })
}

/// Puts a texture in one of a material's slots. A null `info` empties the slot.
///
/// Ownership: the texture cannot be destroyed while it is there. It keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetMaterialTexture(
    renderer: LavisRenderer,
    material: LavisMaterial,
    slot: MaybeUninit<LavisTextureSlot>,
    info: *const LavisMaterialTextureInfo,
) -> LavisResult {
    edit_material(renderer, material, |material, handles| {
        let slot = choose(slot, SLOTS, "slot")?;
        material.maps.remove(&slot);
        let Some(info) = read_optional(info, "info")? else { return Ok(()) };
        require(info.tex_coord < 2, "`texCoord` must be 0 or 1")?;
        let mut map = Map::from(handles.textures.id(info.texture)?);
        map.second_uv = info.tex_coord == 1;
        if let Some(sampler) = read_optional(info.sampler, "sampler")? {
            map.sampling = sampling(&sampler)?;
        }
        if let Some(columns) = optional_floats(info.transform, "transform")? {
            map.transform = Affine2::from_cols_array(&columns);
        }
        material.maps.insert(slot, map);
        Ok(())
    })
}

/// Says how a material's toon shading differs from the settings'. With a null `info` it does not.
/// It replaces all that a loaded file said of this, MToon's parameters included.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetMaterialToon(
    renderer: LavisRenderer,
    material: LavisMaterial,
    info: *const LavisToonInfo,
) -> LavisResult {
    edit_material(renderer, material, |material, _| {
        let (info, mut cel) = (read_or_default(info, "info")?, Cel::default());
        require(info.band_count <= 8, "`bandCount` is above 8")?;
        let bands = slice(info.bands.cast::<[f32; 2]>(), info.band_count, "bands")?;
        let bands = bands.iter().map(|band| finite(*band, "bands")).collect::<Result<Vec<_>>>()?;
        cel.bands = (!bands.is_empty()).then_some(bands);
        cel.softness = optional_float(info.softness, "softness")?;
        cel.shade_color = optional_floats(info.shade_color, "shadeColor")?.map(Into::into);
        cel.rim = optional_floats(info.rim_color, "rimColor")?.map(Into::into);
        cel.rim_width = optional_float(info.rim_width, "rimWidth")?;
        cel.rim_softness = optional_float(info.rim_softness, "rimSoftness")?;
        cel.specular = optional_float(info.specular, "specular")?;
        cel.specular_size = optional_float(info.specular_size, "specularSize")?;
        [cel.rim_glow] = finite([info.rim_glow], "rimGlow")?;
        cel.flat_shade = info.is_shade_flat != 0;
        material.cel = cel;
        Ok(())
    })
}

/// Says how a material's outline differs from the settings'. With a null `info` it does not.
/// It replaces all that a loaded file said of this.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetMaterialOutline(
    renderer: LavisRenderer,
    material: LavisMaterial,
    info: *const LavisOutlineInfo,
) -> LavisResult {
    let methods = [
        (LavisOutlineMethod::Default, Inking::Scene),
        (LavisOutlineMethod::None, Inking::Never),
        (LavisOutlineMethod::Edges, Inking::Edges),
        (LavisOutlineMethod::Hull, Inking::Hull),
        (LavisOutlineMethod::ScreenHull, Inking::ScreenHull),
        (LavisOutlineMethod::Wire, Inking::Wire),
        (LavisOutlineMethod::HullMesh, Inking::HullMesh),
    ];
    edit_material(renderer, material, |material, _| {
        let (info, mut ink) = (read_or_default(info, "info")?, Ink::default());
        ink.method = choose(info.method, &methods, "method")?;
        ink.color = optional_floats(info.color, "color")?.map(Into::into);
        ink.tint = optional_float(info.tint, "tint")?;
        ink.width = optional_float(info.width, "width")?;
        ink.thickness = optional_float(info.thickness, "thickness")?;
        material.ink = ink;
        Ok(())
    })
}

/// Makes a material the surface of water, for a flat mesh. A null `info` makes it a plain one again.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetMaterialWater(
    renderer: LavisRenderer,
    material: LavisMaterial,
    info: *const LavisWaterInfo,
) -> LavisResult {
    edit_material(renderer, material, |material, _| {
        material.water = None;
        let Some(info) = read_optional(info, "info")? else { return Ok(()) };
        let water = material.water.insert(Water::default());
        water.color = optional_floats(info.color, "color")?.map(Into::into);
        water.tint = optional_floats(info.tint, "tint")?.map(Into::into);
        water.clarity = optional_float(info.clarity, "clarity")?;
        water.waves = optional_float(info.waves, "waves")?;
        water.wave_size = optional_float(info.wave_size, "waveSize")?;
        water.flow = optional_floats(info.flow, "flow")?.map(Into::into);
        water.distortion = optional_float(info.distortion, "distortion")?;
        water.reflectance = optional_float(info.reflectance, "reflectance")?;
        water.glitter = optional_float(info.glitter, "glitter")?;
        water.foam = optional_float(info.foam, "foam")?;
        Ok(())
    })
}

/// Gives a material its own vertex and surface functions. A null `info` takes them away.
///
/// Ownership: the shader's handle may be destroyed afterwards. It keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetMaterialShader(
    renderer: LavisRenderer,
    material: LavisMaterial,
    info: *const LavisMaterialShaderInfo,
) -> LavisResult {
    edit_material(renderer, material, |material, _| {
        material.custom = None;
        let Some(info) = read_optional(info, "info")? else { return Ok(()) };
        let custom = material.custom.insert(Custom::new(*MATERIAL_SHADERS.get(info.shader)?));
        let parameters = finite(info.parameters, "parameters")?;
        custom.parameters = std::array::from_fn(|index| Vec4::from_slice(&parameters[4 * index..]));
        [custom.reach] = finite([info.max_displacement], "maxDisplacement")?;
        custom.is_animated = info.is_animated != 0;
        Ok(())
    })
}
