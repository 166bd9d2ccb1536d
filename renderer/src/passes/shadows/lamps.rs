//! Spends the budget of lamp shadows, and draws them into the atlas that `lamp_shadows.glsl` describes.

use std::f32::consts::FRAC_PI_3;

use ash::vk::Format;
use glam::{Mat3, Vec2, Vec3};
use lavis_shaders::{LampShadow, NO_SHADOW, SHADOW_CONE, SHADOW_CUBE, SHADOW_PARALLEL};

use super::{
    Cascade, are_cast,
    casters::Shot,
    kept::{layer_holding, shadow_maps},
    margin, noise_offset, round_up, sun_spread, widest_penumbra,
};
use crate::{
    graph::{Buffer, Graph, Image, ImageDesc},
    passes::{
        Few, World,
        view::{Lens, Viewpoint},
    },
    scene::{Camera, Light, LightKind},
};

/// A wider spot would stretch one map too far, and gets a cube's six.
const WIDEST_CONE: f32 = FRAC_PI_3;

pub struct LampShadows {
    pub atlas: Option<Image>,
    /// By lamp.
    pub layers: Buffer,
    /// By layer, with positions in world space.
    rows: Few<LampShadow>,
}

impl LampShadows {
    /// What shaders know of them, relative to one view's eye.
    pub fn table(&self, graph: &mut Graph, view: &Viewpoint) -> Buffer {
        let rows = self.rows.iter().map(|row| LampShadow { position: row.position - view.eye, ..*row });
        graph.data_from("lamp shadows", rows)
    }
}

/// The shadows of the lamps that matter most to `view`. Reflections use the same ones.
pub fn lamp_shadows<'a>(graph: &mut Graph<'a>, world: World<'a, '_>, view: &Viewpoint) -> LampShadows {
    let (lamps, chosen) = (&world.gpu_scene.lights.lamps, choose(world, view));
    if chosen.is_empty() {
        return LampShadows { atlas: None, layers: graph.data::<u32>("lamp layers", &[]), rows: Few::new() };
    }
    graph.in_view("lamps", None, |graph| {
        // A lamp keeps its layer while others come and go, so that its maps stay valid.
        let (mut by_layer, mut newcomers) = (Few::from_elem(None, chosen.len()), Few::new());
        for lamp in chosen {
            let shot = shot_of(world, &lamps[lamp]);
            match layer_holding(graph, shot).and_then(|layer| by_layer.get_mut(layer as usize)) {
                Some(seat @ None) => *seat = Some((lamp, shot)),
                _ => newcomers.push((lamp, shot)),
            }
        }
        let by_layer: Few<_> =
            by_layer.into_iter().filter_map(|seat| seat.or_else(|| newcomers.pop())).collect();

        let side = world.settings.shadows.lamp_size;
        let layer_of =
            |lamp| by_layer.iter().position(|(own, _)| *own == lamp).map_or(NO_SHADOW, |layer| layer as u32);
        let desc =
            ImageDesc::new(Format::D32_SFLOAT, [3 * side, 2 * side]).with_layers(by_layer.len() as u32);
        LampShadows {
            atlas: Some(shadow_maps(graph, world, desc, (0..).zip(by_layer.iter().map(|(_, shot)| *shot)))),
            layers: graph.data_from("lamp layers", (0..lamps.len()).map(layer_of)),
            rows: by_layer.iter().map(|(lamp, shot)| row_of(world, *lamp, shot)).collect(),
        }
    })
}

/// The lamps that cast: first those whose light is in sight, and among them the brightest at the eye.
fn choose(world: World, view: &Viewpoint) -> Few<usize> {
    let budget = world.settings.shadows.lamps.min(u32::BITS) as usize;
    if budget == 0 || !are_cast(world) {
        return Few::new();
    }
    let planes = view.planes().map(|plane| plane / plane.truncate().length().max(1e-30));
    let rank = |lamp: &Light| {
        let (offset, power) = (lamp.position - view.eye, lamp.intensity * lamp.color.element_sum());
        let is_seen = |range| planes.iter().all(|plane| plane.dot(offset.extend(1.0)) + range >= 0.0);
        let falloff = if lamp.kind == LightKind::Directional { 1.0 } else { offset.length_squared() };
        (lamp.reach().is_none_or(is_seen), power / falloff.max(1e-12))
    };
    let mut best = Few::new();
    for (index, lamp) in
        world.gpu_scene.lights.lamps.iter().enumerate().filter(|(_, lamp)| lamp.casts_shadows)
    {
        let own = rank(lamp);
        let place = best.partition_point(|(other, _)| *other >= own);
        if place < budget {
            best.truncate(budget - 1);
            best.insert(place, (own, index));
        }
    }
    best.iter().map(|(_, index)| *index).collect()
}

fn shot_of(world: World, lamp: &Light) -> Shot {
    let (settings, casters) = (&world.settings.shadows, world.gpu_scene.extent.boxes.casters);
    let axes = Mat3::from_quat(Camera::looking_at(Vec3::ZERO, lamp.direction).rotation);
    let (axes, spread, side) = match lamp.kind {
        LightKind::Directional => {
            let radius = round_up(casters.radius());
            let mut shot = Cascade::new(casters.center(), radius, true, axes, 2 * settings.lamp_size).shot;
            shot.point.lens.near = -shot.point.lens.half_extent.x;
            return shot;
        }
        LightKind::Spot { outer, .. } if outer.abs() <= WIDEST_CONE => {
            (axes, outer.abs().tan().max(1e-3), 2 * settings.lamp_size)
        }
        _ => (Mat3::IDENTITY, 1.0, settings.lamp_size),
    };
    // The lamp's own body is cut away, but never a fair share of a tiny scene.
    let scale = casters.radius().log2().ceil().exp2();
    let near = settings.lamp_radius.clamp(scale * 1e-6, scale * 0.05);
    let point = Viewpoint {
        eye: lamp.position,
        axes,
        lens: Lens { half_extent: Vec2::splat(spread * margin(side)), near, ..Lens::default() },
        clip_plane: lamp.reach().map(|range| axes.z_axis.extend(range)),
        size: [side; 2],
    };
    Shot { point, is_cube: side == settings.lamp_size }
}

fn row_of(world: World, lamp: usize, Shot { point, is_cube }: &Shot) -> LampShadow {
    let (shape, radius) = match (point.lens.orthographic_far, is_cube) {
        (Some(_), _) => (SHADOW_PARALLEL, sun_spread(world)),
        (None, true) => (SHADOW_CUBE, world.settings.shadows.lamp_radius),
        (None, false) => (SHADOW_CONE, world.settings.shadows.lamp_radius),
    };
    LampShadow {
        position: point.eye,
        shape,
        lamp: lamp as u32,
        back: point.axes.z_axis,
        half_extent: point.lens.half_extent.x,
        up: point.axes.y_axis,
        near: point.lens.near,
        radius,
        widest_penumbra: widest_penumbra(point.size[0]),
        noise_offset: noise_offset(world),
    }
}
