//! What a shadow map needs of a mesh: positions alone. With the seams of normals and UVs welded, it simplifies far
//! more than a camera's LODs can.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{
    Bounds, MeshData, Topology,
    lod::{Lod, Schedule},
    weld::{in_cells, on_border},
};

/// A shadow's filter hides the worst of the error, and a level must halve the triangles to be worth its memory.
const SCHEDULE: Schedule =
    Schedule { tolerances: [0.002, 0.012, 0.04], max_over_mean_error: 2.0, max_triangle_fraction: 0.5 };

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
        lods.iter_mut().flat_map(|lod| &mut lod.indices).for_each(|index| *index = vertices[*index as usize]);
        ShadowProxy { lods, is_solid: is_solid(&indices, &positions) }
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

/// Each connected piece must enclose a positive volume: a room, whose faces look inward, does not.
fn is_solid(indices: &[u32], positions: &[Vec3]) -> bool {
    if indices.is_empty() || on_border(indices, positions.len()).contains(&true) {
        return false;
    }
    let mut parents: Vec<_> = (0..positions.len() as u32).collect();
    let root = |parents: &mut [u32], mut vertex: u32| {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    };
    let triangles = indices.as_chunks::<3>().0;
    for triangle in triangles {
        let [a, b, c] = triangle.map(|vertex| root(&mut parents, vertex));
        (parents[b as usize], parents[c as usize]) = (a, a);
    }
    let mut volumes = vec![0.0; positions.len()];
    for triangle in triangles {
        let piece = root(&mut parents, triangle[0]) as usize;
        let [a, b, c] = triangle.map(|vertex| (positions[vertex as usize] - positions[piece]).as_dvec3());
        volumes[piece] += a.dot(b.cross(c));
    }
    volumes.into_iter().all(|volume| volume >= 0.0)
}
