//! What a shadow map needs of a mesh: positions alone. With the seams of normals and UVs welded, it simplifies far
//! more than a camera's LODs can.

use glam::{DVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{
    Bounds, MeshData, Topology,
    lod::{Lod, Schedule},
    weld::{in_cells, on_border},
};

/// A shadow's filter hides the worst of the error, and a level must halve the triangles to be worth its memory.
const SCHEDULE: Schedule =
    Schedule { tolerances: [0.002, 0.012, 0.04], max_over_mean_error: 2.0, max_triangle_fraction: 0.5 };
/// Rounding a shape off leaves at least this much of its area.
const MIN_AREA: f64 = 0.85;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ShadowProxy {
    pub lods: Vec<Lod>,
    /// Whether it is closed and faces outward, so that light from afar always meets a front face first.
    pub is_solid: bool,
}

impl MeshData {
    pub(super) fn shadow_proxy(&self) -> ShadowProxy {
        if self.topology != Topology::Triangles || self.keep_order || !self.morph_targets.is_empty() {
            return ShadowProxy::default();
        }
        let skins: Vec<_> = (0..self.positions.len()).map(|vertex| self.skin_at(vertex)).collect();
        let (vertices, indices) = self.welded(&skins);
        let positions: Vec<_> = vertices.iter().map(|vertex| self.positions[*vertex as usize]).collect();
        let skins: Vec<_> = vertices.iter().map(|vertex| skins[*vertex as usize].to_array()).collect();
        let mut lods =
            SCHEDULE.simplify(&indices, &positions, &skins, [f32::from(!self.influences.is_empty()); 4]);
        let pieces = Pieces::new(&indices, &positions);
        pieces.count_lost_area(&indices, &mut lods);
        lods.iter_mut().flat_map(|lod| &mut lod.indices).for_each(|index| *index = vertices[*index as usize]);
        ShadowProxy { lods, is_solid: pieces.are_solid(&indices) }
    }

    /// One vertex for all that lie at one place and move together, and the triangles over that list.
    fn welded(&self, skins: &[Vec4]) -> (Vec<u32>, Vec<u32>) {
        let in_cells = in_cells(Bounds::of(self.positions.iter().copied()));
        let mut places = FxHashMap::with_capacity_and_hasher(skins.len(), Default::default());
        let mut vertices = Vec::new();
        let place = |(vertex, (position, skin)): (u32, (&Vec3, &Vec4))| {
            let (point, skin) = (in_cells(*position), skin.to_array().map(f32::to_bits));
            // One seam that rounding had left open would keep a mesh from being solid, so the nearest cells count too.
            let nearest = Bounds { min: point.floor(), max: point.ceil() }.corners();
            let own = (point.round().as_ivec3(), skin);
            let known =
                places.get(&own).or_else(|| nearest.iter().find_map(|it| places.get(&(it.as_ivec3(), skin))));
            known.copied().unwrap_or_else(|| {
                places.insert(own, vertices.len() as u32);
                vertices.push(vertex);
                vertices.len() as u32 - 1
            })
        };
        let places: Vec<_> = (0..).zip(self.positions.iter().zip(skins)).map(place).collect();
        let triangles =
            self.indices.as_chunks::<3>().0.iter().map(|it| it.map(|index| places[index as usize]));
        (vertices, triangles.filter(|[a, b, c]| a != b && b != c && c != a).flatten().collect())
    }
}

/// A welded mesh, and which of its vertices are connected.
struct Pieces<'a> {
    positions: &'a [Vec3],
    /// By vertex, the one that stands for its piece.
    roots: Vec<u32>,
}

impl<'a> Pieces<'a> {
    fn new(indices: &[u32], positions: &'a [Vec3]) -> Self {
        let mut parents: Vec<_> = (0..positions.len() as u32).collect();
        let root = |parents: &mut [u32], mut vertex: u32| {
            while parents[vertex as usize] != vertex {
                parents[vertex as usize] = parents[parents[vertex as usize] as usize];
                vertex = parents[vertex as usize];
            }
            vertex
        };
        for triangle in indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| root(&mut parents, vertex));
            (parents[b as usize], parents[c as usize]) = (a, a);
        }
        Self {
            positions,
            roots: (0..positions.len() as u32).map(|vertex| root(&mut parents, vertex)).collect(),
        }
    }

    /// By root, the sum over a piece's triangles, whose corners are relative to that root.
    fn sums(&self, indices: &[u32], of: impl Fn([DVec3; 3]) -> f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.positions.len()];
        for triangle in indices.as_chunks::<3>().0 {
            let root = self.roots[triangle[0] as usize] as usize;
            sums[root] +=
                of(triangle
                    .map(|vertex| (self.positions[vertex as usize] - self.positions[root]).as_dvec3()));
        }
        sums
    }

    /// Each must enclose a positive volume: a room, whose faces look inward, does not.
    fn are_solid(&self, indices: &[u32]) -> bool {
        !indices.is_empty()
            && !on_border(indices, self.positions.len()).contains(&true)
            && self.sums(indices, |[a, b, c]| a.dot(b.cross(c))).into_iter().all(|volume| volume >= 0.0)
    }

    /// A slat collapses for an error of only its thickness, and takes its whole shadow with it. So the area that
    /// pieces lose in that way counts as an error too.
    fn count_lost_area(&self, indices: &[u32], lods: &mut [Lod]) {
        let areas = |indices: &[u32]| self.sums(indices, |[a, b, c]| (b - a).cross(c - a).length() / 2.0);
        let (whole, mut so_far) = (areas(indices), 0.0);
        for lod in lods {
            let losses =
                whole.iter().zip(areas(&lod.indices)).map(|(whole, left)| (MIN_AREA * whole - left).max(0.0));
            so_far = lod.error.max(losses.sum::<f64>().sqrt() as f32).max(so_far);
            lod.error = so_far;
        }
    }
}
