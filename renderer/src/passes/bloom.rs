//! Bloom: a share of the bright light leaves its pixel for a wide halo, so none is made or lost.

use glam::Vec2;

use super::veil::{Grid, Veil};
use crate::{
    graph::{Graph, Image},
    settings::{Bloom, BloomMode},
};

pub fn bloom(graph: &mut Graph, grid: Grid, radiance: Image, bloom: &Bloom) -> Veil {
    let (threshold, share) = match bloom.mode {
        BloomMode::Highlights => (bloom.threshold, bloom.strength),
        BloomMode::Dream => (0.0, bloom.softness),
    };
    let cut = Vec2::new(threshold, bloom.limit);
    let bright = grid.bright_part(graph, "bloom source", radiance, cut);
    Veil { image: grid.spread(graph, "bloom", bright, bloom.radius, share), cut, share }
}
