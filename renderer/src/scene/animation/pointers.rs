//! What `KHR_animation_pointer` drives besides transforms: visibility, materials, lights and lenses.

use std::{
    f32::consts::{FRAC_PI_2, PI},
    ops::RangeInclusive,
    slice::from_mut,
};

use glam::{Affine2, Vec2, Vec3};

use super::Channel;
use crate::scene::{
    Alpha, Camera, Light, LightId, LightKind, Material, MaterialId, Projection, Scene, SceneError, Slot,
};

/// A group of numbers that are set together.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pointer {
    pub target: Pointed,
    pub rest: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "import"), allow(dead_code))]
pub(crate) enum Pointed {
    /// A node and all below it, which any number but 0 shows.
    Visibility(usize),
    /// One of a node's morph weights.
    Weight(usize, usize),
    /// A row of [`FACTORS`].
    Factor(MaterialId, usize),
    /// Color and strength.
    Emission(MaterialId),
    /// Offset, rotation and scale.
    MapTransform(MaterialId, Slot),
    /// Color, intensity, range, and the cone's inner and outer angle.
    Light(LightId),
    /// A camera's field of view or half its height, and its near plane.
    Lens(usize),
}

/// Keys for the numbers of a pointer from `first` on. The channel's `node` is the pointer's index.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PointerChannel {
    pub first: usize,
    pub keys: Channel,
}

