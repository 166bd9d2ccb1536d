use glam::{Affine3A, Mat3A, Vec3};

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
    /// Whether it is never seen, though it still casts shadows and blocks traced light.
    pub shadow_only: bool,
    /// A bit for each layer that it lies in: by default the first. Views and lights choose instances by them.
    #[doc(alias("layer mask", "render layers", "cull mask"))]
    pub layers: u32,
    /// Makes it a billboard, which each view sees turned toward itself.
    #[doc(alias("billboard", "sprite"))]
    pub facing: Facing,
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
            shadow_only: false,
            layers: 1,
            facing: Facing::Fixed,
            inked: true,
            backdrop: false,
            is_traced: true,
        }
    }

    pub(crate) fn has_shadow(&self) -> bool {
        self.casts_shadows && self.facing == Facing::Fixed
    }

    pub(crate) fn meets_rays(&self) -> bool {
        self.is_traced && self.visible && self.facing == Facing::Fixed
    }

    /// Whether a view of every layer might still leave it out.
    pub(crate) fn is_layered(&self) -> bool {
        self.layers != 1 || self.shadow_only
    }

    /// The transform of its box, as `instance_row.glsl` has it.
    pub(crate) fn bounding_transform(&self) -> Affine3A {
        if self.facing == Facing::Fixed {
            return self.transform;
        }
        let scale =
            [0, 1, 2].map(|axis| self.transform.matrix3.col(axis).length()).into_iter().fold(0.0, f32::max);
        Affine3A { matrix3: Mat3A::from_diagonal(Vec3::splat(scale)), ..self.transform }
    }
}

/// How an instance turns about its origin for each view. A billboard keeps its scale, and its roll about Z.
/// It casts no shadow, and rays miss it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Facing {
    /// It does not.
    #[default]
    Fixed,
    /// Its X and Y run across and up the picture, as for a label or an icon.
    Screen,
    /// Its +Z turns toward the eye about the world's Y, as for a tree.
    Upright,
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

impl Pose {
    /// Overwrites it in place, and returns whether that changed it.
    pub(crate) fn assign(
        &mut self,
        joints: impl ExactSizeIterator<Item = Affine3A>,
        weights: &[f32],
    ) -> bool {
        let mut has_changed = self.weights != weights || self.joints.len() != joints.len();
        weights.clone_into(&mut self.weights);
        self.joints.resize(joints.len(), Affine3A::IDENTITY);
        for (old, new) in self.joints.iter_mut().zip(joints) {
            has_changed = has_changed || *old != new;
            *old = new;
        }
        has_changed
    }
}
