//! Vertices as the GPU reads them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use half::f16;

/// A vertex's normal and tangent.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TangentFrame {
    /// Octahedral, signed and normalized.
    pub normal: [i16; 2],
    /// The normal shared by all vertices at this position, which keeps an inverted-hull outline closed.
    pub welded_normal: [i16; 2],
    /// A2B10G10R10, mapped from -1..1. Alpha is the handedness.
    pub tangent: u32,
}

impl TangentFrame {
    pub fn new(normal: Vec3, tangent: Vec4) -> Self {
        let normal = octahedral(normal);
        Self { normal, welded_normal: normal, tangent: packed_tangent(tangent) }
    }
}

pub(super) fn packed_tangent(tangent: Vec4) -> u32 {
    let [x, y, z] =
        ((tangent.truncate().normalize_or(Vec3::X) * 0.5 + 0.5) * 1023.0).round().as_uvec3().to_array();
    let handedness = if tangent.w < 0.0 { 0 } else { 3 };
    x | y << 10 | z << 20 | handedness << 30
}

pub(super) fn packed_color(color: Vec4) -> [u16; 4] {
    (color * 65535.0 + 0.5).as_u16vec4().to_array()
}

/// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
pub(super) fn octahedral(direction: Vec3) -> [i16; 2] {
    let on_octahedron = direction / direction.abs().element_sum();
    let folded = (1.0 - on_octahedron.yx().abs()) * on_octahedron.xy().signum();
    let flat = if on_octahedron.z >= 0.0 { on_octahedron.xy() } else { folded };
    (flat * 32767.0).round().to_array().map(|value| value as i16)
}

/// What a material reads at a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct VertexAttributes {
    pub uvs: [Vec2; 2],
    /// Linear, unsigned and normalized.
    pub color: [u16; 4],
}

/// Four joint indices and their skinning weights.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Influences {
    pub joints: [u16; 4],
    /// Unsigned and normalized. A vertex's weights sum to one over all of its sets.
    pub weights: [u16; 4],
}

/// What one morph target at full weight adds to one vertex.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MorphDelta {
    pub target: u32,
    pub position: Vec3,
    pub normal: [f16; 3],
    pub tangent: [f16; 3],
    pub welded_normal: [f16; 3],
    pub padding: u16,
}

/// What it adds to both sets of coordinates, and to the color.
pub(crate) type AttributeDelta = [[f32; 4]; 2];

/// Morph targets, stored sparsely: each vertex lists only the targets that change it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Morphs {
    pub target_count: u32,
    /// Where each vertex's deltas start, and where the last one's end. It is empty if there is no target.
    pub starts: Vec<u32>,
    pub deltas: Vec<MorphDelta>,
    /// Empty, or one for each delta.
    pub attributes: Vec<AttributeDelta>,
}

impl Morphs {
    /// The places of a vertex's deltas.
    pub fn of_vertex(&self, vertex: usize) -> Range<usize> {
        self.starts.get(vertex..vertex + 2).map_or(0..0, |ends| ends[0] as usize..ends[1] as usize)
    }
}

pub(super) fn halves(direction: Vec3) -> [f16; 3] {
    direction.clamp(Vec3::splat(-6e4), Vec3::splat(6e4)).to_array().map(f16::from_f32)
}

/// A mesh's vertex and index data: a list of points, lines or triangles whose indices are all in range.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Packed {
    pub indices: Vec<u32>,
    pub lods: Vec<super::lod::Lod>,
    pub shadow_proxy: super::shadow_proxy::ShadowProxy,
    /// Only a dense mesh has them. These are of full detail, and its hierarchy may be made later.
    pub clusters: Vec<lavis_shaders::Cluster>,
    pub hierarchy: Option<super::hierarchy::Hierarchy>,
    pub positions: Vec<Vec3>,
    pub tangent_frames: Vec<TangentFrame>,
    pub attributes: Vec<VertexAttributes>,
    /// Set after set, each with one entry for every vertex.
    pub influences: Vec<Influences>,
    pub morphs: Morphs,
}

impl Packed {
    /// A vertex's normal, both UV sets and color.
    pub fn shading_at(&self, vertex: usize) -> [f32; 11] {
        let flat = Vec2::from(self.tangent_frames[vertex].normal.map(|value| f32::from(value) / 32767.0));
        let height = 1.0 - flat.abs().element_sum();
        let Vec3 { x, y, z } = (flat + flat.signum() * height.min(0.0)).extend(height).normalize();
        let VertexAttributes { uvs: [first, second], color } = self.attributes[vertex];
        let [red, green, blue, alpha] = color.map(|value| f32::from(value) / 65535.0);
        [x, y, z, first.x, first.y, second.x, second.y, red, green, blue, alpha]
    }
}
