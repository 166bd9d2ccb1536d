//! The environment's shadows, which a picture at rest gathers from a few more directions in each frame.

use ash::vk::Format;
use glam::{Mat3, Vec2, Vec3, Vec4};
use lavis_shaders::{self as shaders, EnvironmentRay, FADING_PERCENT, Lighting, RAYS_IN_A_FRAME, Shape};

use super::casters::{TWO_SIDED, draw_culled};
use crate::{
    gpu_scene::Layer,
    graph::{Blend, Buffer, Depth, Graph, Image, ImageDesc, Load},
    passes::{
        RADIANCE_FORMAT, World,
        cull::{Only, cull},
        draw::Faces,
        gbuffer::GBuffer,
        singly::{Draw, draw_in_order, in_sight},
        view::{Lens, View, Viewpoint},
    },
    scene::Topology,
};

/// Only the first frames at rest add rays, so that most of a settled picture's frames have them all.
const FRAMES: u32 = 16;
/// Shadows fall on a backdrop up to this many of the subject's radii from its centre.
const BACKDROP_REACH: f32 = 2.0;

/// The sums that `indirect.glsl` reads, if the camera's own view is refining.
pub fn environment_shadows<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    gbuffer: &GBuffer,
    lighting: Lighting,
) -> Option<Image> {
    let (settings, frame) = (world.settings, world.moment.at_rest.checked_sub(1)?);
    let (center, radius) = sphere(world);
    let is_wanted = settings.refine && settings.shadows.enabled && settings.shadows.environment;
    if !is_wanted || view.point.clip_plane.is_some() || radius == 0.0 {
        return None;
    }
    let desc = ImageDesc::new(RADIANCE_FORMAT, view.point.size).with_layers(3);
    let sums = graph.kept_image("environment shadows", desc, ());
    let starts = frame == 0 || sums.is_stale;
    if frame >= FRAMES && !starts {
        return Some(sums.handle);
    }

    let chosen = graph.buffer::<EnvironmentRay>("environment rays", RAYS_IN_A_FRAME as usize);
    let offset = ((frame.reverse_bits() >> (32 - FRAMES.ilog2())) as f32 + 0.5) / FRAMES as f32;
    graph
        .compute("choose rays", shaders::choose_rays::Bindings { lighting, offset, chosen })
        .dispatch([1; 3]);
    let (maps, tints) =
        graph.in_view("environment", None, |graph| draw_maps(graph, world, chosen, center, radius));

    let (GBuffer { depth, surfaces }, center, view) = (*gbuffer, center - view.point.eye, view.uniform);
    let (has_tints, tints) = (tints.is_some(), tints.unwrap_or_else(|| graph.blank(Shape::Array)));
    let bindings =
        shaders::sum_rays::Bindings { view, depth, surfaces, chosen, maps, tints, has_tints, center, radius };
    let load = if starts { Load::Clear([0.0; 4]) } else { Load::Keep(Blend::Add) };
    (0..3)
        .fold(graph.raster("environment shadows", bindings), |pass, layer| {
            pass.color(sums.handle.layer(layer), load)
        })
        .depth(depth, Depth::Behind)
        .fullscreen();
    Some(sums.handle)
}

/// The centre and radius of what the maps hold.
fn sphere(world: World) -> (Vec3, f32) {
    let boxes = world.gpu_scene.extent.boxes;
    let reach = boxes.subject.radius() * BACKDROP_REACH;
    if reach > 0.0 && reach < boxes.all.radius() {
        (boxes.subject.center(), reach)
    } else {
        (boxes.all.center(), boxes.all.radius() / (1.0 - FADING_PERCENT as f32 / 100.0))
    }
}

/// One for each ray. As in ambient occlusion, every solid surface blocks light, from either side.
/// If any surface is see-through, each ray also gets a map of what those let pass.
fn draw_maps<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    chosen: Buffer,
    eye: Vec3,
    radius: f32,
) -> (Image, Option<Image>) {
    let (size, reach) = ([world.settings.shadows.size / 2; 2], 2.0 * radius);
    let maps = graph.image("maps", ImageDesc::new(Format::D16_UNORM, size).with_layers(RAYS_IN_A_FRAME));
    let lens = Lens {
        half_extent: Vec2::splat(reach),
        near: -reach,
        orthographic_far: Some(reach),
        ..Lens::default()
    };
    let all_round =
        Viewpoint { eye, axes: Mat3::IDENTITY, lens, clip_plane: None, size }.declare(graph, world);
    let culled = cull(graph, world, &all_round, Only::default());
    let mut sheer = in_sight(world, &all_round, |state| {
        state.layer == Layer::Blended && state.topology == Topology::Triangles
    });
    sheer.iter_mut().for_each(|draw| draw.state.double_sided = true);
    let tints = (!sheer.is_empty()).then(|| {
        let tints =
            graph.image("tints", ImageDesc::new(Format::R8G8B8A8_UNORM, size).with_layers(RAYS_IN_A_FRAME));
        graph.clear_image("clear tints", tints, [1.0; 4]);
        (tints, Draw::slots(graph, &sheer))
    });
    let (unaimed, row_count) = (all_round.uniform, (size_of::<shaders::View>() / size_of::<Vec4>()) as u32);
    for ray_number in 0..RAYS_IN_A_FRAME {
        graph.in_view("map", Some(ray_number), |graph| {
            let aimed = graph.buffer::<shaders::View>("view", 1);
            let bindings =
                shaders::aim_view::Bindings { chosen, ray_number, unaimed, aimed, row_count, radius };
            graph.compute("aim view", bindings).dispatch([1; 3]);
            let (view, map) = (View { uniform: aimed, ..all_round }, maps.layer(ray_number));
            draw_culled(graph, world, &view, culled, TWO_SIDED, (map, Depth::Clear), None);
            if let Some((tints, slots)) = tints {
                let (instances, materials) = (world.buffers.instances, world.buffers.materials);
                let pass = graph
                    .raster("tint rays", shaders::tint_rays::Bindings { view: aimed, instances, materials });
                let pass =
                    pass.color(tints.layer(ray_number), Load::Keep(Blend::Multiply)).depth(map, Depth::Test);
                draw_in_order(pass.clamp_depth(), world, &view, slots, sheer.clone(), Faces::Own);
            }
        });
    }
    (maps, tints.map(|(tints, _)| tints))
}
