//! Glow: emissive surfaces and lamps are drawn again, alone and depth-tested, and blurred into a halo.

use glam::{Vec2, Vec3};
use lavis_shaders::{
    self as shaders, Bulb, FEATURE_EMISSIVE, FOG_NONE, FogVolume, HALO_IN_CLEAR_AIR, HALO_OF_FOG,
    HALO_THROUGH_FOG,
};

use super::bloom_chain::BloomGrid;
use crate::{
    graph::{Blend, Depth, Graph, Image, Load},
    passes::{
        common::{Few, draw_procedural, radiance_image},
        frame_scene::FrameScene,
        temporal::enlarge::enlarged,
        view::View,
        visibility::{draw_list::DrawList, frustum_culling::frustum_cull_on_cpu},
    },
    scene::{Light, LightKind},
    settings::Glow,
};

/// How many times wider the halo is of the light that fog has scattered.
const FOG_WIDENING: f32 = 4.0;
const NO_LIMIT: f32 = 1e20;

/// Where one halo's sources are drawn.
#[derive(Clone, Copy)]
struct HaloTarget {
    sources: Image,
    depth: Image,
    fog: FogVolume,
    halo: u32,
}

/// The halos, on bloom's grid: one of the light that comes straight, and in fog a wider one.
pub fn glow<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    view: &View,
    grid: BloomGrid,
    depth: Image,
    fog: FogVolume,
    glow: &Glow,
) -> Few<Image> {
    let halos: &[_] = if fog.kind != FOG_NONE {
        &[(HALO_THROUGH_FOG, 1.0), (HALO_OF_FOG, FOG_WIDENING)]
    } else {
        &[(HALO_IN_CLEAR_AIR, 1.0)]
    };
    let halo = |&(halo, widening): &(u32, f32)| {
        let sources = radiance_image(graph, "glow sources", view.point.size);
        graph.clear_image("glow clear", sources, [0.0; 4]);
        draw_bulbs(graph, &scene.gpu.lights.lamps, view, glow, HaloTarget { sources, depth, fog, halo });
        draw_emitters(graph, scene, view, HaloTarget { sources, depth, fog, halo });
        let sources = enlarged(graph, "enlarge glow", sources, grid.size);
        let small = grid.threshold(graph, "glow source", sources, Vec2::new(0.0, NO_LIMIT));
        grid.spread(graph, "glow", small, glow.radius * widening, glow.strength)
    };
    halos.iter().map(halo).collect()
}

fn draw_bulbs(
    graph: &mut Graph,
    lamps: &[Light],
    view: &View,
    glow: &Glow,
    HaloTarget { sources, depth, fog, halo }: HaloTarget,
) {
    let bulb = |lamp: &Light| {
        let position = lamp.position - view.point.eye;
        let fraction = glow.lamps * lamp.glow * fraction_toward(lamp, -position);
        let intensity = lamp.color * lamp.intensity * fraction;
        (fraction > 0.0).then_some(Bulb { position, radius: glow.bulb, intensity, ..Default::default() })
    };
    let bulbs: Vec<_> = lamps.iter().filter_map(bulb).collect();
    let (count, bulbs) = (bulbs.len() as u32, graph.data("bulbs", &bulbs));
    let pass = graph
        .raster("glow lamps", shaders::glow_bulbs::Bindings { view: view.uniform, fog, halo, bulbs })
        .color(sources, Load::Keep(Blend::Add))
        .depth(depth, Depth::Test);
    draw_procedural(pass, 0..3, 0..count);
}

/// The fraction of a lamp's intensity that leaves it along `direction`.
fn fraction_toward(lamp: &Light, direction: Vec3) -> f32 {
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
    scene: &FrameScene<'a>,
    view: &View,
    HaloTarget { sources, depth, fog, halo }: HaloTarget,
) {
    for is_blended in [false, true] {
        let draws = frustum_cull_on_cpu(scene, view, |state| {
            state.features & FEATURE_EMISSIVE != 0 && state.layer.is_see_through() == is_blended
        });
        if draws.is_empty() {
            continue;
        }
        let bindings = shaders::glow_emitters::Bindings {
            view: view.uniform,
            scene: scene.tables(),
            fog,
            halo,
            is_blended,
        };
        let draws = DrawList::direct(graph, "see-through instances", scene, draws);
        let pass = graph.raster("glow emitters", bindings).color(sources, Load::Keep(Blend::Add));
        draws.draw(pass.depth(depth, Depth::Test), view, Some);
    }
}
