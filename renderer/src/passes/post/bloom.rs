//! Bloom: a fraction of the bright light leaves its pixel for a wide halo, so none is made or lost.

use glam::Vec2;

use super::bloom_chain::{BloomGrid, BloomLayer};
use crate::{
    graph::{Graph, Image},
    settings::{Bloom, BloomMode},
};

pub fn bloom(graph: &mut Graph, grid: BloomGrid, radiance: Image, bloom: &Bloom) -> BloomLayer {
    let (threshold, fraction) = match bloom.mode {
        BloomMode::Highlights => (bloom.threshold, bloom.strength),
        BloomMode::Dream => (0.0, bloom.softness),
    };
    let cut = Vec2::new(threshold, bloom.limit);
    let bright = grid.threshold(graph, "bloom source", radiance, cut);
    BloomLayer { image: grid.spread(graph, "bloom", bright, bloom.radius, fraction), cut, fraction }
}
