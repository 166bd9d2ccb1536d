//! The software BVH's top level: a tree over the instances that is refitted as they move.

use lavis_shaders::{BVH_LEAF, BvhNode};

use super::{
    bvh::{Bvh, area},
    traced::TracedInstances,
};
use crate::scene::Bounds;

/// The tree is built anew once refits have made its boxes this much larger.
const MAX_GROWTH: f64 = 1.5;

/// A node and one of its two sides.
type Place = (usize, usize);

#[derive(Default)]
pub(super) struct InstanceTree {
    /// Leaves name slots.
    pub root: u32,
    pub nodes: Vec<BvhNode>,
    /// The parent that stores each node's box, and each slot's. The root has none.
    node_places: Vec<Option<Place>>,
    slot_places: Vec<Option<Place>>,
    /// The area of all boxes now, and as built.
    area: f64,
    built_area: f64,
}

impl InstanceTree {
    pub fn new(instances: &TracedInstances) -> Self {
        let items =
            instances.by_slot.iter().zip(0..).filter_map(|(it, slot)| Some((it.as_ref()?.bounds, slot)));
        let Bvh { root, mut nodes, order, .. } = Bvh::new(items.collect(), 1);
        let (mut node_places, mut slot_places) =
            (vec![None; nodes.len()], vec![None; instances.by_slot.len()]);
        let mut built_area = 0.0;
        for (index, node) in nodes.iter_mut().enumerate() {
            for (side, child) in node.children.iter_mut().enumerate() {
                built_area += f64::from(area(Bounds { min: child.low, max: child.high }));
                match child.reference.checked_sub(BVH_LEAF).map(|item| order[item as usize]) {
                    Some(slot) => {
                        (child.reference, slot_places[slot as usize]) = (BVH_LEAF | slot, Some((index, side)))
                    }
                    None => node_places[child.reference as usize] = Some((index, side)),
                }
            }
        }
        let root = if let [only] = order[..] { BVH_LEAF | only } else { root };
        Self { root, nodes, node_places, slot_places, area: built_area, built_area }
    }

    /// Refits the boxes above these slots. Returns the nodes that changed, or `None` if it is time to build anew.
    pub fn refit(&mut self, instances: &TracedInstances, slots: &[u32]) -> Option<Vec<usize>> {
        let mut changed = Vec::new();
        for (slot, instance) in slots.iter().filter_map(|slot| Some((*slot, instances.get(*slot)?))) {
            let (mut place, mut bounds) = (self.slot_places[slot as usize], instance.bounds);
            while let Some((node, side)) = place {
                let children = &mut self.nodes[node].children;
                let [old, other] =
                    [side, 1 - side].map(|side| Bounds { min: children[side].low, max: children[side].high });
                if old == bounds {
                    break;
                }
                (children[side].low, children[side].high) = (bounds.min, bounds.max);
                self.area += f64::from(area(bounds)) - f64::from(area(old));
                changed.push(node);
                (place, bounds) = (self.node_places[node], bounds.union(other));
            }
        }
        changed.sort_unstable();
        changed.dedup();
        (self.area <= MAX_GROWTH * self.built_area).then_some(changed)
    }
}
