//! Sorts the lamps into the cells of a view, so that a pixel tries only those that can reach it.

use glam::UVec2;
use lavis_shaders::{
    CLUSTERS_ACROSS, CLUSTERS_DEEP, CLUSTERS_DOWN, ClusterGrid, Clustering, LAMP_GROUP_SIZE,
    cluster::Bindings,
};

use super::{World, view::View};
use crate::graph::{Buffer, Graph};

/// With fewer lamps, trying them all is cheaper than sorting them.
const FEWEST_TO_CLUSTER: u32 = 4;
/// A cell that more groups reach takes the rest untested.
const MOST_GROUPS_IN_A_CELL: u32 = 63;
/// How many times the depth doubles from the first slice's end to the last one's.
const OCTAVES: f32 = 6.0;

pub struct Clusters {
    pub grid: Buffer,
    /// `None` if every lamp is to be tried.
    pub cells: Option<Buffer>,
}

pub fn cluster_lamps(graph: &mut Graph, world: World, view: &View) -> Clusters {
    let lights = &world.resident.lights;
    let lamp_count = lights.lamps.len() as u32;
    let [_, farthest] = view.point.depth_range(lights.reach);
    let grid = ClusterGrid {
        first_depth: farthest.max(1e-6) / OCTAVES.exp2(),
        slices_per_octave: (CLUSTERS_DEEP - 1) as f32 / OCTAVES,
        entries_per_cell: 1 + lamp_count.div_ceil(LAMP_GROUP_SIZE).min(MOST_GROUPS_IN_A_CELL),
        lamp_count,
    };
    let cells = (world.settings.shortcuts && lamp_count >= FEWEST_TO_CLUSTER).then(|| {
        let counts = [CLUSTERS_ACROSS, CLUSTERS_DOWN, CLUSTERS_DEEP];
        let cells = graph
            .buffer::<UVec2>("clusters", (counts.iter().product::<u32>() * grid.entries_per_cell) as usize);
        let (lamp_spheres, group_spheres) = (world.buffers.lamp_spheres, world.buffers.lamp_group_spheres);
        graph
            .compute(
                "cluster lights",
                Bindings { view: view.uniform, grid, lamp_spheres, group_spheres, cells },
            )
            .dispatch(counts);
        cells
    });
    Clusters { grid: graph.uniform("cluster grid", &Clustering { grid }), cells }
}
