//! The whole frame, from top to bottom.

use crate::{
    Stage,
    graph::{Graph, Image},
    passes::{
        World, blended, camera, cull, dof, environment, exposure, fog, gbuffer, heat_haze, ink, layered,
        light::{self, SharedLight},
        mirror, motion, nearby, output,
        particles::{self, Swarm},
        planes::{self, Plane},
        shadows, show, sun, temporal,
        view::{View, Viewpoint},
        water,
    },
    settings::{Background, Show},
};

/// A view's radiance and depth.
struct Picture {
    lit: Image,
    depth: Image,
    /// Where it changes in ways that motion vectors do not tell.
    unrest: Option<Image>,
}

/// Draws what a camera sees into `target`, and returns its depth.
pub(crate) fn draw_camera<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    viewpoint: Viewpoint,
    target: Image,
) -> Image {
    let view = temporal::jittered(world, viewpoint).declare(graph, world);
    let shared = SharedLight {
        environment: environment::environment(graph, world),
        sun: sun::sun(graph, world, &viewpoint),
        lamp_shadows: shadows::lamp_shadows(graph, world, &viewpoint),
    };

    let swarm = particles::simulate(graph, world);

    let mut planes = planes::in_sight(world, &viewpoint);
    planes::draw_other_views(graph, world, &view, &mut planes, |graph, view| {
        let picture = draw_view(graph, world, view, &shared, swarm, &planes::in_sight(world, &view.point));
        (picture.lit, picture.depth)
    });
    let picture = draw_view(graph, world, &view, &shared, swarm, &planes);

    let motion = motion::motion(graph, world, &view, picture.depth);
    let lit = dof::align(graph, world, &view.point, picture.lit, picture.depth);
    let lit = temporal::accumulate(graph, world, lit, picture.depth, motion, picture.unrest);
    let lit = camera::blur(graph, world, &view, lit, picture.depth, motion);
    let lit = Stage::Lens.reach(graph, world, &view, lit, picture.depth);
    let metered = exposure::meter(graph, world, lit, picture.depth);
    let veil = camera::scatter(graph, world, &view, lit, picture.depth, metered);
    output::write_target(graph, world.settings, lit, metered, veil, target);
    picture.depth
}

/// Draws a camera's own view, a reflection, or what lies under water.
fn draw_view<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    shared: &SharedLight,
    swarm: Option<Swarm>,
    planes: &[Plane],
) -> Picture {
    let (settings, is_reflection) = (world.settings, view.point.clip_plane.is_some());

    // Surfaces
    let culled = cull::cull(graph, world, view, cull::Only::default());
    let gbuffer = gbuffer::fill_gbuffer(graph, world, view, culled);
    let depth = gbuffer.depth;
    mirror::add_endless_mirror(graph, view, &gbuffer, planes);
    if let Some(buffer) = settings.show {
        let lit = show::show_buffer(graph, world, view, &gbuffer, shared, buffer);
        if buffer == Show::Emissive {
            gbuffer::add_emission(graph, world, view, culled, depth, lit);
        }
        return Picture { lit, depth, unrest: None };
    }

    // Light. A mirror is opaque, so it shows the environment where the picture would be transparent.
    let lighting = light::gather_lighting(graph, world, view, shared);
    let background = if is_reflection && settings.background == Background::Transparent {
        Background::Env
    } else {
        settings.background
    };
    let solid_lighting = nearby::add_surroundings(graph, world, view, (&gbuffer, culled), lighting);
    let lit = light::light_surfaces(graph, world, view, &gbuffer, solid_lighting, background);
    mirror::show_reflections(graph, view, &gbuffer, lighting, lit, planes);
    gbuffer::add_emission(graph, world, view, culled, depth, lit);
    layered::draw_layered(graph, world, view, culled, solid_lighting, [depth, lit]);
    water::draw_water(graph, world, view, &gbuffer, lighting, lit, planes);
    ink::ink(graph, world, view, culled, &gbuffer, lit);
    let lit = Stage::Solid.reach(graph, world, view, lit, depth);

    let lighting = fog::trace_beams(graph, world, view, lighting);
    fog::cover(graph, view, lighting, depth, lit, background);
    water::submerge(graph, world, view, lighting, depth, lit);

    // See-through
    heat_haze::ripple(graph, world, view, depth, lit);
    blended::draw_blended(graph, world, view, lighting, depth, lit);
    let unrest = swarm.map(|swarm| particles::draw(graph, world, view, lighting, swarm, depth, lit));
    let lit = Stage::SeeThrough.reach(graph, world, view, lit, depth);
    Picture { lit, depth, unrest }
}
