//! Temporal anti-aliasing while things move, and a plain mean of samples once they rest.

use glam::Vec2;
use lavis_shaders::{accumulate, taa};

use super::{RADIANCE_FORMAT, World, dof, motion::Motion, view::Viewpoint};
use crate::{
    graph::{Graph, Image, ImageDesc, Load},
    settings::Antialiasing,
};

/// A moving frame's least share. Lower is steadier, and slower to follow a change of light.
const MIN_SHARE: f32 = 0.08;

/// The viewpoint that this frame samples from.
pub fn jittered(world: World, point: Viewpoint) -> Viewpoint {
    let jitter = if world.settings.aa == Antialiasing::Taa { world.moment.jitter() } else { Vec2::ZERO };
    dof::through_aperture(world, point)
        .shifted_by(2.0 * jitter / Vec2::from(point.size.map(|side| side as f32)))
}

/// Joins `lit` with earlier frames. The result is the next frame's history, so later passes only read it.
pub fn accumulate(
    graph: &mut Graph,
    world: World,
    lit: Image,
    depth: Image,
    motion: Motion,
    unrest: Option<Image>,
) -> Image {
    let moment = world.moment;
    if moment.samples == 1 {
        return lit;
    }
    let desc = ImageDesc::new(RADIANCE_FORMAT, lit.size());
    let frames = graph.history("history", desc, moment.previous.is_none());
    match frames.previous {
        Some(history) if moment.at_rest > 0 => {
            let bindings =
                accumulate::Bindings { current: lit, history, share: moment.share_at_rest(world.settings) };
            graph.raster("average", bindings).color(frames.current, Load::Discard).fullscreen();
        }
        Some(history) if world.settings.aa == Antialiasing::Taa => {
            let Motion { motion, object_motion, has_object_motion } = motion;
            let (share, exposure_change) =
                (MIN_SHARE.max(1.0 / (moment.since_cut as f32 + 1.0)), moment.exposure_change);
            let bindings = taa::Bindings {
                current: lit,
                history,
                depth,
                motion,
                object_motion,
                has_object_motion,
                has_reactive_mask: unrest.is_some(),
                reactive: unrest.unwrap_or(lit),
                share,
                exposure_change,
            };
            graph.raster("TAA", bindings).color(frames.current, Load::Discard).fullscreen();
        }
        _ => graph.copy_image("start history", lit, frames.current),
    }
    frames.current
}
