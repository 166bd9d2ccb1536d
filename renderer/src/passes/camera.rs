//! What the lens and the shutter do to a finished view.

use super::{
    Few, World, bloom, dof, flare, glow,
    motion::Motion,
    motion_blur, speed_blur,
    veil::{self, Grid, Veil},
    view::View,
};
use crate::graph::{Buffer, Graph, Image};

/// Blurs the picture by the lens, then by the shutter.
pub fn blur(graph: &mut Graph, world: World, view: &View, lit: Image, depth: Image, motion: Motion) -> Image {
    if world.settings.show.is_some() {
        return lit;
    }

    let lit = dof::blur(graph, world, &view.point, lit, depth);
    let lit = motion_blur::blur(graph, world, &view.point, lit, depth, motion);
    speed_blur::blur(graph, world, lit)
}

/// The light that is scattered over the picture, if any is.
pub fn scatter<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    lit: Image,
    depth: Image,
    metered: Buffer,
) -> Option<Veil> {
    let (settings, grid) = (world.settings, Grid { size: lit.size(), metered });
    if settings.show.is_some() {
        return None;
    }
    let bloom = settings.bloom.enabled.then(|| bloom::bloom(graph, grid, lit, &settings.bloom));
    let mut added =
        if settings.glow.enabled { glow::glow(graph, world, view, grid, depth) } else { Few::new() };
    added.extend(settings.lens_flare.enabled.then(|| flare::flare(graph, grid, lit, &settings.lens_flare)));
    added.into_iter().fold(bloom, |veil, light| Some(veil::add(graph, veil, light)))
}
