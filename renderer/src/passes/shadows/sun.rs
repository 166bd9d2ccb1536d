//! Draws the sun's cascaded shadow maps (CSM).

use ash::vk::Format;
use glam::{Mat4, Vec3, Vec4};
use lavis_shaders as shaders;

use super::{
    cache::{Maps, shadow_maps},
    cascades::{Cascade, Cascades},
    pcf,
    receivers::{OnlyReader, Receivers},
};
use crate::{
    graph::{Graph, ImageDesc},
    passes::{
        frame_scene::FrameScene,
        view::{View, ViewOptions},
    },
    settings::Shadows,
};

/// A camera's reflections use the same ones.
#[derive(Clone, Copy)]
pub struct SunShadows {
    pub maps: Maps,
    pub cascades: Cascades,
    spread: f32,
}

/// Given their `only_reader`, the maps may leave out the casters whose shadows it cannot see.
pub fn sun_shadows<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    options: ViewOptions,
    settings: &Shadows,
    cascades: Cascades,
    layers: u32,
    only_reader: Option<OnlyReader>,
) -> SunShadows {
    let (filter_reach, has_particles) = (pcf::reach(settings), scene.source.emitters().next().is_some());
    let receivers = only_reader.map(|reader| Receivers { reader, cascades, filter_reach, has_particles });
    let views = cascades.list.iter().flatten().map(|cascade| cascade.view.of_layers(layers));
    let desc =
        ImageDesc::new(Format::D16_UNORM, [settings.size; 2]).with_layers(views.clone().count() as u32);
    let maps = graph.in_view("sun", None, |graph| {
        shadow_maps(graph, scene, options, (settings.cache, receivers.as_ref()), desc, (0..).zip(views))
    });
    SunShadows { maps, cascades, spread: pcf::sun_spread(settings) }
}

impl SunShadows {
    /// The shadows' part of the sun's uniform, relative to one view's eye.
    pub fn layout(&self, view: &View) -> shaders::Sun {
        let (Cascades { axes, list, .. }, side, eye) =
            (self.cascades, self.maps.depth.size()[0], view.point.eye);
        let columns = |of: &dyn Fn(Cascade) -> (Vec3, f32)| {
            let column = |(center, scale): (Vec3, f32)| (axes.transpose() * (center - eye)).extend(scale);
            Mat4::from_cols_array_2d(&list.map(|cascade| cascade.map(of).map_or(Vec4::ZERO, column).into()))
        };
        let each = |value: fn(Cascade) -> f32| Vec4::from(list.map(|cascade| cascade.map_or(0.0, value)));
        shaders::Sun {
            light_from_world: Mat4::from_mat3(axes.transpose()),
            cascade_cubes: columns(&|cascade| (cascade.center, cascade.half_side.recip())).transpose(),
            cascade_maps: columns(&|Cascade { view, .. }| {
                (view.point.eye, 0.5 * side as f32 / view.point.lens.half_extent.x)
            }),
            cascade_fades: each(|cascade| cascade.fade),
            has_far_end: each(|cascade| (!cascade.holds_all).into()),
            map_size: side as f32,
            spread: self.spread,
            casters_end: self.casters_end(eye),
            max_penumbra: pcf::max_penumbra(side),
            noise_offset: pcf::noise_offset(view.options.sample),
            ..Default::default()
        }
    }

    /// The plane of the casters' box that a ray toward the light reaches soonest, scaled to give the distance along
    /// that ray. Under a flat scene that is not far, so PCSS's blocker search stays narrow.
    fn casters_end(&self, eye: Vec3) -> Vec4 {
        let (casters, to_light) = (self.cascades.casters, self.cascades.axes.z_axis);
        let axis = (to_light.abs() / (casters.half_size() + casters.radius() * 1e-3 + 1e-30)).max_position();
        let end = if to_light[axis] > 0.0 { casters.max } else { casters.min } - eye;
        (-Vec3::AXES[axis]).extend(end[axis]) / to_light[axis]
    }
}
