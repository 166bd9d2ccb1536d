use glam::{Affine3A, DAffine3, DVec3, Quat, Vec3};

use crate::scene::{Camera, InstanceId, LightId};

/// A node of the transform hierarchy. Its transform is its parent's × `base` × translation × rotation × scale.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Its name.
    pub name: String,
    /// The index of an earlier node.
    pub parent: Option<usize>,
    /// What no clip changes between the parent and this node.
    pub base: DAffine3,
    /// At rest.
    pub translation: DVec3,
    /// At rest.
    pub rotation: Quat,
    /// At rest.
    pub scale: Vec3,
    /// The morph weights, at rest, of the instances bound to it.
    pub weights: Vec<f32>,
}

impl Node {
    /// An unturned node at `translation` from its parent.
    pub fn new(parent: Option<usize>, translation: Vec3) -> Self {
        Self {
            name: String::new(),
            parent,
            base: DAffine3::IDENTITY,
            translation: translation.as_dvec3(),
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            weights: Vec::new(),
        }
    }
}

/// The joints that a mesh's influences index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    /// Each joint's node, and its inverse bind matrix: from the mesh's space to the joint's.
    pub joints: Vec<(usize, Affine3A)>,
}

/// Something that follows a node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// An instance that takes the node's transform.
    Instance(InstanceId),
    /// An instance that takes the node's transform and morph weights.
    Morphed(InstanceId),
    /// An instance that the skin of this index places and bends. It takes only the node's morph weights.
    Skinned(InstanceId, usize),
    /// A light, which shines along the node's -Z.
    Light(LightId),
    /// The rig's camera of this index.
    Camera(usize),
}

/// Ties something to a node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// The node's index.
    pub node: usize,
    /// What follows it.
    pub bound: Target,
    /// From that thing's space to the node's.
    pub offset: DAffine3,
}

impl Binding {
    /// A binding with no offset.
    pub fn new(node: usize, bound: Target) -> Self {
        Self { node, bound, offset: DAffine3::IDENTITY }
    }
}

impl Camera {
    /// The same lens, placed and aimed by a transform whose scale is ignored.
    pub(crate) fn placed(self, transform: &Affine3A) -> Self {
        let back = Vec3::from(transform.z_axis).normalize_or(Vec3::Z);
        let right = Vec3::from(transform.y_axis).cross(back).normalize_or(back.any_orthonormal_vector());
        let rotation = Quat::from_mat3(&glam::Mat3::from_cols(right, back.cross(right), back));
        Self { position: transform.translation.into(), rotation, ..self }
    }
}

impl crate::scene::Light {
    /// The same light, placed and aimed by a transform whose scale is ignored.
    pub(crate) fn placed(self, transform: &Affine3A) -> Self {
        let direction = Vec3::from(-transform.z_axis).normalize_or(Vec3::NEG_Z);
        Self { position: transform.translation.into(), direction, ..self }
    }
}
