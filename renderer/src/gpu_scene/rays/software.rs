//! The back end for any device: BVHs that the CPU builds and a shader walks.

use std::ops::Range;

use lavis_shaders::{
    BVH_LEAF, BVH_MAX_LEAF_SIZE, BVH_NONE, BvhChild, BvhNode, BvhTriangle, RefitJob, refit_bvh,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    bvh::Bvh,
    instance_tree::InstanceTree,
    table::Table,
    traced::{BlasKey, Changes, Traced, TracedInstances},
};
use crate::{
    Result,
    gpu_scene::{buffers::SceneBuffers, storage::Ranges},
    graph::{Buffer, Graph},
    scene::Bounds,
};

/// Where one mesh's tree lies.
struct Blas {
    root: u32,
    nodes: Range<u32>,
    triangles: Range<u32>,
    levels: Vec<u32>,
}

pub(super) struct Software {
    nodes: Table<BvhNode>,
    triangles: Table<BvhTriangle>,
    node_ranges: Ranges,
    triangle_ranges: Ranges,
    blases: FxHashMap<BlasKey, Blas>,
    /// With the range of its nodes.
    top: Option<(InstanceTree, Range<u32>)>,
}

impl Software {
    pub fn new() -> Result<Self> {
        let mut node_ranges = Ranges::default();
        // Node 0 names the top level's root.
        node_ranges.allocate(1)?;
        Ok(Self {
            nodes: Table::new("BVH nodes"),
            triangles: Table::new("BVH triangles"),
            node_ranges,
            triangle_ranges: Ranges::default(),
            blases: FxHashMap::default(),
            top: None,
        })
    }

    pub fn root_of(&self, instance: &Traced) -> u32 {
        self.blases[&instance.blas].root
    }

    /// Returns the nodes and the triangles.
    pub fn update(
        &mut self,
        graph: &mut Graph,
        buffers: &SceneBuffers,
        instances: &TracedInstances,
        changes: &Changes,
    ) -> Result<[Buffer; 2]> {
        for old in changes.removed.iter().filter_map(|key| self.blases.remove(key)) {
            self.node_ranges.free(old.nodes);
            self.triangle_ranges.free(old.triangles);
        }
        if !changes.added.is_empty() {
            graph.workers().install(|| self.add_blases(&changes.added))?;
        }
        self.update_top(instances, changes)?;
        let [nodes, triangles] = [self.nodes.flush(graph)?, self.triangles.flush(graph)?];

        let (mut jobs, mut levels) = (Vec::new(), Vec::new());
        for posed in changes
            .slots
            .iter()
            .filter_map(|slot| instances.get(*slot).filter(|it| it.blas.posed_slot.is_some()))
        {
            let blas = &self.blases[&posed.blas];
            jobs.push(RefitJob {
                first_index: posed.first_index,
                first_vertex: posed.first_vertex,
                first_triangle: blas.triangles.start,
                triangle_count: posed.triangles.count(),
                first_level: levels.len() as u32,
                level_count: blas.levels.len() as u32 - 1,
            });
            levels.extend(blas.levels.iter().map(|level| blas.nodes.start + level));
        }
        if !jobs.is_empty() {
            let bindings = refit_bvh::Bindings {
                job_count: jobs.len() as u32,
                jobs: graph.data("refit jobs", &jobs),
                levels: graph.data("BVH levels", &levels),
                indices: buffers.indices,
                positions: buffers.posed.positions,
                triangles,
                nodes,
            };
            graph.compute("refit BVH", bindings).dispatch_groups(jobs.len() as u32);
        }
        Ok([nodes, triangles])
    }

    /// Posed instances of one mesh each get a copy of the tree that was built for its rest pose.
    fn add_blases(&mut self, added: &[Traced]) -> Result<()> {
        let meshes: FxHashMap<_, _> = added.iter().map(|new| (new.triangles.id, &new.triangles)).collect();
        let trees: FxHashMap<_, _> = (meshes.into_par_iter())
            .map(|(id, mesh)| {
                let items = (0..mesh.count()).map(|index| (Bounds::of(mesh.corners(index)), index));
                (id, Bvh::new(items.collect(), BVH_MAX_LEAF_SIZE as usize))
            })
            .collect();
        for new in added {
            let tree = &trees[&new.triangles.id];
            let nodes = self.node_ranges.allocate(tree.nodes.len())?;
            let triangles = self.triangle_ranges.allocate(tree.order.len())?;
            let starts = [nodes.start, triangles.start];
            self.nodes.write(nodes.start, tree.nodes.iter().map(|node| rebased_node(*node, starts)));
            let triangle = |&index: &u32| {
                let [a, b, c] = new.triangles.corners(index);
                BvhTriangle { a, b, c, index, ..Default::default() }
            };
            self.triangles.write(triangles.start, tree.order.iter().map(triangle));
            self.blases.insert(
                new.blas,
                Blas { root: rebased(tree.root, starts), nodes, triangles, levels: tree.levels.clone() },
            );
        }
        Ok(())
    }

    fn update_top(&mut self, instances: &TracedInstances, changes: &Changes) -> Result<()> {
        if let Some((tree, range)) = self.top.as_mut().filter(|_| !changes.has_new_members)
            && let Some(changed) = tree.refit(instances, &changes.slots)
        {
            for node in changed {
                self.nodes
                    .write(range.start + node as u32, [rebased_node(tree.nodes[node], [range.start, 0])]);
            }
            return Ok(());
        }
        self.top.take().into_iter().for_each(|(_, old)| self.node_ranges.free(old));
        let tree = InstanceTree::new(instances);
        let range = self.node_ranges.allocate(tree.nodes.len())?;
        let root = if tree.root == BVH_NONE { BVH_NONE } else { rebased(tree.root, [range.start, 0]) };
        self.nodes.write(0, [BvhNode { children: [BvhChild { reference: root, ..Default::default() }; 2] }]);
        self.nodes.write(range.start, tree.nodes.iter().map(|node| rebased_node(*node, [range.start, 0])));
        self.top = Some((tree, range));
        Ok(())
    }
}

/// A reference, once its tree's nodes and items start at these indices.
fn rebased(reference: u32, [first_node, first_item]: [u32; 2]) -> u32 {
    reference + if reference < BVH_LEAF { first_node } else { first_item }
}

fn rebased_node(mut node: BvhNode, starts: [u32; 2]) -> BvhNode {
    for child in &mut node.children {
        (child.reference, child.parent) = (rebased(child.reference, starts), child.parent + 2 * starts[0]);
    }
    node
}
