//! Exposure: a factor on all stored radiance, and for `auto` a gain on top that the GPU meters.

use std::f32::consts::PI;

use lavis_shaders::{Metered, meter::Bindings};

use super::World;
use crate::{
    graph::{Buffer, Graph, Image},
    scene::{Light, LightKind},
    settings::Exposure,
};

/// How long the meter takes to go most of the way to a new level, in seconds.
const ADAPTATION: f32 = 0.4;

/// What radiance is multiplied by before it is stored, so that half floats can hold it.
pub fn stored(world: World) -> f32 {
    match world.settings.exposure {
        // A buffer is shown as it is.
        _ if world.settings.show.is_some() => 1.0,
        Exposure::Fixed(exposure) => exposure,
        Exposure::Auto => {
            let (lights, radius) =
                (&world.resident.lights, world.resident.extent.boxes.subject.radius().max(1e-6));
            let lux = |light: &Light| {
                let reach = if light.kind == LightKind::Directional {
                    1.0
                } else {
                    light.range.unwrap_or(radius).min(radius) / 2.0
                };
                light.intensity * light.color.max_element() / (reach * reach)
            };
            // A sample of the lamps will do: the guess need only be right within a few orders of magnitude.
            let lamps = lights.lamps.iter().step_by(lights.lamps.len().div_ceil(16).max(1));
            let brightest =
                lights.sun.iter().chain(lamps).map(lux).fold(PI * world.settings.env.intensity, f32::max);
            (PI / brightest).clamp(1e-9, 1e9).log2().round().exp2()
        }
    }
}

/// The gain that the tone map applies.
pub fn meter(graph: &mut Graph, world: World, radiance: Image, depth: Image) -> Buffer {
    if world.settings.exposure != Exposure::Auto || world.settings.show.is_some() {
        return graph.uniform("metered", &Metered { gain: 1.0, ..Default::default() });
    }
    let (metered, step) = (graph.kept_buffer::<Metered>("metered", 1, ()), world.time.step);
    let adapts = !metered.is_stale && world.moment.previous.is_some() && step > 0.0;
    let approach = if adapts { 1.0 - (-step / ADAPTATION).exp() } else { 1.0 };
    let bindings = Bindings {
        radiance,
        depth,
        metered: metered.handle,
        approach,
        carry: world.moment.exposure_change.recip(),
    };
    graph.compute("meter", bindings).dispatch_groups(1);
    metered.handle
}
