//! GPU particles. The CPU describes each emitter; spawning, simulation, lighting, sorting and drawing are the GPU's.

use ash::vk::Format;
use glam::{UVec2, Vec3};
use lavis_shaders::{self as shaders, FogVolume, Particle, Pool, Source, Sprite};

use super::radix_sort::sort_pairs;
use crate::{
    Time,
    graph::{Blend, Buffer, Depth, Graph, Image, ImageDesc, Load},
    passes::{
        common::{SceneColor, draw_procedural},
        lighting::illumination::Illumination,
        view::View,
    },
    scene::{Emitter, ParticleBlend, ParticleShading, Scene},
    settings::Particles,
};

/// The particles of one frame, which a camera's view and its reflections share.
#[derive(Clone, Copy)]
pub struct ParticlePool {
    counts: Pool,
    pool: Buffer,
    sources: Buffer,
    particles: Buffer,
    frame_seconds: f32,
    /// Whether any sorted, and any additive, sprite is more than an even, round glow.
    has_form: [bool; 2],
}

/// Steps every particle to the frame's time.
pub fn simulate(
    graph: &mut Graph,
    scene: &Scene,
    settings: &Particles,
    time: Time,
    is_cut: bool,
) -> Option<ParticlePool> {
    let mut emitters: Vec<_> = scene.emitters().collect();
    if emitters.is_empty() {
        return None;
    }
    emitters.sort_by_key(|(_, emitter)| emitter.blend != ParticleBlend::Sorted);
    let step_rate = settings.step_rate;
    let mut counts = Pool { step_seconds: (step_rate as f32).recip(), ..Default::default() };
    let mut sources = Vec::new();
    for (_, emitter) in &emitters {
        sources.push(source(emitter, counts.slot_count, time.seconds, settings));
        counts.source_count += 1;
        counts.slot_count += emitter.capacity();
        if emitter.blend == ParticleBlend::Sorted {
            counts.sorted_count = counts.slot_count;
        }
    }

    // What decides which particle a slot holds.
    let rings = emitters.iter().map(|(id, it)| (id, it.capacity(), it.burst, it.rate.to_bits(), it.seed));
    let layout = (rings.collect::<Vec<_>>(), step_rate);
    let persistent = graph.kept_buffer::<Particle>("particles", counts.slot_count as usize, layout);
    let (pool, particles) = (graph.uniform("particle pool", &counts), persistent.handle);
    let sources = graph.data("emitters", &sources);
    if persistent.is_stale || is_cut {
        graph.clear_buffer("forget particles", particles, 0);
    }
    graph
        .compute("step particles", shaders::step_particles::Bindings { pool, sources, particles })
        .dispatch([counts.slot_count, 1, 1]);
    let has_form = [ParticleBlend::Sorted, ParticleBlend::Additive].map(|blend| {
        let mut own = emitters.iter().filter(|(_, it)| it.blend == blend);
        own.any(|(_, it)| it.shading != ParticleShading::Glowing || it.raggedness > 0.0)
    });
    Some(ParticlePool { counts, pool, sources, particles, frame_seconds: time.step, has_form })
}

/// Returns a reactive mask, which tells TAA where to distrust its history, since particles write no velocity.
pub fn draw_particles(
    graph: &mut Graph,
    view: &View,
    ParticlePool { counts, pool, sources, particles, frame_seconds, has_form }: ParticlePool,
    (illumination, fog): (&Illumination, FogVolume),
    SceneColor { color: lit, depth }: SceneColor,
    is_background_transparent: bool,
) -> Image {
    let (Pool { slot_count, sorted_count, .. }, view) = (counts, view.uniform);
    let Illumination { lights, shadows, ibl, indirect, models } = *illumination;
    let sprites = graph.buffer::<Sprite>("sprites", slot_count as usize);
    let order = graph.buffer::<UVec2>("sprite depths", sorted_count as usize);
    let bindings = shaders::light_particles::Bindings {
        lights,
        shadows,
        ibl,
        indirect,
        fog,
        view,
        pool,
        sources,
        particles,
        sprites,
        order,
        frame_seconds,
    };
    graph.compute("light particles", bindings).dispatch([slot_count, 1, 1]);
    let order = if sorted_count > 0 { sort_pairs(graph, order, sorted_count) } else { order };

    let reactive_mask = graph.image("unrest", ImageDesc::new(Format::R8_UNORM, lit.size()));
    graph.clear_image("clear unrest", reactive_mask, [0.0; 4]);
    let batches = [
        ("sorted particles", ParticleBlend::Sorted, 0..sorted_count),
        ("additive particles", ParticleBlend::Additive, sorted_count..slot_count),
    ];
    for (name, blend, slots) in batches.into_iter().filter(|(_, _, slots)| !slots.is_empty()) {
        let bindings = shaders::particles::Bindings {
            models,
            sprites,
            order,
            depth,
            is_sorted: blend == ParticleBlend::Sorted,
            has_form: has_form[usize::from(blend == ParticleBlend::Additive)],
            is_background_transparent,
        };
        let pass = graph
            .raster(name, bindings)
            .color(lit, Load::Keep(Blend::Over))
            .color(reactive_mask, Load::Keep(Blend::Add))
            .depth(depth, Depth::Test);
        draw_procedural(pass, 3 * slots.start..3 * slots.end, 0..1);
    }
    reactive_mask
}

/// Time is counted here, in doubles, so that the GPU sees only ages.
fn source(emitter: &Emitter, first_slot: u32, seconds: f64, settings: &Particles) -> Source {
    let (during, rate, ring) = (&emitter.during, f64::from(emitter.rate), emitter.live_emissions());
    let start = if during.start.is_finite() { during.start } else { 0.0 };
    let elapsed = seconds - start;
    let newest = (elapsed * rate).floor().min(((during.end - start) * rate).ceil() - 1.0);
    Source {
        colors: emitter.colors,
        position: emitter.position,
        first_slot,
        extent: emitter.extent,
        burst: emitter.burst,
        velocity: emitter.velocity,
        spread: emitter.spread,
        gravity: emitter.gravity,
        drag: emitter.drag,
        wind: emitter.wind + Vec3::from(settings.wind),
        turbulence: emitter.turbulence,
        radii: emitter.radii.into(),
        eddies_per_unit: emitter.eddy_size.recip(),
        ground: emitter.ground.map_or(f32::MIN, |ground| ground - emitter.position.y),
        bounce: emitter.bounce,
        friction: emitter.friction,
        lifetime: emitter.lifetime,
        variety: emitter.variety,
        softness: emitter.softness,
        streak: emitter.streak,
        raggedness: emitter.raggedness,
        shading: match emitter.shading {
            ParticleShading::Lit => shaders::PARTICLE_LIT,
            ParticleShading::Toon => shaders::PARTICLE_TOON,
            ParticleShading::Glowing => shaders::PARTICLE_GLOWING,
        },
        seed: emitter.seed,
        ring,
        newest: newest as i64 as u32,
        newest_place: (newest as i64).rem_euclid(ring.into()) as u32,
        newest_age: (elapsed - newest / rate).max(0.0) as f32,
        interval: emitter.rate.recip(),
        happened: if during.start.is_finite() { (newest + 1.0) as u32 } else { u32::MAX },
        ..Default::default()
    }
}
