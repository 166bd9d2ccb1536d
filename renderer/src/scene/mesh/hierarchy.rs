//! A dense mesh's hierarchy of clusters. Neighbors are grouped, halved with the group's border locked, and split again,
//! so any cut through the levels has no cracks. Karis, Stubbe and Wihlidal, "A Deep Dive into Nanite", 2021.

use glam::{Vec3, Vec4};
use lavis_shaders::{Cluster, MAX_LEVELS};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;

use super::{
    Bounds,
    clusters::{localized, split},
    lod::Lod,
    packed::Packed,
};

const GROUP_CLUSTERS: usize = 8;
/// A group that keeps more of its triangles than this is left as it is, and tried again among other neighbors.
const MAX_KEPT: f32 = 0.85;
/// A change of 1 in the normal, both UV sets or the color counts as this many lengths of the edge that it lies along.
const ATTRIBUTE_WEIGHTS: [f32; 11] = [0.7, 0.7, 0.7, 4.0, 4.0, 4.0, 4.0, 1.0, 1.0, 1.0, 1.0];
/// A LOD of the whole mesh has at most this fraction of the last one's triangles.
const LOD_FRACTION: f32 = 0.2;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Hierarchy {
    /// Those of full detail, and then the others. Their indices count on from the mesh's own into `indices`.
    pub clusters: Vec<Cluster>,
    pub indices: Vec<u32>,
    /// Cuts through it, for a mesh that has too many instances to be culled by the cluster.
    pub lods: Vec<Lod>,
}

/// The clusters that stand in for a group.
struct Simplified {
    clusters: Vec<Cluster>,
    indices: Vec<u32>,
}

impl Hierarchy {
    /// It uses one thread unless it `is_urgent`. The result is the same.
    pub fn build(mesh: &Packed, is_urgent: bool) -> Self {
        let mut new = Self { clusters: mesh.clusters.clone(), ..Self::default() };
        let mut level: Vec<_> = (0..new.clusters.len()).collect();
        let mut lod_size = mesh.indices.len();
        while level.len() > 1 {
            let (groups, size) = (new.groups(mesh, &level), new.index_count(&level));
            let work = groups.par_iter().with_min_len(if is_urgent { 1 } else { usize::MAX });
            let results: Vec<_> = work.map(|group| new.simplify(mesh, group)).collect();
            level.clear();
            for (group, result) in groups.into_iter().zip(results) {
                let Some(Simplified { clusters, indices }) = result else {
                    level.extend(group);
                    continue;
                };
                for child in group {
                    let child = &mut new.clusters[child];
                    (child.parent_sphere, child.parent_error) = (clusters[0].sphere, clusters[0].error);
                }
                let start = (mesh.indices.len() + new.indices.len()) as u32;
                level.extend((new.clusters.len()..).take(clusters.len()));
                new.clusters.extend(
                    clusters.into_iter().map(|it| Cluster { first_index: start + it.first_index, ..it }),
                );
                new.indices.extend(indices);
            }
            let left = new.index_count(&level);
            let is_last = level.len() <= 1 || left as f32 > 0.95 * size as f32;
            if left as f32 <= lod_size as f32 * if is_last { 0.7 } else { LOD_FRACTION } {
                lod_size = left;
                new.add_lod(mesh, &level);
            }
            if is_last {
                break;
            }
        }
        new
    }

    fn indices_of<'a>(&'a self, mesh: &'a Packed, cluster: usize) -> &'a [u32] {
        let (first, count) =
            (self.clusters[cluster].first_index as usize, self.clusters[cluster].index_count as usize);
        &first
            .checked_sub(mesh.indices.len())
            .map_or_else(|| &mesh.indices[first..], |first| &self.indices[first..])[..count]
    }

    fn index_count(&self, clusters: &[usize]) -> usize {
        clusters.iter().map(|cluster| self.clusters[*cluster].index_count as usize).sum()
    }

