//! Levels of detail (LODs) by meshopt's simplifier: shorter index lists over the mesh's own vertices.

use glam::{Vec3, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::{MeshData, Topology};

/// The error that each LOD may add to the one before, as a fraction of the mesh's size.
const TOLERANCES: [f32; lavis_shaders::MAX_LEVELS as usize - 1] = [0.001, 0.008, 0.04];
/// A LOD with more than this fraction of the last one's triangles is not worth a draw of its own.
const MAX_TRIANGLE_FRACTION: f32 = 0.7;
/// meshopt's error is a mean over the planes that a vertex stands for. A silhouette shows the worst of them.
const MAX_OVER_MEAN_ERROR: f32 = 3.0;
const MIN_TRIANGLES: usize = 32;
/// The error of a change of 1 in the normal, both UV sets, the color and the skin, relative to the mesh's size.
const ATTRIBUTE_WEIGHTS: [f32; 15] =
    [2.0, 2.0, 2.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lod {
    pub indices: Vec<u32>,
    /// Its distance from the full-detail mesh, in the mesh's units.
    pub error: f32,
}

impl MeshData {
    /// Finest first. A mesh that morphs has none, since any vertex may matter to some target.
    pub(super) fn lods(&self) -> Vec<Lod> {
        let stride = size_of::<Vec3>();
        let Ok(positions) = VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), stride, 0) else {
            return Vec::new();
        };
        if !self.morph_targets.is_empty()
            || self.keep_order
            || self.topology != Topology::Triangles
            || self.indices.len() < 3 * MIN_TRIANGLES
        {
            return Vec::new();
        }
        // Attributes that the mesh lacks get no weight, and so cost nothing.
        let has = [
            (3, !self.normals.is_empty()),
            (2, !self.uvs[0].is_empty()),
            (2, !self.uvs[1].is_empty()),
            (4, !self.colors.is_empty()),
            (4, !self.influences.is_empty()),
        ];
        let has = has.into_iter().flat_map(|(count, has)| std::iter::repeat_n(has, count));
        let weights: Vec<_> = ATTRIBUTE_WEIGHTS
            .into_iter()
            .zip(has)
            .map(|(weight, has)| if has { weight } else { 0.0 })
            .collect();
        let attributes: Vec<_> = (0..self.positions.len()).map(|vertex| self.attributes(vertex)).collect();
        let (unlocked, size) = (vec![false; self.positions.len()], meshopt::simplify_scale(&positions));

        let mut lods = Vec::<Lod>::new();
        for tolerance in TOLERANCES {
            let (finer, so_far) = lods.last().map_or((&self.indices, 0.0), |lod| (&lod.indices, lod.error));
            let mut error = 0.0;
            // Borders are locked, or the parts of one model would come apart.
            let mut indices = meshopt::simplify_with_attributes_and_locks(
                finer,
                &positions,
                attributes.as_flattened(),
                &weights,
                size_of_val(&ATTRIBUTE_WEIGHTS),
                &unlocked,
                0,
                tolerance,
                SimplifyOptions::LockBorder,
                Some(&mut error),
            );
            if !indices.is_empty() && (indices.len() as f32) < MAX_TRIANGLE_FRACTION * finer.len() as f32 {
                meshopt::optimize_vertex_cache_in_place(&mut indices, self.positions.len());
                lods.push(Lod { indices, error: so_far + MAX_OVER_MEAN_ERROR * error * size });
            }
        }
        lods
    }

    fn attributes(&self, vertex: usize) -> [f32; ATTRIBUTE_WEIGHTS.len()] {
        let normal = self.normals.get(vertex).copied().unwrap_or_default();
        let [first, second] = self.uvs.each_ref().map(|set| set.get(vertex).copied().unwrap_or_default());
        let [red, green, blue, alpha] = self.colors.get(vertex).unwrap_or(&Vec4::ONE).to_array();
        let [a, b, c, d] = self.skin_at(vertex).to_array();
        [
            normal.x, normal.y, normal.z, first.x, first.y, second.x, second.y, red, green, blue, alpha, a,
            b, c, d,
        ]
    }

    /// Differs where vertices would move apart. Each joint has a point of its own, and the last number curves across
    /// a blend of joints, as a bent limb does.
    fn skin_at(&self, vertex: usize) -> Vec4 {
        let influences =
            self.influences.iter().flat_map(|set| set[vertex].0.into_iter().zip(set[vertex].1.to_array()));
        let point = |joint: u16| (Vec3::new(0.819_17, 0.671_04, 0.549_7) * f32::from(joint)).fract();
        influences.map(|(joint, weight)| point(joint).extend(weight) * weight).sum()
    }
}
