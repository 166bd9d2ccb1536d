//! The environment's shadows, which a picture at rest gathers from a few more directions in each frame.

use ash::vk::Format;
use glam::{Mat3, Vec2, Vec3, Vec4};
use lavis_shaders::{self as shaders, EnvironmentRay, FADING_PERCENT, GBuffer, Ibl, RAYS_IN_A_FRAME, Shape};

use super::casters::{TWO_SIDED, draw_depth};
use crate::{
    gpu_scene::Layer,
    graph::{Blend, Buffer, Depth, Graph, Image, ImageDesc, Load},
    passes::{
        common::RADIANCE_FORMAT,
        frame_scene::FrameScene,
        view::{Lens, View, ViewOptions, Viewpoint},
        visibility::{
            draw_list::DrawList,
            frustum_culling::{InstanceFilter, frustum_cull, frustum_cull_on_cpu},
        },
    },
    scene::{Bounds, Topology},
};

/// Only the first frames at rest add rays, so that most of a settled picture's frames have them all.
const ACCUMULATION_FRAMES: u32 = 16;
/// Shadows fall on a backdrop up to this many of the subject's radii from its centre.
const BACKDROP_REACH: f32 = 2.0;

/// Casters are taken from this many diameters away, so that a roof that is out of sight still blocks the sky.
const CASTER_REACH: u32 = 64;

/// The sphere that the maps cover, and their side in texels.
#[derive(Clone, Copy)]
pub struct Coverage {
    center: Vec3,
    radius: f32,
    side: u32,
}

impl Coverage {
    /// `all` includes backdrops. `None` if there is nothing to cover.
    pub fn new(subject: Bounds, all: Bounds, side: u32) -> Option<Self> {
        let reach = subject.radius() * BACKDROP_REACH;
        let (center, radius) = if reach > 0.0 && reach < all.radius() {
            (subject.center(), reach)
        } else {
            (all.center(), all.radius() / (1.0 - FADING_PERCENT as f32 / 100.0))
        };
        (radius > 0.0).then_some(Self { center, radius, side })
    }
}

/// The sums that `indirect.glsl` reads. `frame` counts from the first frame at rest.
pub fn environment_shadows<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    view: &View,
    gbuffer: GBuffer,
    ibl: Ibl,
    coverage: Coverage,
    frame: u32,
) -> Image {
    let desc = ImageDesc::new(RADIANCE_FORMAT, view.point.size).with_layers(3);
    let sums = graph.kept_image("environment shadows", desc, ());
    let starts = frame == 0 || sums.is_stale;
    if frame >= ACCUMULATION_FRAMES && !starts {
        return sums.handle;
    }

    let chosen = graph.buffer::<EnvironmentRay>("environment rays", RAYS_IN_A_FRAME as usize);
    let offset = ((frame.reverse_bits() >> (32 - ACCUMULATION_FRAMES.ilog2())) as f32 + 0.5)
        / ACCUMULATION_FRAMES as f32;
    graph.compute("choose rays", shaders::choose_rays::Bindings { ibl, offset, chosen }).dispatch([1; 3]);
    let (maps, tints) =
        graph.in_view("environment", None, |graph| draw_maps(graph, scene, view.options, chosen, coverage));

    let (center, radius, view) = (coverage.center - view.point.eye, coverage.radius, view.uniform);
    let (has_tints, tints) = (tints.is_some(), tints.unwrap_or_else(|| graph.blank(Shape::Array)));
    let bindings =
        shaders::sum_rays::Bindings { view, gbuffer, chosen, maps, tints, has_tints, center, radius };
    let load = if starts { Load::Clear([0.0; 4]) } else { Load::Keep(Blend::Add) };
    (0..3)
        .fold(graph.raster("environment shadows", bindings), |pass, layer| {
            pass.color(sums.handle.layer(layer), load)
        })
        .depth(gbuffer.depth, Depth::Behind)
        .fullscreen();
    sums.handle
}

/// One for each ray. As in ambient occlusion, every opaque surface blocks light, from either side.
/// If any surface is transparent, each ray also gets a map of what those let pass.
fn draw_maps<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    options: ViewOptions,
    chosen: Buffer,
    Coverage { center, radius, side }: Coverage,
) -> (Image, Option<Image>) {
    let (size, reach) = ([side; 2], 2.0 * radius * CASTER_REACH as f32);
    let maps = graph.image("maps", ImageDesc::new(Format::D16_UNORM, size).with_layers(RAYS_IN_A_FRAME));
    let lens = Lens {
        half_extent: Vec2::splat(reach),
        near: -reach,
        orthographic_far: Some(reach),
        ..Lens::default()
    };
    let caster_view =
        Viewpoint::of_light(center, Mat3::IDENTITY, lens, side * CASTER_REACH).declare(graph, options);
    let opaque = frustum_cull(graph, scene, &caster_view, InstanceFilter::default());
    let mut transparent = frustum_cull_on_cpu(scene, &caster_view, |state| {
        state.layer == Layer::Blended && state.topology == Topology::Triangles
    });
    transparent.iter_mut().for_each(|draw| draw.state.double_sided = true);
    let tints = (!transparent.is_empty()).then(|| {
        let tints =
            graph.image("tints", ImageDesc::new(Format::R8G8B8A8_UNORM, size).with_layers(RAYS_IN_A_FRAME));
        graph.clear_image("clear tints", tints, [1.0; 4]);
        (tints, DrawList::direct(graph, "see-through instances", scene, transparent))
    });
    let (unaimed, row_count) = (caster_view.uniform, (size_of::<shaders::View>() / size_of::<Vec4>()) as u32);
    for ray_number in 0..RAYS_IN_A_FRAME {
        graph.in_view("map", Some(ray_number), |graph| {
            let aimed = graph.buffer::<shaders::View>("view", 1);
            let bindings =
                shaders::aim_view::Bindings { chosen, ray_number, unaimed, aimed, row_count, radius };
            graph.compute("aim view", bindings).dispatch([1; 3]);
            let (view, map) = (View { uniform: aimed, ..caster_view }, maps.layer(ray_number));
            draw_depth(graph, &view, &opaque, TWO_SIDED, (map, Depth::Clear), None);
            if let Some((tints, transparent)) = &tints {
                let pass = graph
                    .raster("tint rays", shaders::tint_rays::Bindings { view: aimed, scene: scene.tables() });
                let pass =
                    pass.color(tints.layer(ray_number), Load::Keep(Blend::Multiply)).depth(map, Depth::Test);
                transparent.draw(pass.clamp_depth(), &view, Some);
            }
        });
    }
    (maps, tints.map(|(tints, _)| tints))
}
