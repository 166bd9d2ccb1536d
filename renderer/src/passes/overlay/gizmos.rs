//! Debug lines.

use lavis_shaders::{GizmoLine, gizmo::Bindings};

use crate::{
    graph::{Blend, Graph, Image, Load},
    passes::{common::draw_procedural, post::output::encoding_for, view::View},
    scene::Gizmos,
};

/// `view` has the target's size and no jitter.
pub fn draw_gizmos(graph: &mut Graph, gizmos: &Gizmos, view: &View, scene_depth: Image, target: Image) {
    let shown = gizmos.lines.iter().filter(|line| line.layers & view.point.layers != 0);
    let lines: Vec<_> = shown
        .map(|line| {
            let [start, end] = line.ends.map(|end| end - view.point.eye);
            GizmoLine {
                start,
                end,
                width: line.width,
                color: line.color,
                shows_through: line.through_walls.into(),
                ..Default::default()
            }
        })
        .collect();
    if lines.is_empty() {
        return;
    }
    let (count, lines) = (lines.len() as u32, graph.data("debug lines", &lines));
    let bindings =
        Bindings { view: view.uniform, lines, scene_depth, encoding: encoding_for(graph.format(target)) };
    let pass = graph.raster("debug lines", bindings).color(target, Load::Keep(Blend::Over));
    draw_procedural(pass, 0..6, 0..count);
}
