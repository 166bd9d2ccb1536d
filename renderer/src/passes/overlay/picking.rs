//! Picking draws one pixel again. Unlike the G-buffer, that has no jitter and holds see-through surfaces too.

use ash::vk::Format;
use glam::{UVec2, Vec4};
use lavis_shaders::{
    FEATURE_FLAT, FEATURE_MAPPING, FEATURE_UV_ANIMATION, FEATURE_VERTEX_INK, MAP_BASE_COLOR, MAP_UV_MASK,
    pick::Bindings,
};

use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Buffer, Depth, Graph, ImageDesc, Load},
    passes::{
        frame_scene::FrameScene,
        view::View,
        visibility::frustum_culling::{InstanceFilter, frustum_cull},
    },
};

/// The two outputs of `pick.frag`.
pub type Picked = [Vec4; 2];

/// Fills `results`, one for each of those outputs.
pub fn pick<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    view: &View,
    pixel: UVec2,
    results: [Buffer; 2],
) {
    let corners = [pixel, pixel + 1].map(|corner| corner.as_vec2() / UVec2::from(view.point.size).as_vec2());
    let view = view.point.cropped(corners, [1, 1]).declare(graph, view.options);
    let draws = frustum_cull(graph, scene, &view, InstanceFilter::default());
    let images = ["picked", "picked normal"]
        .map(|name| graph.image(name, ImageDesc::new(Format::R32G32B32A32_SFLOAT, [1, 1])));
    let depth = graph.image("picked depth", ImageDesc::new(Format::D32_SFLOAT, [1, 1]));
    let pass = graph.raster("pick", Bindings { view: view.uniform, scene: scene.tables() });
    let pass = images.into_iter().fold(pass, |pass, image| pass.color(image, Load::Clear([0.0; 4])));
    draws.draw(pass.depth(depth, Depth::Clear), &view, shape_only);
    images.into_iter().zip(results).for_each(|(image, result)| graph.read_image("read pick", image, result));
}

/// Only what `covered.glsl` reads, so that few pipelines are needed.
pub(super) fn shape_only(state: DrawState) -> Option<DrawState> {
    let maps =
        if state.layer == Layer::Opaque { 0 } else { state.maps & (1 << MAP_BASE_COLOR | 1 << MAP_UV_MASK) };
    let features = state.features
        & (FEATURE_FLAT
            | FEATURE_VERTEX_INK
            | ((FEATURE_MAPPING | FEATURE_UV_ANIMATION) * u32::from(maps != 0)));
    (!matches!(state.layer, Layer::Hull | Layer::Water)).then_some(DrawState { maps, features, ..state })
}
