//! The one deferred pass that lights every solid surface, and the background behind them.

use glam::Vec3;
use lavis_shaders::{self as shaders, Lighting};

use super::{
    RADIANCE_FORMAT, World,
    clusters::cluster_lamps,
    environment::{Environment, draw_background},
    fog,
    gbuffer::GBuffer,
    shadows::{self, LampShadows},
    sun::{Sun, sun_uniform},
    toon::cel_shading,
    view::{View, exposure},
};
use crate::{
    graph::{Depth, Graph, Image, ImageDesc, Load},
    settings::{Background, Style},
};

/// The light that a view and its reflections share.
pub struct SharedLight {
    pub environment: Environment,
    pub sun: Option<Sun>,
    pub lamp_shadows: LampShadows,
}

/// All that a lit shader reads in one view.
pub fn gather_lighting(graph: &mut Graph, world: World, view: &View, shared: &SharedLight) -> Lighting {
    let (chunks, style) = (&world.gpu_scene.chunks, world.settings.style);
    let clusters = cluster_lamps(graph, world, view);
    let sun_shadows = shared.sun.and_then(|sun| sun.maps);
    let has_toon = style.map_or(chunks.has_toon, |style| style == Style::Toon);
    let cel = cel_shading(graph, world, has_toon);
    let air = fog::air(graph, world, &view.point);
    let blank = graph.blank(shaders::Shape::Flat);
    Lighting {
        environment: shared.environment.uniform,
        environment_summary: shared.environment.summary,
        environment_atlas: shared.environment.atlas,
        environment_panorama: shared.environment.panorama,
        is_environment_uniform: shared.environment.is_uniform,
        dfg_lut: shared.environment.albedo_table,
        toon: cel.uniform,
        toon_ramps: cel.ramps,
        cels: cel.cels,
        cel_rows: cel.rows,
        toon_switches: cel.switches,
        sun: sun_uniform(graph, world, shared.sun.as_ref(), &view.point),
        sun_shadows: sun_shadows.unwrap_or_else(|| graph.blank_depth()),
        fog: air.uniform,
        fog_froxels: air.beams,
        fog_kind: air.kind,
        lamps: world.buffers.lamps,
        lamp_atlas: shared.lamp_shadows.atlas.unwrap_or_else(|| graph.blank_depth()),
        lamp_shadows: shared.lamp_shadows.table(graph, &view.point),
        lamp_layers: shared.lamp_shadows.layers,
        shadowing: shadows::switches(world, &shared.lamp_shadows),
        clustering: clusters.grid,
        clusters: clusters.cells.unwrap_or(clusters.grid),
        nearby: 0,
        nearby_occlusion: blank,
        nearby_bounce: blank,
        nearby_reflections: blank,
        environment_shadows: blank,
        has_sun: shared.sun.is_some(),
        has_sun_shadow: sun_shadows.is_some(),
        has_lamps: !world.gpu_scene.lights.lamps.is_empty(),
        has_aimed_lamps: world.gpu_scene.lights.has_aimed_lamps,
        is_clustered: clusters.cells.is_some(),
        has_pbr: style.map_or(chunks.has_pbr, |style| style == Style::Pbr),
        has_toon,
    }
}

pub fn light_surfaces(
    graph: &mut Graph,
    world: World,
    view: &View,
    gbuffer: &GBuffer,
    lighting: Lighting,
    background: Background,
) -> Image {
    let GBuffer { depth, surfaces } = *gbuffer;
    let instances = world.buffers.instances;
    let lit = graph.image("lit", ImageDesc::new(RADIANCE_FORMAT, view.point.size));
    let behind = match background {
        Background::Env => Load::Discard,
        Background::Transparent => Load::Clear([0.0; 4]),
        Background::Color(radiance) => {
            Load::Clear((Vec3::from(radiance) * exposure(world)).extend(1.0).into())
        }
    };
    graph
        .raster(
            "light",
            shaders::deferred_lighting::Bindings { lighting, view: view.uniform, instances, depth, surfaces },
        )
        .color(lit, behind)
        .depth(depth, Depth::Behind)
        .fullscreen();
    if background == Background::Env {
        draw_background(graph, world, view, lighting, depth, lit);
    }
    lit
}
