//! Selection outlines.

use ash::vk::Format;
use lavis_shaders::{INSTANCE_HIGHLIGHTED, OUTPUT_LINEAR, highlight_mask, highlight_outline::Bindings};

use super::picking::shape_only;
use crate::{
    graph::{Blend, Graph, Image, ImageDesc, Load},
    passes::{
        common::radiance_image,
        frame_scene::FrameScene,
        post::output::encoding_for,
        view::View,
        visibility::frustum_culling::{InstanceFilter, frustum_cull},
    },
};

/// `view` has the target's size and no jitter.
pub fn draw_highlights<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    view: &View,
    width: f32,
    scene_depth: Image,
    target: Image,
) {
    if scene.gpu.instances.highlight_count == 0 {
        return;
    }
    let draws = frustum_cull(
        graph,
        scene,
        view,
        InstanceFilter { flags: INSTANCE_HIGHLIGHTED, ..InstanceFilter::default() },
    );
    let mask = graph.image("highlight mask", ImageDesc::new(Format::R8G8B8A8_SRGB, target.size()));
    let bindings = highlight_mask::Bindings { view: view.uniform, scene: scene.tables(), scene_depth };
    draws.draw(graph.raster("highlight mask", bindings).color(mask, Load::Clear([0.0; 4])), view, shape_only);

    let rows = radiance_image(graph, "highlight rows", target.size());
    let bindings = Bindings { mask, width, is_second: false, encoding: OUTPUT_LINEAR };
    graph.raster("highlight rows", bindings).color(rows, Load::Discard).fullscreen();
    let bindings =
        Bindings { mask: rows, width, is_second: true, encoding: encoding_for(graph.format(target)) };
    graph.raster("highlight", bindings).color(target, Load::Keep(Blend::Over)).fullscreen();
}
