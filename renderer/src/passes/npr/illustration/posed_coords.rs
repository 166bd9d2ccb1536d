//! Surface coordinates of posed meshes, so that strokes and grain follow a skin as it bends. Rigid ones come from the G-buffer.

use ash::vk::Format;
use lavis_shaders::posed_coords::Bindings;

use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Depth, Graph, Image, ImageDesc, Load},
    passes::{
        view::View,
        visibility::{
            draw_list::{DrawList, draws_of},
            draw_state::positions_only,
        },
    },
};

/// `None` if nothing is posed, or if the rest poses are more than the device can bind.
pub fn posed_coords<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    draws: &DrawList<'a>,
    depth: Image,
) -> Option<Image> {
    let scene = &draws.scene;
    let is_posed = |state: DrawState| state.is_posed && state.layer < Layer::Hull;
    let mut offsets = Vec::new();
    for draw in draws_of(scene, &view.point, is_posed) {
        let Some(posed) = scene.gpu.poses.get(draw.slot) else { continue };
        offsets.resize(offsets.len().max(draw.slot as usize + 1), 0);
        offsets[draw.slot as usize] = posed.source.wrapping_sub(posed.vertices.start.wrapping_mul(3));
    }
    let range = graph.device().limits().max_storage_buffer_range;
    if offsets.is_empty() || scene.gpu.meshes.sources.buffer.size() > range.into() {
        return None;
    }
    let coords = graph.image("posed coordinates", ImageDesc::new(Format::R32G32B32A32_UINT, view.point.size));
    let bindings = Bindings {
        view: view.uniform,
        scene: scene.tables(),
        sources: scene.buffers.sources,
        source_offsets: graph.data("source offsets", &offsets),
    };
    let pass = graph.raster("posed coordinates", bindings).color(coords, Load::Clear([0.0; 4]));
    draws.draw(pass.depth(depth, Depth::Equal), view, move |state| {
        is_posed(state).then(|| positions_only(state))
    });
    Some(coords)
}