type Factor = (&'static str, RangeInclusive<f32>, fn(&mut Material) -> &mut [f32]);

const UNIT: RangeInclusive<f32> = 0.0..=1.0;
const POSITIVE: RangeInclusive<f32> = 0.0..=f32::INFINITY;
const IOR: RangeInclusive<f32> = 1.0..=1e4;
const ANY: RangeInclusive<f32> = f32::MIN..=f32::MAX;

/// By the end of glTF's pointer. A spline can overshoot its keys, so each has a range.
pub(crate) static FACTORS: [Factor; 32] = [
    ("baseColorFactor", UNIT, |it| &mut it.base_color.as_mut()[..]),
    ("diffuseFactor", UNIT, |it| &mut it.base_color.as_mut()[..]),
    ("metallicFactor", UNIT, |it| from_mut(&mut it.metallic)),
    ("roughnessFactor", UNIT, |it| from_mut(&mut it.roughness)),
    ("normalTexture/scale", ANY, |it| from_mut(&mut it.normal_scale)),
    ("occlusionTexture/strength", UNIT, |it| from_mut(&mut it.occlusion_strength)),
    ("alphaCutoff", POSITIVE, |it| {
        if let Alpha::Mask(cutoff) = &mut it.alpha { from_mut(cutoff) } else { &mut [] }
    }),
    ("ior", IOR, |it| from_mut(&mut it.layers.ior)),
    ("KHR_materials_specular/specularFactor", UNIT, |it| from_mut(&mut it.layers.specular)),
    ("specularColorFactor", POSITIVE, |it| &mut it.layers.specular_color.as_mut()[..]),
    ("clearcoatFactor", UNIT, |it| from_mut(&mut it.layers.clearcoat)),
    ("clearcoatRoughnessFactor", UNIT, |it| from_mut(&mut it.layers.clearcoat_roughness)),
    ("clearcoatNormalTexture/scale", ANY, |it| from_mut(&mut it.layers.clearcoat_normal_scale)),
    ("sheenColorFactor", UNIT, |it| &mut it.layers.sheen_color.as_mut()[..]),
    ("sheenRoughnessFactor", UNIT, |it| from_mut(&mut it.layers.sheen_roughness)),
    ("transmissionFactor", UNIT, |it| from_mut(&mut it.layers.transmission)),
    ("thicknessFactor", POSITIVE, |it| from_mut(&mut it.layers.thickness)),
    ("attenuationColor", UNIT, |it| &mut it.layers.attenuation_color.as_mut()[..]),
    ("attenuationDistance", 1e-12..=f32::INFINITY, |it| from_mut(&mut it.layers.attenuation_distance)),
    ("dispersion", POSITIVE, |it| from_mut(&mut it.layers.dispersion)),
    ("iridescenceFactor", UNIT, |it| from_mut(&mut it.layers.iridescence)),
    ("iridescenceIor", IOR, |it| from_mut(&mut it.layers.iridescence_ior)),
    ("iridescenceThicknessMinimum", POSITIVE, |it| &mut it.layers.iridescence_thickness[..1]),
    ("iridescenceThicknessMaximum", POSITIVE, |it| &mut it.layers.iridescence_thickness[1..]),
    ("anisotropyStrength", UNIT, |it| from_mut(&mut it.layers.anisotropy)),
    ("anisotropyRotation", ANY, |it| from_mut(&mut it.layers.anisotropy_rotation)),
    ("diffuseTransmissionFactor", UNIT, |it| from_mut(&mut it.layers.diffuse_transmission)),
    ("diffuseTransmissionColorFactor", UNIT, |it| &mut it.layers.diffuse_transmission_color.as_mut()[..]),
    ("shadeColorFactor", UNIT, |it| if_set(&mut it.cel.shade_color)),
    ("matcapFactor", POSITIVE, |it| if_set(&mut it.cel.matcap)),
    ("parametricRimColorFactor", POSITIVE, |it| if_set(&mut it.cel.rim)),
    ("outlineColorFactor", UNIT, |it| {
        it.ink.color.as_mut().map_or(&mut [], |color| &mut color.as_mut()[..3])
    }),
];

fn if_set(color: &mut Option<Vec3>) -> &mut [f32] {
    color.as_mut().map_or(&mut [], |color| &mut color.as_mut()[..])
}

/// `KHR_texture_transform`'s angle is counter-clockwise as the picture is seen, with v running down.
pub(crate) fn map_transform(numbers: &[f32]) -> Affine2 {
    Affine2::from_scale_angle_translation(
        Vec2::from_slice(&numbers[3..]),
        -numbers[2],
        Vec2::from_slice(numbers),
    )
}

impl Pointed {
    /// The same with its material or its light exchanged for a copy.
    pub fn retargeted(
        self,
        mut material: impl FnMut(MaterialId) -> MaterialId,
        light: impl Fn(LightId) -> LightId,
    ) -> Self {
        match self {
            Self::Factor(id, row) => Self::Factor(material(id), row),
            Self::Emission(id) => Self::Emission(material(id)),
            Self::MapTransform(id, slot) => Self::MapTransform(material(id), slot),
            Self::Light(id) => Self::Light(light(id)),
            other => other,
        }
    }

    pub fn material(self) -> Option<MaterialId> {
        match self {
            Self::Factor(id, _) | Self::Emission(id) | Self::MapTransform(id, _) => Some(id),
            _ => None,
        }
    }

    /// Sets what lives in the scene. Nodes and cameras are the rig's own.
    pub fn apply(self, numbers: &[f32], scene: &mut Scene) -> Result<(), SceneError> {
        let mut edit = |id: MaterialId, edit: &dyn Fn(&mut Material)| {
            let edited = scene.material(id)?.clone().with(edit);
            if *scene.material(id)? == edited { Ok(()) } else { scene.replace_material(id, edited) }
        };
        match self {
            Self::Factor(id, row) => edit(id, &|material| {
                let (_, range, field) = &FACTORS[row];
                field(material)
                    .iter_mut()
                    .zip(numbers)
                    .for_each(|(old, new)| *old = new.clamp(*range.start(), *range.end()));
            }),
            Self::Emission(id) => edit(id, &|material| {
                material.emissive = (Vec3::from_slice(numbers) * numbers[3]).clamp(Vec3::ZERO, Vec3::MAX)
            }),
            Self::MapTransform(id, slot) => edit(id, &|material| {
                material.maps.entry(slot).and_modify(|map| map.transform = map_transform(numbers));
            }),
            Self::Light(id) => scene.replace_light(id, scene.light(id)?.with_numbers(numbers)),
            Self::Visibility(_) | Self::Weight(..) | Self::Lens(_) => Ok(()),
        }
    }
}

impl Light {
    #[cfg(feature = "import")]
    pub(crate) fn numbers(&self) -> Vec<f32> {
        let cone = if let LightKind::Spot { inner, outer } = self.kind { [inner, outer] } else { [0.0; 2] };
        [&self.color.to_array()[..], &[self.intensity, self.range.unwrap_or(0.0)], &cone].concat()
    }

    fn with_numbers(mut self, numbers: &[f32]) -> Self {
        (self.color, self.intensity) = (Vec3::from_slice(numbers).max(Vec3::ZERO), numbers[3].max(0.0));
        self.range = Some(numbers[4]).filter(|range| *range > 0.0);
        if let LightKind::Spot { inner, outer } = &mut self.kind {
            *outer = numbers[6].clamp(1e-4, FRAC_PI_2);
            *inner = numbers[5].max(0.0).min(*outer);
        }
        self
    }
}

impl Camera {
    #[cfg(feature = "import")]
    pub(crate) fn numbers(&self) -> Vec<f32> {
        let size = match self.projection {
            Projection::Perspective { fov } => fov,
            Projection::Orthographic { height } => height / 2.0,
            Projection::Frustum { .. } | Projection::Parallel { .. } => 0.0,
        };
        vec![size, self.near.unwrap_or(0.0)]
    }

    pub(super) fn with_numbers(self, numbers: &[f32]) -> Self {
        let projection = match self.projection {
            Projection::Perspective { .. } => {
                Projection::Perspective { fov: numbers[0].clamp(1e-6, PI - 1e-3) }
            }
            Projection::Orthographic { .. } => {
                Projection::Orthographic { height: 2.0 * numbers[0].abs().max(1e-12) }
            }
            other => other,
        };
        Self { projection, near: Some(numbers[1]).filter(|near| *near > 0.0), ..self }
    }
}
