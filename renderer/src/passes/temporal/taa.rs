//! Temporal anti-aliasing (TAA) and upsampling while things move, and a plain mean of samples once they rest.

use glam::Vec2;
use lavis_shaders::{TAA_AT_REST, TAA_MOVING, TAA_START, Velocity, accumulate, taa};

use super::state::TemporalState;
use crate::{
    graph::{Graph, Image, ImageDesc, Load},
    passes::{
        common::{RADIANCE_FORMAT, SceneColor},
        view::Viewpoint,
    },
};

/// How many frames the history of a pixel that stands still may hold. More is steadier, and slower to follow a change
/// of light.
const MAX_FRAMES: f32 = 11.5;

/// What TAA needs to reproject its history.
#[derive(Clone, Copy)]
pub struct Reprojection {
    pub velocity: Velocity,
    /// Where the image changes in ways that velocity does not tell.
    pub reactive_mask: Option<Image>,
    /// The history's, which may be larger than the frame.
    pub output_size: [u32; 2],
}

/// Moves a viewpoint to this frame's sample within the pixel.
pub fn jittered(point: Viewpoint, temporal: &TemporalState) -> Viewpoint {
    point.shifted_by(2.0 * temporal.jitter() / Vec2::from(point.size.map(|side| side as f32)))
}

/// The spacing of the samples that are averaged into a pixel, in rendered pixels, as a power of two.
pub fn mip_bias(temporal: &TemporalState, render_scale: f32) -> f32 {
    let at_rest = -0.5 * (temporal.samples as f32).log2();
    if temporal.at_rest == 0 { render_scale.log2() - 1.0 } else { at_rest }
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
    let desc = ImageDesc::new(RADIANCE_FORMAT, reprojection.map_or(current.size(), |it| it.output_size));
    let (frames, is_upsampling) =
        (graph.history("history", desc, temporal.is_cut()), desc.extent != current.extent());
    let weight = temporal.weight_at_rest(keeps_history);
    let averaged = frames.previous.filter(|_| temporal.at_rest > 0 && (!is_upsampling || weight == 0.0));
    match (averaged, reprojection) {
        (Some(history), _) => {
            // The first frame that moves needs the metadata of the last that did.
            reprojection.inspect(|_| _ = graph.held_history("history metadata", [desc; 2], false));
            let bindings = accumulate::Bindings {
                current: if is_upsampling { history } else { current },
                history,
                weight,
            };
            graph.raster("average", bindings).color(frames.current, Load::Discard).fullscreen();
        }
        (None, Some(Reprojection { velocity, reactive_mask, output_size })) => {
            let metadata = graph.history("history metadata", desc, temporal.is_cut());
            let (history, old_metadata) = frames.previous.zip(metadata.previous).unzip();
            let (mode, max_frames) = match history {
                None => (TAA_START, 0.0),
                Some(_) if temporal.at_rest > 0 => (TAA_AT_REST, weight.recip() - 1.0),
                Some(_) => (TAA_MOVING, MAX_FRAMES),
            };
            let bindings = taa::Bindings {
                mode,
                is_upsampling,
                current,
                history: history.unwrap_or(current),
                old_metadata: old_metadata.unwrap_or(current),
                depth,
                velocity: Velocity {
                    has_object_velocity: velocity.has_object_velocity && mode == TAA_MOVING,
                    ..velocity
                },
                has_reactive_mask: reactive_mask.is_some() && mode == TAA_MOVING,
                reactive: reactive_mask.unwrap_or(current),
                output_size: Vec2::from(output_size.map(|side| side as f32)),
                max_frames,
                exposure_change: temporal.exposure_change,
                rested_frames: temporal.was_at_rest as f32,
            };
            let pass = graph.raster(if mode == TAA_START { "start history" } else { "TAA" }, bindings);
            pass.color(frames.current, Load::Discard).color(metadata.current, Load::Discard).fullscreen();
        }
        (None, None) => graph.copy_image("start history", current, frames.current),
    }
    frames.current
}
