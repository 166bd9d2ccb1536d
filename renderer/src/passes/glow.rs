//! Glow: emitters and lamps are drawn again, alone and behind what hides them, and spread into a halo.

use glam::{Vec2, Vec3};
use lavis_shaders::{
    self as shaders, Bulb, FEATURE_EMISSIVE, HALO_IN_CLEAR_AIR, HALO_OF_FOG, HALO_THROUGH_FOG,
};

use super::{
    Few, RADIANCE_FORMAT, World,
    draw::Faces,
    fog,
    singly::{Draw, draw_in_order, in_sight},
    veil::Grid,
    view::View,
};
use crate::{
    gpu_scene::Layer,
    graph::{Blend, Buffer, Depth, Graph, Image, ImageDesc, Load},
    scene::{Light, LightKind},
};

/// How many times wider the halo is of the light that fog has scattered.
const FOG_WIDENING: f32 = 4.0;
const NO_LIMIT: f32 = 1e20;

/// Where one halo's sources are drawn.
#[derive(Clone, Copy)]
struct Canvas {
    sources: Image,
    depth: Image,
    fog: Buffer,
    halo: u32,
}

/// The halos, on the veil's grid: one of the light that comes straight, and in fog a wider one.
pub fn glow<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    grid: Grid,
    depth: Image,
) -> Few<Image> {
    let (glow, fog) = (&world.settings.glow, graph.uniform("fog", &fog::medium(world, &view.point)));
    let halos: &[_] = if world.settings.fog.enabled {
        &[(HALO_THROUGH_FOG, 1.0), (HALO_OF_FOG, FOG_WIDENING)]
    } else {
        &[(HALO_IN_CLEAR_AIR, 1.0)]
    };
    let halo = |&(halo, widening): &(u32, f32)| {
        let sources = graph.image("glow sources", ImageDesc::new(RADIANCE_FORMAT, view.point.size));
        graph.clear_image("glow clear", sources, [0.0; 4]);
        draw_bulbs(graph, world, view, Canvas { sources, depth, fog, halo });
        draw_emitters(graph, world, view, Canvas { sources, depth, fog, halo });
        let small = grid.bright_part(graph, "glow source", sources, Vec2::new(0.0, NO_LIMIT));
        grid.spread(graph, "glow", small, glow.radius * widening, glow.strength)
    };
    halos.iter().map(halo).collect()
}

fn draw_bulbs(graph: &mut Graph, world: World, view: &View, Canvas { sources, depth, fog, halo }: Canvas) {
    let glow = &world.settings.glow;
    let bulb = |lamp: &Light| {
        let position = lamp.position - view.point.eye;
        let share = glow.lamps * lamp.glow * share_toward(lamp, -position);
        let intensity = lamp.color * lamp.intensity * share;
        (share > 0.0).then_some(Bulb { position, radius: glow.bulb, intensity, ..Default::default() })
    };
    let bulbs: Vec<_> = world.gpu_scene.lights.lamps.iter().filter_map(bulb).collect();
    let (count, bulbs) = (bulbs.len() as u32, graph.data("bulbs", &bulbs));
    graph
        .raster("glow lamps", shaders::glow_bulbs::Bindings { view: view.uniform, fog, halo, bulbs })
        .color(sources, Load::Keep(Blend::Add))
        .depth(depth, Depth::Test)
        .record(move |recorder| {
            recorder.bind_pipeline(&Default::default())?;
            recorder.draw(0..3, 0..count);
            Ok(())
        });
}

/// The share of a lamp's intensity that leaves it along `direction`.
fn share_toward(lamp: &Light, direction: Vec3) -> f32 {
    match lamp.kind {
        LightKind::Directional => 0.0,
        LightKind::Point => 1.0,
        LightKind::Spot { inner, outer } => {
            let cosine = lamp.direction.normalize_or_zero().dot(direction.normalize_or_zero());
            ((cosine - outer.cos()) / (inner.cos() - outer.cos()).max(1e-3)).clamp(0.0, 1.0).powi(2)
        }
    }
}

fn draw_emitters<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    Canvas { sources, depth, fog, halo }: Canvas,
) {
    let (instances, materials) = (world.buffers.instances, world.buffers.materials);
    for is_blended in [false, true] {
        let draws = in_sight(world, view, |state| {
            state.features & FEATURE_EMISSIVE != 0 && (state.layer == Layer::Blended) == is_blended
        });
        if draws.is_empty() {
            continue;
        }
        let bindings = shaders::glow_emitters::Bindings {
            view: view.uniform,
            instances,
            materials,
            fog,
            halo,
            is_blended,
        };
        let slots = Draw::slots(graph, &draws);
        let pass = graph.raster("glow emitters", bindings).color(sources, Load::Keep(Blend::Add));
        draw_in_order(pass.depth(depth, Depth::Test), world, view, slots, draws, Faces::Own);
    }
}
