//! Lays sorted chunks out for culling: a lane for each instance or cluster, and the indirect draws that they fill.

use std::{ops::Range, sync::Arc};

use glam::UVec2;
use lavis_shaders::{CHUNK_SIZE, DrawPart, NO_CLUSTER, SEGMENT_DRAWS};

use super::{
    material_rows::Layer,
    storage::{Array, Transfer},
};
use crate::{Result, gpu::Device, scene::Topology};

/// A run of fewer draws is not compacted, so that it can share a draw call with its neighbors.
const MIN_COMPACTED: usize = 64;

/// The sort key of a draw. Fields that depth-only passes ignore come last, so that their draws merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DrawState {
    pub layer: Layer,
    pub topology: Topology,
    pub is_posed: bool,
    pub is_billboard: bool,
    pub double_sided: bool,
    pub is_flipped: bool,
    pub is_luminous: bool,
    /// Whether a distant light may meet a back face first. Open meshes are drawn after closed ones, to win depth ties.
    pub is_open: bool,
    pub features: u32,
    pub maps: u32,
    pub material: u32,
}

/// Consecutive chunks with the same state, which one multi-draw indirect command covers.
pub(crate) struct Run {
    pub state: DrawState,
    pub chunks: Range<u32>,
    /// One for each chunk and LOD, or each chunk and cluster.
    pub draws: Range<u32>,
    /// Empty unless the run is compacted. Indices into [`DrawLayout::segments`].
    pub segments: Range<u32>,
}

/// As in `chunks.glsl`.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct CullTile {
    starts: UVec2,
    first_part: u32,
    lane_count: u32,
}

/// What the layout needs to know of a chunk.
pub(super) struct Placed {
    pub state: DrawState,
    pub index: u32,
    pub width: u32,
    pub level_count: u32,
    /// Empty if it is culled as a whole.
    pub clusters: Range<u32>,
}

pub(crate) struct DrawLayout {
    /// The parts, and then the tiles.
    pub part_table: Array<DrawPart>,
    pub segment_table: Array<UVec2>,
    pub tiles: Vec<CullTile>,
    /// The first draw of each, and the one after its last.
    pub segments: Vec<UVec2>,
    pub draw_count: u32,
    /// How many parts are clusters.
    pub cluster_count: u32,
    pub parts: Vec<DrawPart>,
}

impl DrawLayout {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            part_table: Array::storage(device, "draw parts")?,
            segment_table: Array::storage(device, "draw segments")?,
            tiles: Vec::new(),
            segments: Vec::new(),
            draw_count: 0,
            cluster_count: 0,
            parts: Vec::new(),
        })
    }

    /// `capacity` is one past the highest index of a chunk. Water gets no draws: the CPU groups it by its planes.
    pub(super) fn lay_out(
        &mut self,
        transfer: &mut Transfer,
        chunks: impl Iterator<Item = Placed>,
        capacity: u32,
        runs: &mut Vec<Run>,
    ) -> Result<()> {
        (self.draw_count, self.cluster_count) = (0, 0);
        self.parts.clear();
        self.tiles.clear();
        self.segments.clear();
        runs.clear();
        for (at, chunk) in (0..).zip(chunks) {
            let first_draw = self.draw_count;
            if chunk.state.layer < Layer::Water && chunk.clusters.is_empty() {
                self.add_part(&chunk, NO_CLUSTER, chunk.index, chunk.level_count);
            }
            for cluster in chunk.clusters.clone().filter(|_| chunk.state.layer < Layer::Water) {
                self.add_part(&chunk, cluster, capacity.next_power_of_two() + self.cluster_count, 1);
                self.cluster_count += 1;
            }
            match runs.last_mut() {
                Some(run) if run.state == chunk.state => {
                    (run.chunks.end, run.draws.end) = (at + 1, self.draw_count)
                }
                _ => runs.push(Run {
                    state: chunk.state,
                    chunks: at..at + 1,
                    draws: first_draw..self.draw_count,
                    segments: 0..0,
                }),
            }
        }
        for run in runs.iter_mut().filter(|run| run.draws.len() >= MIN_COMPACTED) {
            let (first, starts) =
                (self.segments.len() as u32, run.draws.clone().step_by(SEGMENT_DRAWS as usize));
            self.segments
                .extend(starts.map(|start| UVec2::new(start, run.draws.end.min(start + SEGMENT_DRAWS))));
            run.segments = first..self.segments.len() as u32;
        }
        self.part_table.reserve(transfer, self.parts.len() + self.tiles.len())?;
        self.part_table.write(transfer, 0, &self.parts)?;
        self.part_table.write(transfer, self.parts.len() as u32, bytemuck::cast_slice(&self.tiles))?;
        self.segment_table.write(transfer, 0, &self.segments)
    }

    fn add_part(&mut self, chunk: &Placed, cluster: u32, history: u32, draw_count: u32) {
        let tile = match self.tiles.last_mut().filter(|tile| tile.lane_count + chunk.width <= CHUNK_SIZE) {
            Some(tile) => tile,
            None => {
                self.tiles.push_mut(CullTile { first_part: self.parts.len() as u32, ..Default::default() })
            }
        };
        tile.starts[tile.lane_count as usize / 32] |= 1 << (tile.lane_count % 32);
        tile.lane_count += chunk.width;
        self.parts.push(DrawPart { chunk: chunk.index, cluster, first_draw: self.draw_count, history });
        self.draw_count += draw_count;
    }
}
