//! Normals that the data lacks: flat ones, and replacements for zero ones.

use glam::{DVec3, Vec3};

use super::{MeshData, Topology};

const MIN_SHARED_FLAT_TRIANGLES: usize = 1 << 16;

impl MeshData {
    /// Leaves a unit normal at each vertex, but for points and lines that came with none.
    pub(super) fn complete_normals(&mut self) {
        if self.normals.is_empty() && self.topology == Topology::Triangles {
            self.flatten();
        }
        self.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        if self.normals.contains(&Vec3::ZERO) {
            let smooth = self.smooth_normals();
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

    /// A large mesh with no normals keeps its vertices shared, and its shaders find each triangle's normal. Giving
    /// every corner a vertex of its own would take six times the memory. Returns whether it is such a mesh.
    pub(super) fn share_flat_vertices(&mut self) -> bool {
        if !self.normals.is_empty() || self.triangles().len() < MIN_SHARED_FLAT_TRIANGLES {
            return false;
        }
        self.tangents.clear();
        let is_bare = self.colors.is_empty()
            && self.uvs.iter().all(Vec::is_empty)
            && self.influences.is_empty()
            && self.morph_targets.is_empty();
        if is_bare && self.positions.len() > self.indices.len() / 2 {
            let (count, remap) = meshopt::generate_vertex_remap(&self.positions, Some(&self.indices));
            self.indices.iter_mut().for_each(|index| *index = remap[*index as usize]);
            self.positions = meshopt::remap_vertex_buffer(&self.positions, count, &remap);
        }
        self.normals = vec![Vec3::ZERO; self.positions.len()];
        true
    }

    fn smooth_normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for &triangle in self.triangles() {
            let normals = corner_normals(triangle.map(|vertex| self.positions[vertex as usize]));
            triangle.into_iter().zip(normals).for_each(|(vertex, normal)| sums[vertex as usize] += normal);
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

/// Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", 1998: a face counts by its angle at each
/// corner, so a sum does not depend on how a polygon was cut into triangles.
pub(super) fn corner_normals(corners: [Vec3; 3]) -> [Vec3; 3] {
    let normal = face_normal(corners);
    let edges = [0, 1, 2].map(|i| (corners[(i + 1) % 3] - corners[i]).normalize_or_zero());
    [0, 1, 2].map(|i| normal * (-edges[i].dot(edges[(i + 2) % 3])).clamp(-1.0, 1.0).acos())
}

/// Zero without an area. In f64, since the square of an area soon leaves the range of f32.
pub(crate) fn face_normal(corners: [Vec3; 3]) -> Vec3 {
    let [a, b, c] = corners.map(DVec3::from);
    (b - a).cross(c - a).normalize_or_zero().as_vec3()
}
