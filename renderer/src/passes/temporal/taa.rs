//! Temporal anti-aliasing (TAA) while things move, and a plain mean of samples once they rest.

use glam::Vec2;
use lavis_shaders::{Velocity, accumulate, taa};

use super::state::TemporalState;
use crate::{
    graph::{Graph, Image, ImageDesc, Load},
    passes::{
        common::{RADIANCE_FORMAT, SceneColor},
        view::Viewpoint,
    },
};

/// A moving frame's minimum weight. Lower is steadier, and slower to follow a change of light.
const MIN_WEIGHT: f32 = 0.08;

/// What TAA needs to reproject its history.
#[derive(Clone, Copy)]
pub struct Reprojection {
    pub velocity: Velocity,
    /// Where the image changes in ways that velocity does not tell.
    pub reactive_mask: Option<Image>,
}

/// Moves a viewpoint to this frame's sample within the pixel.
pub fn jittered(point: Viewpoint, temporal: &TemporalState) -> Viewpoint {
    point.shifted_by(2.0 * temporal.jitter() / Vec2::from(point.size.map(|side| side as f32)))
}

/// The spacing of the samples that are averaged into a pixel, in pixels, as a power of two.
pub fn mip_bias(temporal: &TemporalState) -> f32 {
    if temporal.at_rest == 0 { -0.75 } else { -0.5 * (temporal.samples as f32).log2() }
}

/// Blends a frame with earlier ones: at rest always, and in motion only with a `reprojection`. The result is the next
/// frame's history, so later passes only read it. See [`TemporalState::weight_at_rest`] for `keeps_history`.
pub fn resolve(
    graph: &mut Graph,
    SceneColor { color: current, depth }: SceneColor,
    temporal: &TemporalState,
    reprojection: Option<Reprojection>,
    keeps_history: bool,
) -> Image {
    let frames = graph.history("history", ImageDesc::new(RADIANCE_FORMAT, current.size()), temporal.is_cut());
    match (frames.previous, reprojection) {
        (Some(history), _) if temporal.at_rest > 0 => {
            let bindings =
                accumulate::Bindings { current, history, weight: temporal.weight_at_rest(keeps_history) };
            graph.raster("average", bindings).color(frames.current, Load::Discard).fullscreen();
        }
        (Some(history), Some(Reprojection { velocity, reactive_mask })) => {
            let bindings = taa::Bindings {
                current,
                history,
                depth,
                velocity,
                has_reactive_mask: reactive_mask.is_some(),
                reactive: reactive_mask.unwrap_or(current),
                min_weight: MIN_WEIGHT.max(1.0 / (temporal.since_cut as f32 + 1.0)),
                exposure_change: temporal.exposure_change,
            };
            graph.raster("TAA", bindings).color(frames.current, Load::Discard).fullscreen();
        }
        _ => graph.copy_image("start history", current, frames.current),
    }
    frames.current
}
