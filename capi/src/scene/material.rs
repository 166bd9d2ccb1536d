//! Materials and their factors.

use std::{ffi::c_char, mem::MaybeUninit};

use lavis::scene::{Alpha, Material, Shading};

use super::{SceneHandles, with_scene};
use crate::{arguments::*, handles::*, result::*, vulkan::*};

/// How light is turned into color.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisShadingModel {
    /// Physically based, as in glTF.
    Pbr = 0,
    /// Flat bands of light.
    Toon = 1,
    /// The base color as it is.
    Unlit = 2,
    /// Toon shading, redrawn in pen strokes or halftone dots.
    Hatching = 3,
    /// Toon shading, repainted in watercolor.
    Watercolor = 4,
}

const SHADING_MODELS: &[(LavisShadingModel, Shading)] = &[
    (LavisShadingModel::Pbr, Shading::Pbr),
    (LavisShadingModel::Toon, Shading::Toon),
    (LavisShadingModel::Unlit, Shading::Unlit),
    (LavisShadingModel::Hatching, Shading::Hatch),
    (LavisShadingModel::Watercolor, Shading::Wash),
];

/// What the base color's alpha means.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisAlphaMode {
    /// Nothing.
    Opaque = 0,
    /// The surface is drawn where alpha reaches `alphaCutoff`.
    Mask = 1,
    /// Coverage.
    Blend = 2,
}

fn alpha_modes(cutoff: f32) -> [(LavisAlphaMode, Alpha); 3] {
    use LavisAlphaMode::*;
    [(Opaque, Alpha::Opaque), (Mask, Alpha::Mask(cutoff)), (Blend, Alpha::Blend)]
}

/// Choices about a material.
#[repr(C)]
pub enum LavisMaterialFlagBits {
    /// Back faces are drawn.
    DoubleSidedBit = 0x1,
    /// A flat mesh reflects the scene, as much and as sharply as its color, metal and roughness say.
    MirrorBit = 0x2,
}

/// Bits of `LavisMaterialFlagBits`.
pub type LavisMaterialFlags = VkFlags;

/// A surface. Each factor multiplies its texture, and colors are linear.
#[repr(C)]
pub struct LavisMaterialInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Its choices.
    pub flags: LavisMaterialFlags,
    /// For reports. Optional: null keeps the name, and `lavisGetMaterial` gives null.
    pub name: *const c_char,
    /// Its shading.
    pub shading_model: MaybeUninit<LavisShadingModel>,
    /// Color and alpha.
    pub base_color: [f32; 4],
    /// 1 is bare metal.
    pub metallic: f32,
    /// 0 is polished.
    pub roughness: f32,
    /// Emitted radiance.
    pub emissive: [f32; 3],
    /// What alpha means.
    pub alpha_mode: MaybeUninit<LavisAlphaMode>,
    /// For `LAVIS_ALPHA_MODE_MASK`.
    pub alpha_cutoff: f32,
}

/// The factors of glTF's material extensions, and the others whose default is not 0. Start from
/// `lavisGetMaterialFactors`. The defaults change nothing and cost nothing.
#[repr(C)]
pub struct LavisMaterialFactors {
    /// The size of this struct.
    pub struct_size: u32,
    /// Scales the normal map's slopes.
    pub normal_scale: f32,
    /// How much of the occlusion map applies.
    pub occlusion_strength: f32,
    /// Scales the halo that the `glow` effect gives its emitted light.
    pub glow: f32,
    /// The index of refraction.
    pub ior: f32,
    /// Scales a non-metal's reflection.
    pub specular: f32,
    /// Tints a non-metal's F0.
    pub specular_color: [f32; 3],
    /// The strength of a clear coat.
    pub clearcoat: f32,
    /// The coat's roughness.
    pub clearcoat_roughness: f32,
    /// Scales the slopes of the coat's normal map.
    pub clearcoat_normal_scale: f32,
    /// The color of the sheen layer, as of cloth.
    pub sheen_color: [f32; 3],
    /// The sheen's roughness.
    pub sheen_roughness: f32,
    /// The fraction of light that passes through.
    pub transmission: f32,
    /// The depth of the volume behind the surface, in the mesh's units; 0 is a thin wall.
    pub thickness: f32,
    /// What white light becomes after the attenuation distance.
    pub attenuation_color: [f32; 3],
    /// In world units. With 0 nothing is attenuated.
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
    /// The fraction of the matte light that leaves by the far side, as through a leaf.
    pub diffuse_transmission: f32,
    /// That light's color.
    pub diffuse_transmission_color: [f32; 3],
}
growable!(LavisMaterialInfo..alpha_cutoff, LavisMaterialFactors..diffuse_transmission_color);

unsafe fn apply(info: *const LavisMaterialInfo, material: &mut Material) -> Result<()> {
    use LavisMaterialFlagBits::*;
    let info = read(info, "info")?;
    check_flags(info.flags, MirrorBit as u32, "flags")?;
    let [metallic, roughness, cutoff] = finite([info.metallic, info.roughness, info.alpha_cutoff], "info")?;
    if let Some(name) = optional_text(info.name, "name")? {
        material.name = name.into();
    }
    material.shading = choose(info.shading_model, SHADING_MODELS, "shadingModel")?;
    material.base_color = finite(info.base_color, "baseColor")?.into();
    material.emissive = finite(info.emissive, "emissive")?.into();
    material.alpha = choose(info.alpha_mode, &alpha_modes(cutoff), "alphaMode")?;
    (material.metallic, material.roughness) = (metallic, roughness);
    [material.double_sided, material.mirror] =
        [DoubleSidedBit, MirrorBit].map(|bit| info.flags & bit as u32 != 0);
    Ok(())
}

