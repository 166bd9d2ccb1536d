//! Exposure: a factor on all stored radiance, and for `auto` a gain on top that the GPU meters.

use std::f32::consts::PI;

use glam::Vec3;
use lavis_shaders::{Metered, auto_exposure::Bindings};

use super::World;
use crate::{
    graph::{Buffer, Graph, Image},
    scene::LightKind,
    settings::{EnvironmentSource, Exposure},
};

/// How long the meter takes to go most of the way to a new level, in seconds.
const ADAPTATION: f32 = 0.4;

/// What radiance is multiplied by before it is stored, so that half floats can hold it.
pub fn stored(world: World) -> f32 {
    match world.settings.exposure {
        // A buffer is shown as it is.
        _ if world.settings.show.is_some() => 1.0,
        Exposure::Fixed(exposure) => exposure,
        Exposure::Auto => (PI / likely_lux(world)).clamp(1e-9, 1e9).log2().round().exp2(),
    }
}

/// A guess at the light on the scene, which need only be right within a few orders of magnitude.
fn likely_lux(world: World) -> f32 {
    // Half floats hold light that is this many times brighter or dimmer than the guess.
    const SPAN: f32 = 4096.0;
    let (lights, subject, env) =
        (&world.gpu_scene.lights, world.gpu_scene.extent.boxes.subject, &world.settings.env);
    let radius = subject.radius().max(1e-6);
    let of_env = match env.source {
        EnvironmentSource::Uniform(radiance) => radiance.into_iter().fold(1.0, f32::max),
        _ => 1.0,
    };
    let (mut everywhere, mut in_pools) = (PI * env.intensity * of_env, 0.0f32);
    // A sample of the lamps will do.
    let lamps = lights.lamps.iter().step_by(lights.lamps.len().div_ceil(16).max(1));
    for light in lights.sun.iter().chain(lamps) {
        let gap = ((light.position - subject.center()).abs() - subject.half_size()).max(Vec3::ZERO).length();
        let (range, strength) =
            (light.reach().unwrap_or(f32::MAX), light.intensity * light.color.max_element());
        let lux = strength / gap.max(range.min(radius) / 2.0).powi(2);
        match light.kind {
            LightKind::Directional => everywhere = everywhere.max(strength),
            _ if gap >= range => {}
            _ if range >= radius => everywhere = everywhere.max(lux),
            _ => in_pools = in_pools.max(lux),
        }
    }
    everywhere.max(in_pools.min(everywhere * SPAN)).max(in_pools / SPAN)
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
