//! Blended surfaces that state their own order, as MToon's do. They are drawn one over another, whatever their depths.

use lavis_shaders::{FEATURE_QUEUED, FogVolume};

use super::blended::blended_pass;
use crate::{
    graph::{Depth, Graph},
    passes::{
        common::SceneColor,
        frame_scene::FrameScene,
        lighting::illumination::Illumination,
        view::View,
        visibility::draw_list::{Draw, DrawList, draws_of},
    },
};

/// Those that write depth come first. Within a queue the farthest instance does.
pub fn draw_queued<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    view: &View,
    light: (&Illumination, FogVolume),
    target: SceneColor,
) {
    let material = |slot| scene.source.materials.at(slot).map(|(_, material)| material);
    let queue = |draw: &Draw| material(draw.state.material).and_then(|it| it.render_queue).unwrap_or(0);
    let away = |draw: &Draw| (draw.bounds.center() - view.point.eye).dot(view.point.forward());
    for (writes_depth, test) in [(true, Depth::Write), (false, Depth::Test)] {
        let mut draws: Vec<_> = draws_of(scene, &view.point, |state| {
            state.features & FEATURE_QUEUED != 0
                && material(state.material).is_some_and(|it| it.writes_depth == writes_depth)
        })
        .collect();
        if draws.is_empty() {
            continue;
        }
        draws.sort_by(|a, b| queue(a).cmp(&queue(b)).then(away(b).total_cmp(&away(a))));
        let draws = DrawList::direct(graph, "queued instances", scene, draws);
        let pass = blended_pass(graph, "render queue", scene, view, light, target.color);
        draws.draw(pass.depth(target.depth, test), view, Some);
    }
}
