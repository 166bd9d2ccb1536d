//! Draws a view's outlines, by whichever of the three methods its materials use.

use lavis_shaders::{INK_EDGES, INK_HULL, INK_WIRE, Velocity, ink_layer};

use super::{
    edges::{Pen, ink_edges},
    hull::{self, HullLight},
    styles::Inks,
    wire,
};
use crate::{
    graph::{Blend, Graph, Image, Load},
    passes::{
        common::SceneColor, npr::ink_gbuffer::InkedSurfaces, view::View, visibility::draw_list::DrawList,
    },
};

/// Hulls and wires also write depth, so that what comes later lies before or behind them.
pub fn draw_outlines<'a>(
    graph: &mut Graph<'a>,
    surfaces: InkedSurfaces,
    draws: &DrawList<'a>,
    (inks, light): (&Inks, HullLight),
    pen: Pen,
    target: SceneColor,
) {
    if inks.uses(&draws.scene, INK_EDGES) {
        let buffers = inks.declare(graph);
        ink_edges(graph, &draws.scene, surfaces, (inks, buffers), pen, target.color);
    }
    draw_hulls_and_wires(graph, &surfaces.view, draws, (inks, Some(light)), target);
}

pub fn draw_hulls_and_wires<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    draws: &DrawList<'a>,
    (inks, light): (&Inks, Option<HullLight>),
    SceneColor { color: lit, depth }: SceneColor,
) {
    let scene = &draws.scene;
    if !inks.has_meshes(scene) {
        return;
    }
    let buffers = inks.declare(graph);
    // Hulls and wires overlap themselves. Translucent ones go to a layer of their own, to be blended only once.
    let is_translucent =
        inks.in_use(scene, INK_HULL).chain(inks.in_use(scene, INK_WIRE)).any(|ink| ink.color.w < 1.0);
    let layer = if is_translucent { graph.image_like("ink layer", lit) } else { lit };
    if is_translucent {
        graph.clear_image("clear ink", layer, [0.0; 4]);
    }
    let target = SceneColor { color: layer, depth };
    if inks.uses(scene, INK_HULL) {
        hull::ink_hulls(graph, view, draws, (inks.clone(), buffers), light, target);
    }
    if inks.uses(scene, INK_WIRE) {
        wire::ink_wires(graph, view, draws, (inks, buffers), target);
    }
    if is_translucent {
        composite(graph, layer, lit);
    }
}

/// Blends a layer of outlines, of any size, over `lit`.
pub(super) fn composite(graph: &mut Graph, layer: Image, lit: Image) {
    graph.raster("ink layer", ink_layer::Bindings { layer }).color(lit, Load::Keep(Blend::Over)).fullscreen();
}

/// Gives the hulls and wires of what has `moved` its velocity, so that they are reprojected and blurred with it.
pub fn add_outline_velocity<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    moved: &DrawList<'a>,
    inks: Inks,
    depth: Image,
    velocity: Velocity,
) {
    let [has_hulls, has_wires] = [INK_HULL, INK_WIRE].map(|method| inks.uses(&moved.scene, method));
    if !has_hulls && !has_wires {
        return;
    }
    let buffers = inks.declare(graph);
    if has_wires {
        wire::add_velocity(graph, view, moved, (&inks, buffers), depth, velocity);
    }
    if has_hulls {
        hull::add_velocity(graph, view, moved, (inks, buffers), depth, velocity);
    }
}
