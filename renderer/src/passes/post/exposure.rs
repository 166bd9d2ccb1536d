//! Exposure: a pre-exposure on all stored radiance, and for `auto` a gain on top that the GPU meters.

use std::f32::consts::PI;

use glam::Vec3;
use lavis_shaders::{Metered, RayScene, SceneTables, auto_exposure::Bindings, measure_enclosure};

use crate::{
    graph::{Buffer, Graph},
    passes::{
        common::SceneColor,
        frame_scene::FrameScene,
        lighting::ibl::{panorama_light, panorama_sun},
        temporal::state::TemporalState,
        view::View,
    },
    scene::{Bounds, Light, LightKind},
    settings::{Environment, EnvironmentSource, Exposure, Style},
};

/// How long the meter takes to go most of the way to a new level, in seconds.
const ADAPTATION: f32 = 0.4;
/// Half floats hold light that is this many times brighter or dimmer than the guess.
const SPAN: f32 = 4096.0;
/// An emitter is stored at no more than this, give or take the rounding to a power of two.
const MAX_STORED: f32 = 16_384.0;

/// For auto exposure, a power of two that brings the light on `subject` within the range of half floats.
pub fn auto_pre_exposure(scene: &FrameScene, env: &Environment, subject: Bounds) -> f32 {
    let lights = &scene.gpu.lights;
    let suns = [lights.sun, panorama_sun(scene.source, env).map(|sun| panorama_light(sun, env))];
    let lux = likely_lux(suns, &lights.lamps, env, subject);
    // An emitter that was clipped would lose its hue.
    let of_emitters = PI * scene.gpu.light_changes.max_radiance / MAX_STORED;
    (PI / lux.max(of_emitters.min(lux * SPAN))).clamp(1e-9, 1e9).log2().round().exp2()
}

/// Estimates the illuminance on `subject`. It need only be right within a few orders of magnitude.
fn likely_lux(suns: [Option<Light>; 2], lamps: &[Light], env: &Environment, subject: Bounds) -> f32 {
    let radius = subject.radius().max(1e-6);
    let of_env = match env.source {
        EnvironmentSource::Uniform(radiance) => radiance.into_iter().fold(1.0, f32::max),
        _ => 1.0,
    };
    let (mut everywhere, mut in_pools) = (PI * env.intensity * of_env, 0.0f32);
    // A sample of the lamps will do.
    let lamps = lamps.iter().step_by(lamps.len().div_ceil(16).max(1));
    for light in suns.iter().flatten().chain(lamps) {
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

/// A gain of 1.
pub fn no_gain(graph: &mut Graph) -> Buffer {
    graph.uniform("metered", &Metered { gain: 1.0, ..Default::default() })
}

/// The gain of the view's last frame, for what is drawn before this one is metered.
pub fn last_gain(graph: &mut Graph, exposure: Exposure) -> Buffer {
    let metered = graph.was_kept("metered").then(|| graph.kept_buffer::<Metered>("metered", 1, ()));
    match metered.filter(|metered| !metered.is_stale && !matches!(exposure, Exposure::Fixed(_))) {
        Some(metered) => metered.handle,
        None => no_gain(graph),
    }
}

/// One number, from 0 for an eye under the open sky to 1 for one indoors.
pub fn enclosure(graph: &mut Graph, view: &View, scene: SceneTables, rays: RayScene) -> Buffer {
    let enclosure = graph.buffer::<f32>("enclosure", 1);
    let bindings = measure_enclosure::Bindings { view: view.uniform, scene, rays, enclosure };
    graph.compute("measure enclosure", bindings).dispatch_groups(1);
    enclosure
}

/// Auto exposure: the gain that tone mapping applies. With an `enclosure`, it only brightens a view indoors.
pub fn meter(
    graph: &mut Graph,
    SceneColor { color: radiance, depth }: SceneColor,
    temporal: &TemporalState,
    enclosure: Option<Buffer>,
    style: Option<Style>,
) -> Buffer {
    let (metered, step) = (graph.kept_buffer::<Metered>("metered", 1, ()), temporal.step);
    let adapts = !metered.is_stale && !temporal.is_cut() && step > 0.0;
    let approach = if adapts { 1.0 - (-step / ADAPTATION).exp() } else { 1.0 };
    let bindings = Bindings {
        radiance,
        depth,
        metered: metered.handle,
        // A painted room is light, and a drawing leaves much of its paper bare.
        key: match style {
            Some(Style::Toon) if enclosure.is_some() => 3.2,
            Some(Style::Hatch) if enclosure.is_some() => 3.9,
            Some(Style::Wash) if enclosure.is_some() => 4.8,
            Some(Style::Hatch | Style::Wash) => 2.5,
            _ => 1.0,
        },
        is_for_indoors: enclosure.is_some(),
        enclosure: enclosure.unwrap_or_else(|| no_gain(graph)),
        approach,
        carry: temporal.exposure_change.recip(),
    };
    graph.compute("meter", bindings).dispatch_groups(1);
    metered.handle
}
