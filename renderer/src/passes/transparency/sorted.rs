//! Sorted transparency: alpha-blended surfaces and glass are shaded forward, from the farthest to the nearest.

use lavis_shaders::{FogVolume, blended::Bindings};

use super::transmission::{TransmissionLayer, draw_glass, transmission_layers};
use crate::{
    gpu_scene::Layer,
    graph::{Blend, Depth, Graph, Load},
    passes::{
        common::SceneColor,
        frame_scene::FrameScene,
        lighting::{illumination::Illumination, layered::sheen_lut},
        view::View,
        visibility::{
            draw_list::{Draw, DrawList},
            frustum_culling::frustum_cull_on_cpu,
        },
    },
};

/// If the target `has_gaps`, as over a transparent background, glass shows the environment in them.
pub fn draw_transparent<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    view: &View,
    (illumination, fog): (&Illumination, FogVolume),
    target: SceneColor,
    has_gaps: bool,
) {
    let Illumination { lights, shadows, ibl, indirect, models } = *illumination;
    for TransmissionLayer { blended, glass } in transmission_layers(view, far_to_near(scene, view)) {
        if !blended.is_empty() {
            let (sheen_lut, draws) =
                (sheen_lut(graph, scene), DrawList::direct(graph, "see-through instances", scene, blended));
            let scene = scene.tables();
            let bindings = Bindings {
                view: view.uniform,
                scene,
                lights,
                shadows,
                ibl,
                indirect,
                models,
                fog,
                sheen_lut,
            };
            let pass = graph.raster("blended", bindings).color(target.color, Load::Keep(Blend::Over));
            draws.draw(pass.depth(target.depth, Depth::Test), view, Some);
        }
        draw_glass(graph, scene, view, (illumination, fog), target, has_gaps, glass);
    }
}

fn far_to_near<'a>(scene: &FrameScene<'a>, view: &View) -> Vec<Draw<'a>> {
    let mut draws = frustum_cull_on_cpu(scene, view, |state| state.layer == Layer::Blended);
    let depth = |draw: &Draw| (draw.bounds.center() - view.point.eye).dot(view.point.forward());
    draws.sort_unstable_by(|a, b| depth(b).total_cmp(&depth(a)).then(a.slot.cmp(&b.slot)));
    draws
}
