//! Projected decals.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::{Camera, DecalId, InstanceId, MaterialId, Scene, SceneError, finite};

/// A material projected onto the opaque surfaces inside a box, and lit as a part of them. Later decals lie on top.
///
/// Its base color's alpha is its coverage. It changes the color, roughness, metallic and occlusion under it, adds its
/// emission, and with a normal map changes the normal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decal {
    /// What it paints. Its layers and any procedural or custom code are ignored.
    pub material: MaterialId,
    /// Places a cube of side 1 about the origin. It projects along -Z, with the top of its maps toward +Y.
    pub transform: Affine3A,
    /// If set, `transform` is in this instance's space, and the decal shows only on it and only while it exists.
    pub on_instance: Option<InstanceId>,
    /// Multiplies the base color, so that alpha fades it out.
    pub tint: Vec4,
    /// It shows only on instances in one of these [layers](super::Instance::layers): by default all.
    pub layers: u32,
    /// It has faded out on a surface that is turned this many radians from its +Z.
    pub max_angle: f32,
}

impl Decal {
    /// One that fills the box.
    pub fn new(material: MaterialId, transform: Affine3A) -> Self {
        Self { material, transform, on_instance: None, tint: Vec4::ONE, layers: u32::MAX, max_angle: 1.4 }
    }

    /// An upright one of this size at a point of a surface, such as a [pick](crate::PickHit) finds.
    pub fn on_surface(material: MaterialId, position: Vec3, normal: Vec3, size: Vec2) -> Self {
        let rotation = Camera::looking_at(normal, Vec3::ZERO).rotation;
        let scale = size.extend(0.5 * size.min_element());
        Self::new(material, Affine3A::from_scale_rotation_translation(scale, rotation, position))
    }
}

impl Scene {
    /// Adds a decal.
    pub fn add_decal(&mut self, decal: Decal) -> Result<DecalId, SceneError> {
        self.hold_decal(&decal)?;
        Ok(self.decals.insert(decal))
    }

    /// Moves or changes a decal. It keeps its place among those that overlap it.
    pub fn replace_decal(&mut self, id: DecalId, decal: Decal) -> Result<(), SceneError> {
        if *self.decals.get(id)? != decal {
            self.hold_decal(&decal)?;
            let old = std::mem::replace(self.decals.get_mut(id)?, decal);
            self.materials.release([old.material].into_iter());
        }
        Ok(())
    }

    /// Removes a decal.
    pub fn remove_decal(&mut self, id: DecalId) -> Result<(), SceneError> {
        let old = self.decals.remove(id)?;
        self.materials.release([old.material].into_iter());
        Ok(())
    }

    /// The decal behind a handle.
    pub fn decal(&self, id: DecalId) -> Result<&Decal, SceneError> {
        self.decals.get(id)
    }

    /// Every decal.
    pub fn decals(&self) -> impl Iterator<Item = (DecalId, &Decal)> {
        self.decals.iter()
    }

    fn hold_decal(&mut self, decal: &Decal) -> Result<(), SceneError> {
        finite(decal.transform.is_finite() && (decal.tint + decal.max_angle).is_finite(), "a decal")?;
        decal.on_instance.map(|id| self.instances.get(id)).transpose()?;
        self.materials.hold([decal.material].into_iter())
    }
}
