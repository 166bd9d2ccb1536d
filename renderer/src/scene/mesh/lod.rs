//! Levels of detail (LODs) by meshopt's simplifier: shorter index lists over the mesh's own vertices.

use glam::{Vec3, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::{MeshData, Topology};

const SCHEDULE: Schedule =
    Schedule { tolerances: [0.001, 0.008, 0.04], max_over_mean_error: 3.0, max_triangle_fraction: 0.7 };
const MIN_TRIANGLES: usize = 32;
/// Of the normal, both UV sets, the color and the skin.
const ATTRIBUTE_WEIGHTS: [f32; 15] =
    [2.0, 2.0, 2.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lod {
    pub indices: Vec<u32>,
    /// Its distance from the full-detail mesh, in the mesh's units.
    pub error: f32,
}

/// How a chain of LODs is made.
pub(super) struct Schedule {
    /// The error that each LOD may add to the one before, as a fraction of the mesh's size.
    pub tolerances: [f32; lavis_shaders::MAX_LEVELS as usize - 1],
    /// meshopt's error is a mean over the planes that a vertex stands for. A silhouette shows the worst of them.
    pub max_over_mean_error: f32,
    /// A LOD with more than this fraction of the last one's triangles is not worth a draw of its own.
    pub max_triangle_fraction: f32,
}

impl Schedule {
    /// Finest first. A change of 1 in an attribute counts as its weight in lengths of the edge that it lies along.
    pub fn simplify<const N: usize>(
        &self,
        indices: &[u32],
        positions: &[Vec3],
        attributes: &[[f32; N]],
        weights: [f32; N],
    ) -> Vec<Lod> {
        let mut lods = Vec::<Lod>::new();
        let adapter = VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0);
        let Some(adapter) = adapter.ok().filter(|_| indices.len() >= 3 * MIN_TRIANGLES) else { return lods };
        let (unlocked, size) = (vec![false; positions.len()], meshopt::simplify_scale(&adapter));
        for tolerance in self.tolerances {
            let (finer, so_far) = lods.last().map_or((indices, 0.0), |lod| (&lod.indices, lod.error));
            let mut error = 0.0;
            // Borders are locked, or the parts of one model would come apart.
            let mut indices = meshopt::simplify_with_attributes_and_locks(
                finer,
                &adapter,
                attributes.as_flattened(),
                &weights,
                size_of_val(&weights),
                &unlocked,
                0,
                tolerance,
                SimplifyOptions::LockBorder,
                Some(&mut error),
            );
            if !indices.is_empty() && (indices.len() as f32) < self.max_triangle_fraction * finer.len() as f32
            {
                meshopt::optimize_vertex_cache_in_place(&mut indices, positions.len());
                indices.shrink_to_fit();
                lods.push(Lod { indices, error: so_far + self.max_over_mean_error * error * size });
            }
        }
        lods
    }
}

impl MeshData {
    /// A mesh that morphs has none, since any vertex may matter to some target.
    pub(super) fn lods(&self) -> Vec<Lod> {
        if !self.morph_targets.is_empty() || self.keep_order || self.topology != Topology::Triangles {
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
        let mut weights = ATTRIBUTE_WEIGHTS;
        weights.iter_mut().zip(has).for_each(|(weight, has)| *weight *= f32::from(has));
        let attributes: Vec<_> = (0..self.positions.len()).map(|vertex| self.attributes(vertex)).collect();
        SCHEDULE.simplify(&self.indices, &self.positions, &attributes, weights)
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
    pub(super) fn skin_at(&self, vertex: usize) -> Vec4 {
        let influences =
            self.influences.iter().flat_map(|set| set[vertex].0.into_iter().zip(set[vertex].1.to_array()));
        let point = |joint: u16| (Vec3::new(0.819_17, 0.671_04, 0.549_7) * f32::from(joint)).fract();
        influences.map(|(joint, weight)| point(joint).extend(weight) * weight).sum()
    }
}
