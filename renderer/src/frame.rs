//! The whole frame, from top to bottom.

use glam::Vec4;

use crate::{
    graph::{Graph, Image},
    passes::{
        World, blended, cull, environment, exposure, gbuffer, ink_edges, layered,
        light::{self, SharedLight},
        mirror, motion, output, show, sun, temporal,
        view::{View, Viewpoint},
    },
    settings::{Background, Show},
};

/// A view's radiance and depth.
struct Picture {
    lit: Image,
    depth: Image,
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
    };

    let reflections: Vec<_> = (0..)
        .zip(mirror::mirror_planes(world, &viewpoint))
        .map(|(number, plane)| {
            graph.view("reflection", Some(number), |graph| {
                let view = mirror::reflected(world, &view.point, plane).declare(graph, world);
                (plane, draw_view(graph, world, &view, &shared, &[]).lit)
            })
        })
        .collect();
    let picture = draw_view(graph, world, &view, &shared, &reflections);

    let motion = motion::motion(graph, world, &view, picture.depth);
    let lit = temporal::accumulate(graph, world, picture.lit, picture.depth, motion);
    let metered = exposure::meter(graph, world, lit, picture.depth);
    output::write_target(graph, world.settings, lit, metered, target);
    picture.depth
}

/// Draws a camera's own view or a reflection.
fn draw_view<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    shared: &SharedLight,
    reflections: &[(Vec4, Image)],
) -> Picture {
    let (settings, is_reflection) = (world.settings, view.point.clip_plane.is_some());

    // Surfaces
    let culled = cull::cull(graph, world, view, cull::Only::default());
    let gbuffer = gbuffer::fill_gbuffer(graph, world, view, culled);
    let depth = gbuffer.depth;
    if !is_reflection {
        mirror::add_endless_mirror(graph, world, view, &gbuffer);
    }
    if let Some(buffer) = settings.show {
        let lit = show::show_buffer(graph, world, view, &gbuffer, buffer);
        if buffer == Show::Emissive {
            gbuffer::add_emission(graph, world, view, culled, depth, lit);
        }
        return Picture { lit, depth };
    }

    // Light. A mirror is opaque, so it shows the environment where the picture would be transparent.
    let lighting = light::gather_lighting(graph, world, view, shared);
    let background = if is_reflection && settings.background == Background::Transparent {
        Background::Env
    } else {
        settings.background
    };
    let lit = light::light_surfaces(graph, world, view, &gbuffer, lighting, background);
    for (plane, reflection) in reflections {
        mirror::show_reflection(graph, view, &gbuffer, lit, *plane, *reflection);
    }
    gbuffer::add_emission(graph, world, view, culled, depth, lit);
    layered::draw_layered(graph, world, view, culled, lighting, [depth, lit]);
    if settings.outline.enabled {
        ink_edges::ink_edges(graph, view, &gbuffer, lit, &settings.outline);
    }

    // See-through
    blended::draw_blended(graph, world, view, lighting, depth, lit);
    Picture { lit, depth }
}

/// Whether the picture changes with time even when the scene does not.
pub(crate) fn moves_by_itself(_world: World) -> bool {
    false
}
