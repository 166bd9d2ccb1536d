//! The sun's cascaded shadow maps.
//!
//! A cascade is a cube round a slice of the view. Its size does not change as the camera turns, and it moves by
//! whole texels, so shadow edges hold still (Valient, "Stable Rendering of Cascaded Shadow Maps", 2008).

use ash::vk::Format;
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use lavis_shaders::{self as shaders, INSTANCE_CASTS_SHADOWS, MOST_CASCADES};

use super::{
    World,
    cull::{Only, cull},
    draw::{draw_runs, has_runs},
    environment::sky_sun,
    view::{Lens, View, Viewpoint},
};
use crate::{
    graph::{Buffer, Depth, Graph, Image, ImageDesc},
    resident::{DrawState, Layer},
    scene::{Camera, Light, Topology},
};

/// Each cascade ends this many times farther than the one before.
const SPLIT_RATIO: f32 = 2.6;
/// Room at a cascade's edge for snapping and filtering, in texels.
const BORDER: f32 = 12.0;

#[derive(Clone, Copy)]
pub struct Sun {
    light: Light,
    /// Across the maps, up them, and toward the light.
    axes: Mat3,
    cascades: Cascades,
    pub maps: Option<Image>,
}

#[derive(Clone, Copy, Default)]
struct Cascades {
    /// Each is a centre in world space and half of a side.
    cubes: [Vec4; MOST_CASCADES as usize],
    count: usize,
    last_holds_all: bool,
}

/// The sun, if there is one, with its shadows for `view`. Reflections use the same maps.
pub fn sun<'a>(graph: &mut Graph<'a>, world: World<'a, '_>, view: &Viewpoint) -> Option<Sun> {
    let light = world.resident.lights.sun.or_else(|| sky_sun(world))?;
    let axes = Mat3::from_quat(Camera::looking_at(Vec3::ZERO, light.direction).rotation);
    let casts =
        world.settings.shadows.enabled && light.shadows && world.resident.extent.boxes.casters.radius() > 0.0;
    let cascades = if casts { fit_cascades(world, view, axes) } else { Cascades::default() };
    let size = [world.settings.shadows.size; 2];
    let maps = (cascades.count > 0).then(|| {
        graph.image("sun shadows", ImageDesc::new(Format::D16_UNORM, size).with_layers(cascades.count as u32))
    });
    for (index, (cube, maps)) in (0..).zip(cascades.cubes[..cascades.count].iter().zip(maps.iter().cycle())) {
        let lens = Lens {
            half_extent: Vec2::splat(cube.w),
            near: -cube.w,
            orthographic_far: Some(cube.w),
            shift: Vec2::ZERO,
        };
        graph.view("cascade", Some(index), |graph| {
            let view =
                Viewpoint { eye: cube.xyz(), axes, lens, clip_plane: None, size }.declare(graph, world);
            draw_casters(graph, world, &view, maps.layer(index));
        });
    }
    Some(Sun { light, axes, cascades, maps })
}

fn fit_cascades(world: World, view: &Viewpoint, axes: Mat3) -> Cascades {
    let (settings, boxes) = (&world.settings.shadows, world.resident.extent.boxes);
    let padded = |radius: f32| radius / (1.0 - BORDER / settings.size as f32);
    let snapped = |center: Vec3, radius: f32| {
        let (axes, texel) = (axes.as_dmat3(), f64::from(2.0 * radius) / f64::from(settings.size));
        (axes * ((axes.inverse() * center.as_dvec3()) / texel).round() * texel).as_vec3().extend(radius)
    };
    let subject = if boxes.subject.is_empty() { boxes.all } else { boxes.subject };
    let distance =
        settings.distance.unwrap_or_else(|| round_up(view.eye.distance(subject.center()) + subject.radius()));
    let (all_casters, nearest) =
        (round_up(boxes.casters.radius()), view.eye.distance(view.eye.clamp(subject.min, subject.max)));

    let mut cascades = Cascades::default();
    let mut start = 0.0;
    for remaining in (0..settings.cascades.min(MOST_CASCADES)).rev() {
        let end = distance / SPLIT_RATIO.powi(remaining as i32);
        let (depth, radius) = sphere_round_slice(&view.lens, std::mem::replace(&mut start, end), end);
        cascades.last_holds_all = radius >= all_casters;
        if depth + radius < nearest && remaining > 0 {
            continue;
        }
        let (center, radius) = if cascades.last_holds_all {
            (boxes.casters.center(), all_casters)
        } else {
            (view.eye + view.forward() * depth, radius)
        };
        cascades.cubes[cascades.count] = snapped(center, padded(radius));
        cascades.count += 1;
        if cascades.last_holds_all {
            break;
        }
    }
    cascades
}

/// To the next quarter of an octave, so that a size that follows the scene changes rarely.
fn round_up(length: f32) -> f32 {
    ((length.max(1e-9).log2() * 4.0).ceil() / 4.0).exp2()
}

/// The depth of the centre and the radius of the smallest sphere round the view between two depths.
fn sphere_round_slice(lens: &Lens, start: f32, end: f32) -> (f32, f32) {
    let spread = lens.half_extent.length();
    let (depth, corner) = match lens.orthographic_far {
        Some(_) => (start.midpoint(end), spread),
        None => ((start.midpoint(end) * (1.0 + spread * spread)).min(end), end * spread),
    };
    (depth, corner.hypot(end - depth))
}

fn draw_casters<'a>(graph: &mut Graph<'a>, world: World<'a, '_>, view: &View, map: Image) {
    let (instances, materials) = (world.buffers.instances, world.buffers.materials);
    let culled = cull(graph, world, view, Only { flags: INSTANCE_CASTS_SHADOWS, ..Only::default() });
    let pass = graph.raster("shadow", shaders::shadow::Bindings { view: view.uniform, instances });
    draw_runs(pass.depth(map, Depth::Clear).clamp_depth(), world, view, culled, |state| {
        (state.layer == Layer::Opaque && state.topology == Topology::Triangles).then_some(DrawState {
            features: 0,
            maps: 0,
            material: 0,
            ..state
        })
    });

    let cutouts = |state: DrawState| {
        (state.layer == Layer::Cutout && state.topology == Topology::Triangles).then_some(state)
    };
    if has_runs(world, cutouts) {
        let pass = graph.raster(
            "shadow cutouts",
            shaders::shadow_cutout::Bindings { view: view.uniform, instances, materials },
        );
        draw_runs(pass.depth(map, Depth::Write).clamp_depth(), world, view, culled, cutouts);
    }
}

/// What shaders know of the sun, relative to one view's eye.
pub fn sun_uniform(graph: &mut Graph, sun: Option<&Sun>, view: &Viewpoint) -> Buffer {
    let uniform = sun.map(|Sun { light, axes, cascades, maps }| shaders::Sun {
        light_from_world: Mat4::from_mat3(axes.transpose()),
        cascades: cascades.cubes.map(|cube| (axes.transpose() * (cube.xyz() - view.eye)).extend(cube.w)),
        to_light: axes.z_axis,
        cascade_count: cascades.count as u32,
        illuminance: light.color * light.intensity,
        map_size: maps.map_or(1.0, |maps| maps.size()[0] as f32),
        last_holds_all: cascades.last_holds_all.into(),
        ..Default::default()
    });
    graph.uniform("sun", &uniform.unwrap_or_default())
}
