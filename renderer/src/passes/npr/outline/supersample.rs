//! Supersampled outlines. TAA greys and breaks lines that are one or two pixels wide, so under it they come from a
//! small G-buffer of their own, with several samples a pixel and no jitter. Nothing is lit at that size.

use ash::vk::Format;
use glam::Vec2;
use lavis_shaders::{GBuffer, ink_planes, ink_resolve};

use super::edges::InkedSurfaces;
use crate::{
    graph::{Depth, Graph, Image, ImageDesc, Load},
    passes::{
        common::{RADIANCE_FORMAT, radiance_image},
        gbuffer::fill::{Purpose, attach_gbuffer, draw_surfaces},
        temporal::state::TemporalState,
        view::{View, ViewOptions, Viewpoint},
        visibility::draw_list::DrawList,
    },
};

/// Where the first frames at rest put their samples, in fifths of one. Later frames draw nothing.
const OFFSETS_AT_REST: [[f32; 2]; 5] = [[0.0, 0.0], [1.0, 2.0], [-1.0, -2.0], [2.0, -1.0], [-2.0, 1.0]];

/// The outlines of `view`, which has no jitter, at its output size. `draw` adds them to a clear layer, for a view of that `size`.
pub fn supersampled<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    size: [u32; 2],
    temporal: &TemporalState,
    draw: impl FnOnce(&mut Graph<'a>, &View, Image),
) -> Image {
    let desc = ImageDesc::new(RADIANCE_FORMAT, view.options.output_size);
    let signature_desc = ImageDesc::new(Format::R32_SFLOAT, view.options.output_size);
    let frame = if graph.was_kept("ink history") { temporal.at_rest as usize } else { 0 };
    let Some(offset) = OFFSETS_AT_REST.get(frame) else {
        graph.held_history("ink signatures", [signature_desc; 2], false);
        return graph.held_history("ink history", [desc; 2], false).current;
    };
    let frames = graph.history("ink history", desc, temporal.is_cut());
    let shift = 2.0 * Vec2::from(*offset) / 5.0 / Vec2::from(size.map(|side| side as f32));
    let fine = Viewpoint { size, ..view.point.shifted_by(shift) }
        .declare(graph, ViewOptions { mip_bias: 0.0, ..view.options });
    let samples = radiance_image(graph, "ink samples", size);
    graph.clear_image("clear ink", samples, [0.0; 4]);
    draw(graph, &fine, samples);
    let signatures = graph.history("ink signatures", signature_desc, temporal.is_cut());
    let (history, old_signatures) = frames.previous.zip(signatures.previous).unzip();
    let bindings = ink_resolve::Bindings {
        samples,
        history: history.unwrap_or(samples),
        old_signatures: old_signatures.unwrap_or(samples),
        is_at_rest: frame > 0 && history.is_some(),
        output_size: Vec2::from(view.options.output_size.map(|side| side as f32)),
        has_history: history.is_some(),
        weight: 1.0 / (frame + 1) as f32,
    };
    graph
        .raster("resolve ink", bindings)
        .color(frames.current, Load::Discard)
        .color(signatures.current, Load::Discard)
        .fullscreen();
    frames.current
}

/// Draws the `opaque` lists again, for outlines alone.
pub fn ink_gbuffer<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    opaque: &[DrawList<'a>],
    has_colors: bool,
) -> InkedSurfaces {
    let format = if has_colors { Format::R32G32B32A32_UINT } else { Format::R32G32_UINT };
    let mut image = |name, format| graph.image(name, ImageDesc::new(format, view.point.size));
    let gbuffer =
        GBuffer { depth: image("ink depth", Format::D32_SFLOAT), surfaces: image("ink surfaces", format) };
    for (index, draws) in opaque.iter().enumerate() {
        let start = (index == 0).then_some(Depth::Clear);
        draw_surfaces(graph, view, draws, (gbuffer, Purpose::Ink { has_colors }), start);
    }
    InkedSurfaces { gbuffer, is_packed_for_ink: true }
}

/// Copies water and the endless mirror, which are in no draw list, from a view's own G-buffer.
pub fn add_planes(graph: &mut Graph, (own, gbuffer): (&View, GBuffer), view: &View, target: InkedSurfaces) {
    let jitter = (own.point.lens.shift - view.point.lens.shift) / 2.0;
    let bindings = ink_planes::Bindings { view: view.uniform, gbuffer, jitter };
    attach_gbuffer(graph.raster("ink planes", bindings), target.gbuffer).fullscreen();
}
