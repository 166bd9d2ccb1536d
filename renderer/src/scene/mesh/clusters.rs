//! Splits a dense mesh into clusters: compact patches of triangles that are culled, and given detail, one by one.

use glam::{Vec3, Vec4};
use lavis_shaders::Cluster;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Bounds, MeshData, Topology};

/// The most in one. Each cluster is a draw, so they are larger than a mesh shader's.
pub(super) const CLUSTER_TRIANGLES: usize = 256;
/// A mesh with fewer has LODs as a whole.
const MIN_TRIANGLES: usize = 1 << 15;
/// Ordering for a FIFO cache is three times as quick as meshopt's usual way, and nearly as good in a small patch.
const VERTEX_CACHE: u32 = 16;
/// Fewer triangles than this are not worth another thread.
const MIN_PARALLEL: usize = 1 << 14;

impl MeshData {
    pub(super) fn is_dense(&self) -> bool {
        let is_rigid = self.influences.is_empty() && self.morph_targets.is_empty();
        is_rigid
            && !self.keep_order
            && self.topology == Topology::Triangles
            && self.indices.len() >= 3 * MIN_TRIANGLES
    }
}

/// Reorders the triangles into clusters of full detail.
pub(super) fn split(indices: &mut Vec<u32>, positions: &[Vec3]) -> Vec<Cluster> {
    let triangles = indices.as_chunks::<3>().0;
    let middle = |corners: &[u32; 3]| corners.iter().map(|index| positions[*index as usize]).sum::<Vec3>();
    let mut items: Vec<_> = triangles.iter().map(middle).zip(0..).collect();
    let sizes = bisect(&mut items, triangles.len().div_ceil(CLUSTER_TRIANGLES));
    *indices =
        items.into_iter().map(|(_, number)| triangles[number as usize]).collect::<Vec<_>>().into_flattened();

    let (mut rest, mut first) = (&mut indices[..], 0);
    let patches = sizes.into_iter().filter_map(|size| {
        first += 3 * size as u32;
        Some((first - 3 * size as u32, rest.split_off_mut(..3 * size)?))
    });
    let finish = |(first_index, patch): (u32, &mut [u32])| {
        let (vertices, mut local) = localized(patch.iter().copied());
        meshopt::optimize_vertex_cache_fifo_in_place(&mut local, vertices.len(), VERTEX_CACHE);
        patch.iter_mut().zip(local).for_each(|(index, local)| *index = vertices[local as usize]);
        Cluster { first_index, ..describe(patch, positions) }
    };
    patches
        .collect::<Vec<_>>()
        .into_par_iter()
        .with_min_len(MIN_PARALLEL / CLUSTER_TRIANGLES)
        .map(finish)
        .collect()
}

/// Orders points as the leaves of a balanced k-d tree, and returns how many each of `count` leaves has.
fn bisect(items: &mut [(Vec3, u32)], count: usize) -> Vec<usize> {
    if count <= 1 {
        return vec![items.len()];
    }
    let axis = Bounds::of(items.iter().map(|item| item.0)).half_size().max_position();
    let (size, middle) = (items.len(), items.len() * (count / 2) / count);
    items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (low, high) = items.split_at_mut(middle);
    let (mut low, mut high) = (|| bisect(low, count / 2), || bisect(high, count - count / 2));
    <[_; 2]>::from(if size < MIN_PARALLEL { (low(), high()) } else { rayon::join(low, high) }).concat()
}

/// The vertices that some indices use, and the same indices into that list.
pub(super) fn localized(indices: impl Iterator<Item = u32>) -> (Vec<u32>, Vec<u32>) {
    let (mut vertices, mut places) =
        (Vec::new(), FxHashMap::with_capacity_and_hasher(CLUSTER_TRIANGLES, Default::default()));
    let place = |index| {
        *places.entry(index).or_insert_with(|| {
            vertices.push(index);
            vertices.len() as u32 - 1
        })
    };
    let local = indices.map(place).collect();
    (vertices, local)
}

fn describe(indices: &[u32], positions: &[Vec3]) -> Cluster {
    let at = |index: &u32| positions[*index as usize];
    let bounds = Bounds::of(indices.iter().map(at));
    let normal = |[a, b, c]: &[u32; 3]| (at(b) - at(a)).cross(at(c) - at(a)).try_normalize();
    let normals: Vec<_> = indices.as_chunks().0.iter().filter_map(normal).collect();
    let axis = normals.iter().sum::<Vec3>().normalize_or_zero();
    let cosine = normals.iter().map(|normal| normal.dot(axis)).fold(1.0, f32::min).max(0.0);
    Cluster {
        center: bounds.center(),
        // Far from the mesh's origin, the middle is rounded by this much.
        half_size: bounds.half_size() + bounds.center().abs() * 1e-6,
        index_count: indices.len() as u32,
        cone: axis.extend((1.0 - cosine * cosine).sqrt() + 1e-3),
        sphere: bounds.center().extend(bounds.radius()),
        parent_sphere: Vec4::ZERO,
        // Full detail is fine enough at any distance, and a parent that it lacks never is.
        error: -1.0,
        parent_error: f32::MAX,
        ..Default::default()
    }
}
