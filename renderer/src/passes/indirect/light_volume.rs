//! Traced light in the air of a view, for blended surfaces, glass, fog and particles.

use glam::Vec2;
use lavis_shaders::{
    GATHER_VOLUME, GBuffer, INDIRECT_VOLUME, IndirectLight, LIGHT_VOLUME_COLUMNS as COLUMNS,
    LIGHT_VOLUME_PARTS as PARTS, LIGHT_VOLUME_PATHS as PATHS, LIGHT_VOLUME_ROWS as ROWS,
    LIGHT_VOLUME_SLICES as SLICES, Shape, fill_light_volume::Bindings,
};

use super::{
    previous::Previous,
    tracer::{Gather, Tracer, guide_desc},
};
use crate::{
    graph::{Graph, ImageDesc},
    passes::{common::RADIANCE_FORMAT, lighting::illumination::Illumination, view::View},
    scene::Bounds,
};

/// Its slices first double in thickness over this part of the view's scale.
const FIRST_OCTAVE: f32 = 0.25;

/// The volume starts where `subject` does. `scale` is the view's.
pub fn light_volume(
    graph: &mut Graph,
    view: &View,
    gbuffer: GBuffer,
    illumination: &Illumination,
    tracer: &Tracer,
    (subject, scale): (Bounds, f32),
) -> IndirectLight {
    let start = if subject.is_empty() { 0.0 } else { view.point.depth_range(subject)[0].max(0.0) };
    let (range, temporal) = (Vec2::new(start, FIRST_OCTAVE * scale), &tracer.temporal);
    graph.in_view("air", None, |graph| {
        let gather = Gather { kind: GATHER_VOLUME, stride: 1.0, volume_range: range, ..Gather::default() };
        let desc = ImageDesc::volume(RADIANCE_FORMAT, [COLUMNS * PARTS, ROWS, SLICES]);
        let previous =
            Previous { point: view.point, phase: gather.phase, stride: gather.stride, volume_range: range }
                .swap(graph, "volume viewpoint");
        let light_volume_range = graph.uniform("light volume", &range);
        let lit_by = |light_volume| IndirectLight {
            flags: INDIRECT_VOLUME,
            light_volume,
            light_volume_range,
            ..illumination.indirect
        };
        if temporal.holds_light() {
            return lit_by(graph.held_history("light volume", [desc; 2], false).current);
        }

        let guides = graph.image("guides", guide_desc([COLUMNS * PATHS, ROWS * SLICES]));
        let paths = tracer.gather(graph, view, (gbuffer, illumination), gather, guides);
        let volume = graph.history("light volume", desc, temporal.is_cut());
        let forward = previous.point.forward();
        let bindings = Bindings {
            view: view.uniform,
            previous_from_world: previous.clip_from(view.point.eye),
            previous_depth: forward.extend(forward.dot(view.point.eye - previous.point.eye)),
            range,
            previous_range: previous.volume_range,
            max_frames: volume.previous.map_or(0.0, |_| temporal.light_frames as f32),
            exposure_change: temporal.exposure_change,
            light: paths.light,
            open: paths.open,
            directions: paths.shape,
            history: volume.previous.unwrap_or_else(|| graph.blank(Shape::Volume)),
            volume: volume.current,
        };
        graph.compute("fill light volume", bindings).dispatch([COLUMNS, ROWS, SLICES]);
        lit_by(volume.current)
    })
}
