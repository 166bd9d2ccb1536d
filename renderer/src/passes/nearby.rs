//! What the surfaces in the picture do to each other's light: occlusion, one bounce, and reflections.

use lavis_shaders::{
    self as shaders, Lighting, NEARBY_BOUNCE, NEARBY_OCCLUSION, NEARBY_REFLECTIONS, NEARBY_SHADOWS,
};

use super::{
    RADIANCE_FORMAT, World,
    clusters::cluster_surfaces,
    cull::Culled,
    gbuffer::{GBuffer, add_emission},
    light::light_surfaces,
    shadows::environment_shadows,
    view::View,
};
use crate::{
    graph::{Depth, Graph, Image, ImageDesc, Load},
    settings::Background,
};

/// In the scene's radii, unless the settings say.
const OCCLUSION_REACH: f32 = 0.75;
const BOUNCE_REACH: f32 = 4.0;
/// The widest blur of a rough reflection is two to this power, in pixels.
const MAX_BLUR_LEVELS: u32 = 6;

/// The lighting of the G-buffer's own surfaces: `lighting`, with the effects that are on.
pub fn add_surroundings<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    (gbuffer, culled): (&GBuffer, Culled),
    lighting: Lighting,
) -> Lighting {
    let settings = world.settings;
    let mut lighting = cluster_surfaces(graph, world, view, gbuffer.depth, lighting);
    if !lighting.has_pbr {
        return lighting;
    }
    if settings.ao.enabled || settings.gi.enabled {
        lighting.nearby_occlusion = search_horizons(graph, world, view, gbuffer, None);
        lighting.nearby |= NEARBY_OCCLUSION;
    }
    if let Some(sums) = environment_shadows(graph, world, view, gbuffer, lighting) {
        lighting.environment_shadows = sums;
        lighting.nearby |= NEARBY_SHADOWS;
    }
    if settings.gi.enabled || settings.ssr.enabled {
        // Lighting the surfaces twice needs no earlier frame, so nothing lags or trails.
        let draft = graph.in_view("draft", None, |graph| {
            let draft = light_surfaces(graph, world, view, gbuffer, lighting, Background::Transparent);
            add_emission(graph, world, view, culled, gbuffer.depth, draft);
            draft
        });
        if settings.gi.enabled {
            lighting.nearby_bounce = search_horizons(graph, world, view, gbuffer, Some(draft));
            lighting.nearby |= NEARBY_BOUNCE;
        }
        if settings.ssr.enabled {
            lighting.nearby_reflections = trace_reflections(graph, world, view, gbuffer, draft);
            lighting.nearby |= NEARBY_REFLECTIONS;
        }
    }
    lighting
}

/// What hides each point's sky or, given a lit `draft`, the light that it sends.
fn search_horizons(
    graph: &mut Graph,
    world: World,
    view: &View,
    gbuffer: &GBuffer,
    draft: Option<Image>,
) -> Image {
    let GBuffer { depth, surfaces } = *gbuffer;
    let boxes = world.gpu_scene.extent.boxes;
    let subject = boxes.subject_or_all();
    let (wanted, share) = match draft {
        None => (world.settings.ao.radius, OCCLUSION_REACH),
        Some(_) => (world.settings.gi.radius, BOUNCE_REACH),
    };
    let radius = wanted.unwrap_or(subject.radius() * share).max(1e-9);
    let (size, view, sample_number) = (view.point.size, view.uniform, world.sample);
    let stride: i32 = if world.settings.shortcuts { 2 } else { 1 };
    let [noisy, blurred, enlarged] = match draft {
        None => ["occlusion", "blur occlusion", "enlarge occlusion"],
        Some(_) => ["bounce", "blur bounce", "enlarge bounce"],
    };

    let reduced = size.map(|side| side.div_ceil(stride as u32));
    let found = graph.image(noisy, ImageDesc::new(RADIANCE_FORMAT, reduced));
    let pass = match draft {
        None => graph
            .raster(noisy, shaders::ssao::Bindings { view, depth, surfaces, radius, stride, sample_number }),
        Some(draft) => graph.raster(
            noisy,
            shaders::ssgi::Bindings { view, depth, surfaces, radius, stride, sample_number, draft },
        ),
    };
    pass.color(found, Load::Discard).fullscreen();

    let mut smooth = |name, source, enlarges, spacing| {
        let target =
            graph.image(name, ImageDesc::new(RADIANCE_FORMAT, if enlarges { size } else { reduced }));
        let bindings =
            shaders::bilateral_filter::Bindings { view, depth, surfaces, source, stride, enlarges, spacing };
        graph.raster(name, bindings).color(target, Load::Discard).fullscreen();
        target
    };
    let found = smooth(blurred, found, false, 1);
    // The bounce comes from farther away, so it is both noisier and smoother.
    let found = if draft.is_some() { smooth("spread bounce", found, false, 3) } else { found };
    if stride > 1 { smooth(enlarged, found, true, 1) } else { found }
}

fn trace_reflections(graph: &mut Graph, world: World, view: &View, gbuffer: &GBuffer, draft: Image) -> Image {
    let half = view.point.size.map(|side| side.div_ceil(2));
    let levels = (half[0].max(half[1]).ilog2() + 1).min(MAX_BLUR_LEVELS);
    let blurred = graph.image("blurred draft", ImageDesc::new(RADIANCE_FORMAT, half).with_mips(levels));
    for level in 0..levels {
        let larger = level.checked_sub(1).map_or(draft, |level| blurred.mip(level));
        graph
            .raster("halve draft", shaders::ssr_downsample::Bindings { larger })
            .color(blurred.mip(level), Load::Discard)
            .fullscreen();
    }

    let (GBuffer { depth, surfaces }, ssr) = (*gbuffer, &world.settings.ssr);
    let reflected = graph.image_like("screen reflections", draft);
    let bindings = shaders::ssr::Bindings {
        view: view.uniform,
        depth,
        surfaces,
        draft,
        blurred,
        roughest: ssr.roughest,
        steps: ssr.steps as i32,
        sample_number: world.sample,
    };
    graph
        .raster("screen reflections", bindings)
        .color(reflected, Load::Clear([0.0; 4]))
        .depth(depth, Depth::Behind)
        .fullscreen();
    reflected
}
