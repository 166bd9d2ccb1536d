//! Welded normals: one for all vertices at a position, along which an inverted hull is pushed out without tearing.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    Bounds,
    normals::corner_normals,
    packed::{Packed, halves, octahedral},
};

/// Vertices closer than the mesh's size over this are at one position.
const WELD_CELLS: f32 = (1 << 19) as f32;

/// The group of a vertex that needs no welding, and keeps its own normal.
const ALONE: u32 = u32::MAX;

/// Welds the triangles of one shape, at rest and in each morph target. Each part comes with the place of its origin.
pub(super) fn weld(parts: &mut [(&mut Packed, Vec3)]) {
    let placed =
        |(packed, origin): &(&mut Packed, Vec3)| Bounds::of(packed.positions.iter().map(|it| it + origin));
    let bounds = parts.iter().map(placed).fold(Bounds::EMPTY, Bounds::union);
    let in_cells = in_cells(bounds);
    let open: Vec<_> = parts.iter().map(|(packed, _)| may_tear(packed)).collect();
    let vertex_count = open.iter().flatten().filter(|is_open| **is_open).count();
    let mut cells = FxHashMap::with_capacity_and_hasher(vertex_count, Default::default());
    let mut group_at = |position: Vec3| {
        let next = cells.len() as u32;
        *cells.entry(in_cells(position).round().as_ivec3()).or_insert(next)
    };
    let groups: Vec<Vec<u32>> = parts
        .iter()
        .zip(open)
        .map(|((packed, origin), open)| {
            packed
                .positions
                .iter()
                .zip(open)
                .map(|(it, is_open)| if is_open { group_at(it + origin) } else { ALONE })
                .collect()
        })
        .collect();
    let shape = Shape {
        parts: parts.iter().map(|(packed, _)| &**packed).collect(),
        groups: &groups,
        group_count: cells.len(),
    };
    drop(cells);

    let at_rest = shape.normals(None);
    let changes: Vec<_> = shape
        .deltas_by_target()
        .into_par_iter()
        .flat_map_iter(|deltas| shape.turns(deltas, &at_rest))
        .collect();
    for (Delta { part, index, .. }, turn) in changes {
        parts[part].0.morphs.deltas[index].welded_normal = halves(turn);
    }
    for ((packed, _), groups) in parts.iter_mut().zip(&groups) {
        for (frame, group) in packed.tangent_frames.iter_mut().zip(groups) {
            frame.welded_normal =
                at_rest.get(*group as usize).copied().and_then(usable).map_or(frame.normal, octahedral);
        }
    }
}

/// Takes positions within these bounds to the grid on which they are welded.
pub(super) fn in_cells(bounds: Bounds) -> impl Fn(Vec3) -> Vec3 {
    let (center, scale) = (bounds.center(), WELD_CELLS / bounds.half_size().max_element());
    move |position| (position - center) * scale
}

/// By vertex. Of a dense mesh only the borders count, since welding all of it would take longer than reading it.
fn may_tear(packed: &Packed) -> Vec<bool> {
    if packed.clusters.is_empty() {
        return vec![true; packed.positions.len()];
    }
    on_border(&packed.indices, packed.positions.len())
}

/// By vertex, whether its fan of triangles is open.
pub(super) fn on_border(indices: &[u32], vertex_count: usize) -> Vec<bool> {
    // In a closed fan each neighbor comes once before the vertex and once after, so their hashes cancel.
    let hash = |vertex: u32| vertex.wrapping_mul(0x9e37_79b1).rotate_left(15).wrapping_mul(0x85eb_ca6b);
    let mut balances = vec![0u32; vertex_count];
    for &[a, b, c] in indices.as_chunks::<3>().0 {
        for [vertex, next, last] in [[a, b, c], [b, c, a], [c, a, b]] {
            let balance = &mut balances[vertex as usize];
            *balance = balance.wrapping_add(hash(next)).wrapping_sub(hash(last));
        }
    }
    balances.into_iter().map(|balance| balance != 0).collect()
}

/// The two sides of a thin card cancel, and what is left of them is noise.
fn usable(sum: Vec3) -> Option<Vec3> {
    (sum.length() > 1e-3).then(|| sum.normalize())
}

struct Shape<'a> {
    parts: Vec<&'a Packed>,
    /// By part and vertex, which position it is at.
    groups: &'a [Vec<u32>],
    group_count: usize,
}

#[derive(Clone, Copy)]
struct Delta {
    part: usize,
    vertex: usize,
    index: usize,
}

impl Shape<'_> {
    fn deltas_by_target(&self) -> Vec<Vec<Delta>> {
        let count = self.parts.iter().map(|packed| packed.morphs.target_count).max().unwrap_or(0);
        let mut lists = vec![Vec::new(); count as usize];
        for (part, packed) in
            self.parts.iter().enumerate().filter(|(_, packed)| packed.morphs.target_count > 0)
        {
            for vertex in 0..packed.positions.len() {
                for index in packed.morphs.of_vertex(vertex) {
                    lists[packed.morphs.deltas[index].target as usize].push(Delta { part, vertex, index });
                }
            }
        }
        lists
    }

    /// How one target turns the welded normals of the vertices that it moves.
    fn turns(&self, mut deltas: Vec<Delta>, at_rest: &[Vec3]) -> Vec<(Delta, Vec3)> {
        let shift = |delta: &Delta| self.parts[delta.part].morphs.deltas[delta.index].position;
        deltas.retain(|delta| shift(delta) != Vec3::ZERO);
        let mut shifts: Vec<_> = self.parts.iter().map(|packed| vec![None; packed.positions.len()]).collect();
        deltas.iter().for_each(|delta| shifts[delta.part][delta.vertex] = Some(shift(delta)));
        let morphed = self.normals(Some(&shifts));
        let turn = |delta: Delta| {
            let group = self.groups[delta.part][delta.vertex] as usize;
            Some((delta, usable(morphed[group])? - usable(at_rest[group])?))
        };
        deltas.into_iter().filter_map(turn).collect()
    }

    /// By position, the sum of the normals of the faces that meet there. With `shifts`, only of the faces that move.
    fn normals(&self, shifts: Option<&[Vec<Option<Vec3>>]>) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.group_count];
        for (part, packed) in self.parts.iter().enumerate() {
            for &[a, b, c] in packed.indices.as_chunks::<3>().0 {
                let face = [a as usize, b as usize, c as usize];
                let moves = shifts.map(|all| [all[part][face[0]], all[part][face[1]], all[part][face[2]]]);
                let groups =
                    [self.groups[part][face[0]], self.groups[part][face[1]], self.groups[part][face[2]]];
                if groups != [ALONE; 3] && !matches!(moves, Some([None, None, None])) {
                    let corner =
                        |i: usize| packed.positions[face[i]] + moves.and_then(|it| it[i]).unwrap_or_default();
                    for (group, normal) in
                        groups.into_iter().zip(corner_normals([corner(0), corner(1), corner(2)]))
                    {
                        sums.get_mut(group as usize).into_iter().for_each(|sum| *sum += normal);
                    }
                }
            }
        }
        sums
    }
}
