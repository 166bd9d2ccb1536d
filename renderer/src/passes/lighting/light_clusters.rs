//! Clustered and tiled light culling: lists the lamps that reach each cell of the view, so a pixel tries only those.

use glam::{UVec2, Vec2};
use lavis_shaders::{self as shaders, CLUSTERS_DEEP, ClusterGrid, Clustering, LAMP_GROUP_SIZE, Lights};

use crate::{
    graph::{Buffer, Graph, Image},
    passes::{frame_scene::FrameScene, view::View},
};

/// With fewer lamps, trying them all is cheaper than sorting them.
const MIN_TO_CLUSTER: u32 = 4;
/// A cell that more groups reach takes the rest untested.
const MAX_GROUPS_IN_A_CELL: u32 = 63;
const MIN_GROUPS_IN_A_TILE: u32 = 11;
/// The cells of a view's volume, across it and down it.
const COLUMNS: UVec2 = UVec2::new(32, 16);
/// How many times the depth doubles from the first slice's end to the last one's.
const OCTAVES: f32 = 6.0;
/// In pixels. A large image doubles it until it has at most `MAX_TILES`.
const SMALLEST_TILE: u32 = 8;
const MAX_TILES: u32 = 1 << 15;

pub struct Clusters {
    pub grid: Buffer,
    /// `None` if every lamp is to be tried.
    pub cells: Option<Buffer>,
}

/// Cells that fill the view's volume, for forward surfaces and fog.
pub fn cluster_lamps(graph: &mut Graph, scene: &FrameScene, view: &View) -> Clusters {
    let [_, farthest] = view.point.depth_range(scene.gpu.lights.reach);
    let grid = ClusterGrid {
        first_depth: farthest.max(1e-6) / OCTAVES.exp2(),
        slices_per_octave: (CLUSTERS_DEEP - 1) as f32 / OCTAVES,
        ..flat_grid(scene, COLUMNS, COLUMNS.as_vec2() / UVec2::from(view.point.size).as_vec2())
    };
    let cells = (view.options.shortcuts && grid.lamp_count >= MIN_TO_CLUSTER).then(|| {
        let (cells, view) = (cells_of(graph, grid, CLUSTERS_DEEP), view.uniform);
        let (lamp_spheres, group_spheres) = (scene.buffers.lamp_spheres, scene.buffers.lamp_group_spheres);
        graph
            .compute(
                "cluster lights",
                shaders::cluster::Bindings { view, grid, lamp_spheres, group_spheres, cells },
            )
            .dispatch(COLUMNS.extend(CLUSTERS_DEEP).into());
        cells
    });
    Clusters { grid: graph.uniform("cluster grid", &Clustering { grid }), cells }
}

/// `lights` with far smaller cells that hug the surfaces in `depth`, and serve only those.
pub fn cluster_surfaces(
    graph: &mut Graph,
    scene: &FrameScene,
    view: &View,
    depth: Image,
    lights: Lights,
) -> Lights {
    if !lights.is_clustered {
        return lights;
    }
    let tiles_of = |side| UVec2::from(view.point.size.map(|pixels| pixels.div_ceil(side)));
    let mut side = SMALLEST_TILE;
    while tiles_of(side).element_product() > MAX_TILES {
        side *= 2;
    }
    let mut grid = flat_grid(scene, tiles_of(side), Vec2::splat(1.0 / side as f32));
    // So small a tile meets few of the groups, and there are many tiles to find memory for.
    let groups = (grid.lamp_count / LAMP_GROUP_SIZE / 5).max(MIN_GROUPS_IN_A_TILE);
    grid.entries_per_cell = grid.entries_per_cell.min(1 + groups);
    let (cells, view) = (cells_of(graph, grid, 1), view.uniform);
    let (lamp_spheres, group_spheres) = (scene.buffers.lamp_spheres, scene.buffers.lamp_group_spheres);
    let bindings =
        shaders::cluster_surfaces::Bindings { view, grid, lamp_spheres, group_spheres, cells, depth };
    graph.compute("cluster lights on surfaces", bindings).dispatch(grid.tiles.extend(1).into());
    Lights { clustering: graph.uniform("tile grid", &Clustering { grid }), clusters: cells, ..lights }
}

/// A grid with one slice.
fn flat_grid(scene: &FrameScene, tiles: UVec2, tiles_per_pixel: Vec2) -> ClusterGrid {
    let lamp_count = scene.gpu.lights.lamps.len() as u32;
    ClusterGrid {
        tiles,
        tiles_per_pixel,
        first_depth: 1.0,
        slices_per_octave: 0.0,
        entries_per_cell: 1 + lamp_count.div_ceil(LAMP_GROUP_SIZE).min(MAX_GROUPS_IN_A_CELL),
        lamp_count,
    }
}

fn cells_of(graph: &mut Graph, grid: ClusterGrid, slices: u32) -> Buffer {
    graph
        .buffer::<UVec2>("clusters", (grid.tiles.element_product() * slices * grid.entries_per_cell) as usize)
}