    /// Groups share as many vertices as they can, so a border that was locked at one level is inside a group at the next.
    fn groups(&self, mesh: &Packed, level: &[usize]) -> Vec<Vec<usize>> {
        let Ok(positions) =
            VertexDataAdapter::new(bytemuck::cast_slice(&mesh.positions), size_of::<Vec3>(), 0)
        else {
            return vec![level.to_vec()];
        };
        let (mut vertices, mut counts, mut numbers) = (Vec::new(), Vec::new(), vec![0; level.len()]);
        for &cluster in level {
            let (own, _) = localized(self.indices_of(mesh, cluster).iter().copied());
            counts.push(own.len() as u32);
            vertices.extend(own);
        }
        let count = meshopt::partition_clusters_with_positions(
            &mut numbers,
            &vertices,
            &counts,
            &positions,
            GROUP_CLUSTERS,
        );
        let mut groups = vec![Vec::new(); count];
        level.iter().zip(numbers).for_each(|(cluster, number)| groups[number as usize].push(*cluster));
        groups
    }

    fn simplify(&self, mesh: &Packed, group: &[usize]) -> Option<Simplified> {
        let (vertices, local) =
            localized(group.iter().flat_map(|cluster| self.indices_of(mesh, *cluster)).copied());
        let positions: Vec<_> = vertices.iter().map(|vertex| mesh.positions[*vertex as usize]).collect();
        let attributes: Vec<_> = vertices.iter().map(|vertex| mesh.shading_at(*vertex as usize)).collect();
        // An attribute that does not vary gets no weight, and so costs nothing.
        let varies = |index: usize| attributes.iter().any(|own| own[index] != attributes[0][index]);
        let weights: [_; ATTRIBUTE_WEIGHTS.len()] =
            std::array::from_fn(|index| if varies(index) { ATTRIBUTE_WEIGHTS[index] } else { 0.0 });
        let mut added = 0.0;
        let mut indices = meshopt::simplify_with_attributes_and_locks(
            &local,
            &VertexDataAdapter::new(bytemuck::cast_slice(&positions), size_of::<Vec3>(), 0).ok()?,
            attributes.as_flattened(),
            &weights,
            size_of_val(&weights),
            &vec![false; vertices.len()],
            local.len() / 6 * 3,
            f32::MAX,
            SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute,
            Some(&mut added),
        );
        if indices.is_empty() || indices.len() as f32 > MAX_KEPT * local.len() as f32 || !added.is_finite() {
            return None;
        }
        let children = group.iter().map(|cluster| &self.clusters[*cluster]);
        let level = children.clone().map(|child| child.level + 1).fold(0, u32::max);
        let sphere = enclosing(children.clone().map(|child| child.sphere));
        // The errors of two steps are independent. The factor keeps a parent's larger through any rounding.
        let error = children.map(|child| child.error).fold(0.0, f32::max).hypot(added) * 1.001;
        let clusters = split(&mut indices, &positions)
            .into_iter()
            .map(|it| Cluster { sphere, error, level, ..it })
            .collect();
        indices.iter_mut().for_each(|index| *index = vertices[*index as usize]);
        Some(Simplified { clusters, indices })
    }

    /// If there are too many, the finest goes: it takes the most memory, and saves the least.
    fn add_lod(&mut self, mesh: &Packed, level: &[usize]) {
        let indices = level.iter().flat_map(|cluster| self.indices_of(mesh, *cluster)).copied().collect();
        let error = level.iter().map(|cluster| self.clusters[*cluster].error).fold(0.0, f32::max);
        self.lods.push(Lod { indices, error });
        self.lods.drain(..self.lods.len().saturating_sub(MAX_LEVELS as usize - 1));
    }
}

fn enclosing(spheres: impl Iterator<Item = Vec4> + Clone) -> Vec4 {
    let center =
        Bounds::of(spheres.clone().flat_map(|it| [it.truncate() - it.w, it.truncate() + it.w])).center();
    center.extend(spheres.map(|it| center.distance(it.truncate()) + it.w).fold(0.0, f32::max) * 1.001)
}
