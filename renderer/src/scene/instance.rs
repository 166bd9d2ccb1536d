use glam::Affine3A;

use super::{MaterialId, MeshId};

/// A mesh placed in the world with a material.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// Its shape.
    pub mesh: MeshId,
    /// Its surface.
    pub material: MaterialId,
    /// From the mesh's space to the world's.
    pub transform: Affine3A,
    /// A hidden instance is not drawn, skinned or traced, and casts no shadow.
    #[doc(alias("hide", "hidden"))]
    pub visible: bool,
    /// Whether it casts shadows.
    pub casts_shadows: bool,
    /// Whether it gets outlines.
    #[doc(alias = "outlined")]
    pub inked: bool,
    /// Marks ground, sea or scenery, which is left out of framing and out of the view's scale.
    pub backdrop: bool,
    /// Off for a shell that is no real surface, such as a modelled outline.
    pub(crate) is_traced: bool,
}

impl Instance {
    /// An instance that casts shadows.
    pub fn new(mesh: MeshId, material: MaterialId, transform: Affine3A) -> Self {
        Self {
            mesh,
            material,
            transform,
            visible: true,
            casts_shadows: true,
            inked: true,
            backdrop: false,
            is_traced: true,
        }
    }
}

/// How an instance's mesh is deformed before its transform applies.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias("skinning", "joint matrices"))]
pub struct Pose {
    /// For each joint, from the mesh's space at rest to its space in this pose. Missing ones are identity.
    pub joints: Vec<Affine3A>,
    /// For each morph target. Missing ones are zero.
    pub weights: Vec<f32>,
}
