//! The world-space cache in which paths end. Each frame first folds in what the last one's paths added.

use lavis_shaders::{CACHE_CELLS, CacheCell, LIGHT_RECORDS, LightRecord, resolve_cache::Bindings};

use crate::{
    graph::{Buffer, Graph},
    passes::temporal::state::TemporalState,
};

/// The cache averages this fraction of the frames that the denoiser does. Its lag adds to the denoiser's, and grows with
/// each bounce.
const MEMORY: f32 = 0.25;

#[derive(Clone, Copy)]
pub struct IrradianceCache {
    pub cells: Buffer,
    pub light_records: Buffer,
}

impl IrradianceCache {
    pub fn update(graph: &mut Graph, temporal: &TemporalState) -> Self {
        let cells = graph.kept_buffer::<CacheCell>("irradiance cache", CACHE_CELLS as usize, ());
        let light_records =
            graph.kept_buffer::<LightRecord>("light records", LIGHT_RECORDS as usize, ()).handle;
        if cells.is_stale || temporal.is_cut() {
            graph.clear_buffer("clear irradiance cache", cells.handle, 0);
            graph.clear_buffer("clear irradiance cache", light_records, 0);
        } else {
            let bindings = Bindings {
                retention: 1.0 - 1.0 / (MEMORY * temporal.light_frames as f32).max(1.0),
                exposure_change: temporal.exposure_change,
                cache: cells.handle,
                light_records,
            };
            graph.compute("resolve irradiance cache", bindings).dispatch([CACHE_CELLS, 1, 1]);
        }
        Self { cells: cells.handle, light_records }
    }
}
