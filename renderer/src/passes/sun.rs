//! The brightest directional light, and its cascaded shadow maps.

use ash::vk::Format;
use glam::{Mat3, Mat4, Vec3, Vec4};
use lavis_shaders::{self as shaders, MAX_CASCADES};

use super::{
    World,
    environment::sky_sun,
    shadows::{self, Cascade},
    view::Viewpoint,
};
use crate::{
    graph::{Buffer, Graph, Image, ImageDesc},
    scene::{Camera, Light},
};

#[derive(Clone, Copy)]
pub struct Sun {
    light: Light,
    /// Across the maps, up them, and toward the light.
    axes: Mat3,
    cascades: [Option<Cascade>; MAX_CASCADES as usize],
    pub maps: Option<Image>,
}

/// The sun, if there is one, with its shadows for `view`. Reflections use the same maps.
pub fn sun<'a>(graph: &mut Graph<'a>, world: World<'a, '_>, view: &Viewpoint) -> Option<Sun> {
    let light = world.gpu_scene.lights.sun.or_else(|| sky_sun(world))?;
    let axes = Mat3::from_quat(Camera::looking_at(Vec3::ZERO, light.direction).rotation);
    let casts = light.casts_shadows && shadows::are_cast(world);
    let cascades = if casts { shadows::fit_cascades(world, view, axes) } else { [None; _] };
    let shots = cascades.iter().flatten().map(|cascade| cascade.shot);
    let desc = ImageDesc::new(Format::D16_UNORM, [world.settings.shadows.size; 2])
        .with_layers(shots.clone().count() as u32);
    let maps = casts.then(|| {
        graph.in_view("sun", None, |graph| shadows::shadow_maps(graph, world, desc, (0..).zip(shots)))
    });
    Some(Sun { light, axes, cascades, maps })
}

/// What shaders know of the sun, relative to one view's eye.
pub fn sun_uniform(graph: &mut Graph, world: World, sun: Option<&Sun>, view: &Viewpoint) -> Buffer {
    let uniform = sun.map(|Sun { light, axes, cascades, .. }| {
        let side = world.settings.shadows.size;
        let columns = |of: &dyn Fn(Cascade) -> (Vec3, f32)| {
            let column =
                |(center, scale): (Vec3, f32)| (axes.transpose() * (center - view.eye)).extend(scale);
            Mat4::from_cols_array_2d(
                &cascades.map(|cascade| cascade.map(of).map_or(Vec4::ZERO, column).into()),
            )
        };
        let flags =
            |is_set: fn(Cascade) -> bool| Vec4::from(cascades.map(|it| it.is_some_and(is_set).into()));
        shaders::Sun {
            light_from_world: Mat4::from_mat3(axes.transpose()),
            served: columns(&|cascade| (cascade.center, cascade.reach.recip())).transpose(),
            mapped: columns(&|Cascade { shot, .. }| {
                (shot.point.eye, 0.5 * side as f32 / shot.point.lens.half_extent.x)
            }),
            in_use: flags(|_| true),
            has_far_end: flags(|cascade| !cascade.holds_all),
            to_light: axes.z_axis,
            map_size: side as f32,
            illuminance: light.color * light.intensity,
            spread: shadows::sun_spread(world),
            casters_end: casters_end(world, axes.z_axis, view),
            widest_penumbra: shadows::widest_penumbra(side),
            noise_offset: shadows::noise_offset(world),
            ..Default::default()
        }
    });
    graph.uniform("sun", &uniform.unwrap_or_default())
}

/// The equation that gives how far a ray toward the light runs to the side of the casters' box that is soonest
/// reached. Under a flat scene that is not far, and the search for a penumbra's casters stays narrow.
fn casters_end(world: World, to_light: Vec3, view: &Viewpoint) -> Vec4 {
    let casters = world.gpu_scene.extent.boxes.casters;
    let axis = (to_light.abs() / (casters.half_size() + casters.radius() * 1e-3 + 1e-30)).max_position();
    let end = if to_light[axis] > 0.0 { casters.max } else { casters.min } - view.eye;
    (-Vec3::AXES[axis]).extend(end[axis]) / to_light[axis]
}
