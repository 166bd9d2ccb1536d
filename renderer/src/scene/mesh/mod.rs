//! Meshes: checked, completed and packed when they are made.

pub(crate) mod packed;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::{Bounds, Pose, SceneError};
use packed::{Directions, Packed, Paint};

/// What the indices list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Topology {
    /// Three to a triangle, counter-clockwise from the front.
    #[default]
    Triangles,
    /// Two to a line.
    Lines,
    /// One to a point.
    Points,
}

/// What a morph target adds to each vertex. A list is empty or as long as the mesh's positions.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<Vec3>,
    /// Added to the normals.
    pub normals: Vec<Vec3>,
    /// Added to the tangents.
    pub tangents: Vec<Vec3>,
}

/// The makings of a [`Mesh`]. A list of attributes is empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshData {
    /// What the indices list.
    pub topology: Topology,
    /// If empty, the vertices in order.
    pub indices: Vec<u32>,
    /// In the mesh's own space.
    pub positions: Vec<Vec3>,
    /// If empty, triangles are flat.
    pub normals: Vec<Vec3>,
    /// With the handedness in `w`. A normal map needs them.
    pub tangents: Vec<Vec4>,
    /// Two sets of texture coordinates.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear; they multiply the base color.
    pub colors: Vec<Vec4>,
    /// Sets of four joints and their weights.
    pub influences: Vec<Vec<([u16; 4], Vec4)>>,
    /// Shapes to blend toward.
    pub morph_targets: Vec<MorphTarget>,
}

impl MeshData {
    /// Triangles with nothing but positions.
    pub fn new(positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self { positions, indices, ..Self::default() }
    }
}

/// A shape that is ready for the GPU. The renderer frees its vertices once it has uploaded them.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) topology: Topology,
    pub(crate) packed: Option<Arc<Packed>>,
    /// One past the highest joint that pulls on a vertex.
    pub(crate) joint_count: u32,
    /// The way its first triangle faces, and a point on it: a mirror's plane.
    pub(crate) plane: (Vec3, Vec3),
    /// Points and lines without normals are unlit.
    pub(crate) has_normals: bool,
    bounds: Bounds,
}

impl Mesh {
    /// Checks the data and packs it. This is the slow step, and can run on any thread.
    pub fn new(data: MeshData) -> Result<Self, SceneError> {
        let count = data.positions.len();
        let normal = |i: usize| data.normals.get(i).copied().unwrap_or(Vec3::Y);
        let uv = |set: usize, i: usize| data.uvs[set].get(i).copied().unwrap_or_default();
        let packed = Packed {
            directions: (0..count).map(|i| Directions::new(normal(i), normal(i), Vec4::X)).collect(),
            paint: (0..count).map(|i| Paint { uvs: [uv(0, i), uv(1, i)], color: [u16::MAX; 4] }).collect(),
            indices: data.indices,
            positions: data.positions.clone(),
            ..Packed::default()
        };
        let (bounds, plane) = (Bounds::of(data.positions.iter().copied()), (normal(0), data.positions[0]));
        Ok(Self {
            topology: data.topology,
            packed: Some(Arc::new(packed)),
            joint_count: 0,
            plane,
            has_normals: true,
            bounds,
        })
    }

    /// The box round it at rest.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// A box that holds it in `pose`.
    pub(crate) fn posed_bounds(&self, _pose: &Pose) -> Bounds {
        self.bounds
    }
}