/// Edits a copy, so that a refusal halfway changes nothing.
pub(super) fn edit_material(
    renderer: LavisRenderer,
    material: LavisMaterial,
    edit: impl FnOnce(&mut Material, &SceneHandles) -> Result<()>,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let id = handles.materials.id(material)?;
        let mut material = scene.material(id)?.clone();
        edit(&mut material, handles)?;
        Ok(scene.replace_material(id, material)?)
    })
}

/// Creates a material with no textures.
///
/// Ownership: the caller ends it with `lavisDestroyMaterial`. It keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateMaterial(
    renderer: LavisRenderer,
    info: *const LavisMaterialInfo,
    material: *mut LavisMaterial,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let (handle, mut material) = (out(material, "material")?, Material::default());
        apply(info, &mut material)?;
        let id = scene.add_material(material)?;
        handle.put(handles.materials.handle_of(scene, id))
    })
}

/// Reads a material, which may be one of a prefab's.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetMaterial(
    renderer: LavisRenderer,
    material: LavisMaterial,
    info: *mut LavisMaterialInfo,
) -> LavisResult {
    use LavisMaterialFlagBits::*;
    with_scene(renderer, |scene, handles| {
        let material = scene.material(handles.materials.id(material)?)?;
        let alpha_cutoff = if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.0 };
        out_struct(info, "info")?.put(LavisMaterialInfo {
            struct_size: 0,
            flags: pack_flags([
                (DoubleSidedBit as u32, material.double_sided),
                (MirrorBit as u32, material.mirror),
            ]),
            name: std::ptr::null(),
            shading_model: name_of(material.shading, SHADING_MODELS),
            base_color: material.base_color.into(),
            metallic: material.metallic,
            roughness: material.roughness,
            emissive: material.emissive.into(),
            alpha_mode: name_of(material.alpha, &alpha_modes(alpha_cutoff)),
            alpha_cutoff,
        })
    })
}

/// Changes what `LavisMaterialInfo` holds of a material. Its textures and the rest stay.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetMaterial(
    renderer: LavisRenderer,
    material: LavisMaterial,
    info: *const LavisMaterialInfo,
) -> LavisResult {
    edit_material(renderer, material, |material, _| apply(info, material))
}

/// Lists the members that `LavisMaterialFactors` and `Layers` share, once for both directions.
macro_rules! layer_factors {
    (numbers: $($number:ident),*; arrays: $($array:ident),*) => {
        impl LavisMaterialFactors {
            fn of(material: &Material) -> Self {
                let Material { normal_scale, occlusion_strength, glow, layers, .. } = *material;
                let distance = layers.attenuation_distance;
                Self {
                    struct_size: 0,
                    normal_scale,
                    occlusion_strength,
                    glow,
                    attenuation_distance: if distance.is_finite() { distance } else { 0.0 },
                    $($number: layers.$number,)*
                    $($array: layers.$array.into(),)*
                }
            }

            fn apply(&self, material: &mut Material) -> Result<()> {
                [material.normal_scale, material.occlusion_strength, material.glow] =
                    finite([self.normal_scale, self.occlusion_strength, self.glow], "factors")?;
                let (layers, distance) = (&mut material.layers, self.attenuation_distance);
                require(distance >= 0.0, "`attenuationDistance` is negative")?;
                layers.attenuation_distance = if distance > 0.0 { distance } else { f32::INFINITY };
                $([layers.$number] = finite([self.$number], "factors")?;)*
                $(layers.$array = finite(self.$array, "factors")?.into();)*
                Ok(())
            }
        }
    };
}

layer_factors! {
    numbers: ior, specular, clearcoat, clearcoat_roughness, clearcoat_normal_scale, sheen_roughness, transmission,
        thickness, dispersion, iridescence, iridescence_ior, anisotropy, anisotropy_rotation, diffuse_transmission;
    arrays: specular_color, sheen_color, attenuation_color, iridescence_thickness, diffuse_transmission_color
}

/// Reads a material's further factors, such as its clear coat and transmission.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetMaterialFactors(
    renderer: LavisRenderer,
    material: LavisMaterial,
    factors: *mut LavisMaterialFactors,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        out_struct(factors, "factors")?
            .put(LavisMaterialFactors::of(scene.material(handles.materials.id(material)?)?))
    })
}

/// Changes all of a material's further factors, so start from `lavisGetMaterialFactors`.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetMaterialFactors(
    renderer: LavisRenderer,
    material: LavisMaterial,
    factors: *const LavisMaterialFactors,
) -> LavisResult {
    edit_material(renderer, material, |material, _| read(factors, "factors")?.apply(material))
}

/// Destroys a material that no instance uses.
///
/// Ownership: its textures stay.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroyMaterial(renderer: LavisRenderer, material: LavisMaterial) -> LavisResult {
    with_scene(renderer, |scene, handles| handles.materials.destroy(material, |id| scene.remove_material(id)))
}
