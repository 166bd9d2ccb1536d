//! Normals that the data lacks: flat ones, replacements for zero ones, and welded ones for outlines.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{Bounds, MeshData, Topology};

/// Vertices closer than the mesh's size over this are at one position.
const WELD_CELLS: f32 = (1 << 19) as f32;

impl MeshData {
    /// Leaves a unit normal at each vertex, but for points and lines that came with none.
    pub(super) fn complete_normals(&mut self) {
        if self.normals.is_empty() && self.topology == Topology::Triangles {
            self.flatten();
        }
        self.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        if self.normals.contains(&Vec3::ZERO) {
            let smooth = self.summed_face_normals(self.positions.len(), |vertex| vertex as usize);
            for (normal, smooth) in self.normals.iter_mut().zip(smooth) {
                if *normal == Vec3::ZERO {
                    *normal = smooth.normalize_or(Vec3::Y);
                }
            }
        }
    }

    /// Gives each triangle its own vertices, with its normal at rest and in each morph target.
    fn flatten(&mut self) {
        let sources = std::mem::take(&mut self.indices);
        self.gather(&sources);
        self.list_indices();
        let faces = self.positions.as_chunks::<3>().0;
        self.normals = faces.iter().flat_map(|&face| [face_normal(face); 3]).collect();
        // glTF ignores tangents that come without normals.
        self.tangents.clear();
        for target in &mut self.morph_targets {
            let turn = |(face, deltas): (&[Vec3; 3], &[Vec3; 3])| {
                [face_normal(std::array::from_fn(|i| face[i] + deltas[i])) - face_normal(*face); 3]
            };
            target.normals = faces.iter().zip(target.positions.as_chunks().0).flat_map(turn).collect();
            target.tangents.clear();
        }
    }

    /// For each vertex, the sum of the normals of the faces that meet at its position.
    pub(super) fn welded_normals(&self, bounds: Bounds) -> Vec<Vec3> {
        let (center, scale) = (bounds.center(), WELD_CELLS / bounds.half_size().max_element());
        let mut cells = FxHashMap::with_capacity_and_hasher(self.positions.len(), Default::default());
        let group = |&position: &Vec3| {
            let next = cells.len() as u32;
            *cells.entry(((position - center) * scale).round().as_ivec3()).or_insert(next)
        };
        let groups: Vec<u32> = self.positions.iter().map(group).collect();
        let sums = self.summed_face_normals(cells.len(), |vertex| groups[vertex as usize] as usize);
        // The two sides of a thin card cancel, and what is left of them is noise.
        let welded = |&group: &u32| Some(sums[group as usize]).filter(|sum| sum.length() > 1e-3);
        groups.iter().map(|group| welded(group).unwrap_or_default()).collect()
    }

    /// Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", 1998: each face counts by
    /// its angle at the vertex, so the sum does not depend on how a polygon was cut into triangles.
    fn summed_face_normals(&self, group_count: usize, group_of: impl Fn(u32) -> usize) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; group_count];
        for &triangle in self.triangles() {
            let corners = triangle.map(|vertex| self.positions[vertex as usize]);
            let normal = face_normal(corners);
            let edges = [0, 1, 2].map(|i| (corners[(i + 1) % 3] - corners[i]).normalize_or_zero());
            for (i, vertex) in triangle.into_iter().enumerate() {
                let cosine = -edges[i].dot(edges[(i + 2) % 3]);
                sums[group_of(vertex)] += normal * cosine.clamp(-1.0, 1.0).acos();
            }
        }
        sums
    }

    /// The normal of the first triangle that has an area, and one of its corners.
    pub(super) fn first_plane(&self) -> (Vec3, Vec3) {
        self.triangles()
            .iter()
            .map(|triangle| triangle.map(|vertex| self.positions[vertex as usize]))
            .map(|corners| (face_normal(corners), corners[0]))
            .find(|(normal, _)| *normal != Vec3::ZERO)
            .unwrap_or((Vec3::Y, Vec3::ZERO))
    }

    fn triangles(&self) -> &[[u32; 3]] {
        if self.topology == Topology::Triangles { self.indices.as_chunks().0 } else { &[] }
    }
}

/// Zero without an area. In f64, since the square of an area soon leaves the range of f32.
fn face_normal(corners: [Vec3; 3]) -> Vec3 {
    let [a, b, c] = corners.map(DVec3::from);
    (b - a).cross(c - a).normalize_or_zero().as_vec3()
}
