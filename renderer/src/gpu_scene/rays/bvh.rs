//! Builds a bounding volume hierarchy (BVH) by the surface area heuristic (SAH), with bins.
//! Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007.

use std::collections::VecDeque;

use lavis_shaders::{BVH_COUNT_SHIFT, BVH_LEAF, BVH_MAX_DEPTH, BVH_NONE, BvhChild, BvhNode};

use crate::scene::Bounds;

const BINS: usize = 16;
/// The cost of visiting a node, in tests of an item.
const NODE_COST: f32 = 1.5;

/// A tree in the layout of `bvh_layout.glsl`, whose nodes and items are numbered from 0.
#[derive(Default)]
pub(super) struct Bvh {
    pub root: u32,
    /// In breadth-first order.
    pub nodes: Vec<BvhNode>,
    /// Where each level of nodes starts, and then where the last one ends.
    pub levels: Vec<u32>,
    /// The items in the order that leaves name them by.
    pub order: Vec<u32>,
}

impl Bvh {
    /// Each item is a box and its number.
    pub fn new(mut items: Vec<(Bounds, u32)>, max_leaf_size: usize) -> Self {
        let mut bvh = Self { root: BVH_NONE, ..Self::default() };
        let mut waiting = VecDeque::from_iter((!items.is_empty()).then_some((0..items.len(), 0, None)));
        while let Some((range, depth, parent)) = waiting.pop_front() {
            let own = &mut items[range.clone()];
            let bounds = own.iter().fold(Bounds::EMPTY, |all, (bounds, _)| all.union(*bounds));
            let reference = match split(own, bounds, max_leaf_size, BVH_MAX_DEPTH - depth) {
                None => BVH_LEAF | (range.len() as u32 - 1) << BVH_COUNT_SHIFT | range.start as u32,
                Some(count) => {
                    let (node, middle) = (bvh.nodes.len(), range.start + count);
                    bvh.levels.resize(depth as usize + 1, node as u32);
                    let parent = parent.map_or(0, |(node, side)| 2 * node + side) as u32;
                    bvh.nodes.push(BvhNode { children: [BvhChild { parent, ..Default::default() }; 2] });
                    waiting.push_back((range.start..middle, depth + 1, Some((node, 0))));
                    waiting.push_back((middle..range.end, depth + 1, Some((node, 1))));
                    node as u32
                }
            };
            match parent {
                Some((node, side)) => {
                    let child = &mut bvh.nodes[node].children[side];
                    (child.low, child.high, child.reference) = (bounds.min, bounds.max, reference);
                }
                None => bvh.root = reference,
            }
        }
        bvh.levels.push(bvh.nodes.len() as u32);
        bvh.order = items.into_iter().map(|(_, number)| number).collect();
        bvh
    }
}

/// In proportion to the chance that a ray meets the box.
pub(super) fn area(bounds: Bounds) -> f32 {
    let half = bounds.half_size();
    half.x * half.y + half.y * half.z + half.z * half.x
}

/// Puts the first child's items first and tells how many they are, or `None` for a leaf.
fn split(
    items: &mut [(Bounds, u32)],
    bounds: Bounds,
    max_leaf_size: usize,
    levels_left: u32,
) -> Option<usize> {
    let count = items.len();
    if count == 1 {
        return None;
    }
    let centers = Bounds::of(items.iter().map(|(bounds, _)| bounds.center()));
    let scale = BINS as f32 / (centers.max - centers.min);
    let bins_of = |bounds: Bounds| {
        ((bounds.center() - centers.min) * scale).to_array().map(|at| (at as usize).min(BINS - 1))
    };
    let mut bins = [[(Bounds::EMPTY, 0); BINS]; 3];
    for (bounds, _) in &*items {
        for (axis, bin) in bins_of(*bounds).into_iter().enumerate() {
            bins[axis][bin] = (bins[axis][bin].0.union(*bounds), bins[axis][bin].1 + 1);
        }
    }
    let mut best = None::<(f32, usize, usize)>;
    for (axis, bins) in bins.iter().enumerate() {
        let mut above = [Bounds::EMPTY; BINS];
        (1..BINS).rev().for_each(|bin| above[bin - 1] = above[bin].union(bins[bin].0));
        let (mut below, mut taken) = (Bounds::EMPTY, 0);
        for (bin, (bounds, own)) in bins.iter().enumerate().filter(|(_, (_, own))| *own > 0) {
            (below, taken) = (below.union(*bounds), taken + own);
            let cost = area(below) * taken as f32 + area(above[bin]) * (count - taken) as f32;
            if taken < count && best.is_none_or(|(least, ..)| cost < least) {
                best = Some((cost, axis, bin));
            }
        }
    }
    let is_worth_it = best.is_some_and(|(cost, ..)| cost < area(bounds) * (count as f32 - NODE_COST));
    if count <= max_leaf_size && !is_worth_it {
        return None;
    }
    // Halving is the only way to split items that share a center, and the surest to keep the tree shallow.
    let Some((_, axis, last_bin)) = best.filter(|_| count.next_power_of_two().ilog2() < levels_left) else {
        let axis = centers.half_size().max_position();
        items.select_nth_unstable_by(count / 2, |(a, _), (b, _)| {
            a.center()[axis].total_cmp(&b.center()[axis])
        });
        return Some(count / 2);
    };
    let mut taken = 0;
    for index in 0..count {
        if bins_of(items[index].0)[axis] <= last_bin {
            items.swap(index, taken);
            taken += 1;
        }
    }
    Some(taken)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    /// The items under `reference`, after checking that each box holds all that is under it.
    fn walk(bvh: &Bvh, boxes: &[Bounds], reference: u32, depth: u32) -> Vec<u32> {
        assert!(depth <= BVH_MAX_DEPTH);
        if reference >= BVH_LEAF {
            let (first, count) =
                (reference & ((1 << BVH_COUNT_SHIFT) - 1), (reference >> BVH_COUNT_SHIFT & 3) + 1);
            return bvh.order[first as usize..][..count as usize].to_vec();
        }
        assert!((bvh.levels[depth as usize]..bvh.levels[depth as usize + 1]).contains(&reference));
        let under = |child: BvhChild| {
            let items = walk(bvh, boxes, child.reference, depth + 1);
            let held = items.iter().fold(Bounds::EMPTY, |all, item| all.union(boxes[*item as usize]));
            assert_eq!(held, Bounds { min: child.low, max: child.high });
            items
        };
        bvh.nodes[reference as usize].children.into_iter().flat_map(under).collect()
    }

    #[test]
    fn every_item_is_in_one_leaf_of_a_shallow_tree_however_they_lie() {
        let layouts: [fn(f32) -> Vec3; 4] = [
            |i| Vec3::new(i.sin(), (1.7 * i).cos(), (0.3 * i).sin()) * 50.0,
            |_| Vec3::ONE,
            // Each split would take one item off the end.
            |i| Vec3::X * 20f32.powf(i % 50.0 - 30.0),
            |i| Vec3::splat(1e37 * i.sin()),
        ];
        for (place, count) in
            layouts.into_iter().flat_map(|place| [1, 2, 5, 3000].map(|count| (place, count)))
        {
            let boxes: Vec<_> =
                (0..count).map(|i| Bounds::of([place(i as f32), 1.01 * place(i as f32)])).collect();
            let bvh = Bvh::new(boxes.iter().copied().zip(0..).collect(), 4);
            let mut found = walk(&bvh, &boxes, bvh.root, 0);
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(0..count));
        }
    }
}
