//! What the cel-shading model is told.

use glam::Vec4;
use lavis_shaders::{MOST_BANDS, Toon};

use crate::{
    graph::{Buffer, Graph},
    settings,
};

pub fn toon_uniform(graph: &mut Graph, toon: &settings::Toon) -> Buffer {
    let count = toon.bands.len().min(MOST_BANDS as usize);
    let mut uniform = Toon { band_count: count as u32, ..Default::default() };
    for (band, [from, share]) in uniform.bands.iter_mut().zip(&toon.bands) {
        *band = Vec4::new(*from, *share, 0.0, 0.0);
    }
    uniform.bands[..count].sort_by(|a, b| a.x.total_cmp(&b.x));
    graph.uniform("toon", &uniform)
}
