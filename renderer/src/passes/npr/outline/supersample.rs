//! Supersampled outlines. TAA greys and breaks lines that are one or two pixels wide, so under it they come from a
//! small G-buffer of their own, with several samples a pixel and no jitter. Nothing is lit at that size.

use ash::vk::Format;
use glam::Vec2;
use lavis_shaders::ink_resolve;

use crate::{
    graph::{Graph, Image, ImageDesc, Load},
    passes::{
        common::{RADIANCE_FORMAT, radiance_image},
        temporal::state::TemporalState,
        view::{View, ViewOptions, Viewpoint},
    },
};

/// Where the first frames at rest put their samples, in fifths of one. Later frames draw nothing.
const OFFSETS_AT_REST: [[f32; 2]; 5] = [[0.0, 0.0], [1.0, 2.0], [-1.0, -2.0], [2.0, -1.0], [-2.0, 1.0]];

/// The outlines of `view`, which has no jitter, at its output size. `draw` adds them to a clear layer, for a view of that
/// `size`. What it returns comes back too, in the frames that call it.
pub fn supersampled<'a, T>(
    graph: &mut Graph<'a>,
    view: &View,
    size: [u32; 2],
    temporal: &TemporalState,
    draw: impl FnOnce(&mut Graph<'a>, &View, Image) -> T,
) -> (Image, Option<T>) {
    let desc = ImageDesc::new(RADIANCE_FORMAT, view.options.output_size);
    let signature_desc = ImageDesc::new(Format::R32_SFLOAT, view.options.output_size);
    let frame = if graph.was_kept("ink history") { temporal.at_rest as usize } else { 0 };
    let Some(offset) = OFFSETS_AT_REST.get(frame) else {
        graph.held_history("ink signatures", [signature_desc; 2], false);
        return (graph.held_history("ink history", [desc; 2], false).current, None);
    };
    let frames = graph.history("ink history", desc, temporal.is_cut());
    let shift = 2.0 * Vec2::from(*offset) / 5.0 / Vec2::from(size.map(|side| side as f32));
    let fine = Viewpoint { size, ..view.point.shifted_by(shift) }
        .declare(graph, ViewOptions { mip_bias: 0.0, ..view.options });
    let samples = radiance_image(graph, "ink samples", size);
    graph.clear_image("clear ink", samples, [0.0; 4]);
    let drawn = draw(graph, &fine, samples);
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
    (frames.current, Some(drawn))
}
