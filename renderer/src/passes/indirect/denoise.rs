//! The denoiser of traced light: a running mean in time, then an à-trous filter in space.

use glam::Vec2;
use lavis_shaders::{GATHER_SPECULAR, Shape, Velocity, accumulate_light, atrous_filter};

use super::{
    previous::Previous,
    tracer::{Gather, Gathered},
};
use crate::{
    graph::{Graph, History, Image, ImageDesc, RasterPass},
    passes::{
        common::{RADIANCE_FORMAT, fill},
        temporal::state::TemporalState,
        view::View,
    },
};

/// The filter's widest step is at most this part of the picture's height.
const WIDEST_STEP: u32 = 10;
const HISTORIES: [&str; 3] = ["light history", "open history", "shape history"];

/// The à-trous filter. It returns light with the weight of IBL in alpha, and that light's gradient.
pub fn filter(
    graph: &mut Graph,
    view: &View,
    (mut smooth, guides): (Gathered, Image),
    gather: Gather,
    has_bands: bool,
) -> Gathered {
    let rows = (view.options.output_size[1] as f32 * view.options.render_scale / gather.stride) as u32;
    let steps = (rows / WIDEST_STEP).clamp(8, 32).ilog2() + 1;
    // Wide steps leave a faint grid, which the edge of a toon band would follow.
    let polish: &[i32] = if has_bands { &[4, 2, 1] } else { &[] };
    for (step, spacing) in (0..steps).map(|step| 1 << step).chain(polish.iter().copied()).enumerate() {
        let bindings = atrous_filter::Bindings {
            view: view.uniform,
            is_specular: gather.kind == GATHER_SPECULAR,
            stride: gather.stride,
            spacing,
            is_early: (step < 2).into(),
            is_last: (step + 1 == steps as usize + polish.len()).into(),
            noisy_light: smooth.light,
            noisy_open: smooth.open,
            noisy_shape: smooth.shape,
            guides,
        };
        smooth = Gathered::new(graph, smooth.light.size());
        draw_into(graph.raster("filter light", bindings), smooth);
    }
    smooth
}

/// The running mean as the last frame left it.
pub fn held_mean(graph: &mut Graph, view: &View, gather: Gather, size: [u32; 2]) -> Gathered {
    swap_viewpoint(graph, view, gather);
    let desc = ImageDesc::new(RADIANCE_FORMAT, size);
    let [light, open, shape] = HISTORIES.map(|name| graph.held_history(name, [desc; 2], false).current);
    Gathered { light, open, shape }
}

/// The running mean, with this frame's paths.
pub fn accumulate(
    graph: &mut Graph,
    view: &View,
    (noisy, guides): (Gathered, History),
    gather: Gather,
    velocity: Velocity,
    temporal: &TemporalState,
) -> Gathered {
    let desc = ImageDesc::new(RADIANCE_FORMAT, noisy.light.size());
    let [light, open, shape] = HISTORIES.map(|name| graph.resizable_history(name, desc, temporal.is_cut()));
    let previous = swap_viewpoint(graph, view, gather);
    let blank = graph.blank(Shape::Flat);
    let old = |history: History| -> Image { history.previous.unwrap_or(blank) };
    let bindings = accumulate_light::Bindings {
        view: view.uniform,
        velocity,
        is_specular: gather.kind == GATHER_SPECULAR,
        previous_from_world: previous.clip_from(view.point.eye),
        eye_step: view.point.eye - previous.point.eye,
        max_frames: guides.previous.map_or(0.0, |_| temporal.light_frames as f32),
        exposure_change: temporal.exposure_change,
        stride: gather.stride,
        phase: gather.phase,
        previous_phase: previous.phase,
        previous_stride: previous.stride,
        previous_size: Vec2::from(previous.point.size.map(|side| side as f32)),
        new_light: noisy.light,
        new_open: noisy.open,
        new_shape: noisy.shape,
        guides: guides.current,
        old_light: old(light),
        old_open: old(open),
        old_shape: old(shape),
        old_guides: guides.previous.unwrap_or(guides.current),
    };
    let mean = Gathered { light: light.current, open: open.current, shape: shape.current };
    draw_into(graph.raster("accumulate light", bindings), mean);
    mean
}

fn swap_viewpoint(graph: &mut Graph, view: &View, Gather { phase, stride, .. }: Gather) -> Previous {
    Previous { point: view.point, phase, stride, volume_range: Vec2::ZERO }.swap(graph, "gather viewpoint")
}

fn draw_into(pass: RasterPass, Gathered { light, open, shape }: Gathered) {
    fill(pass, [light, open, shape]);
}
