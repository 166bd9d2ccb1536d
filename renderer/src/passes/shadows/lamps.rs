//! Chooses the lamps that cast shadows, and draws them into the atlas that `lamp_shadows.glsl` describes.

use std::f32::consts::FRAC_PI_3;

use ash::vk::Format;
use glam::{Mat3, Vec2, Vec3};
use lavis_shaders::{FIRST_MASK_LAYER, LampShadow, NO_SHADOW, SHADOW_CONE, SHADOW_CUBE, SHADOW_PARALLEL};

use super::{
    cache::{Maps, layer_holding, shadow_maps},
    cascades::{Cascade, light_axes},
    casters::ShadowView,
    pcf::{margin, max_penumbra, noise_offset, sun_spread},
};
use crate::{
    graph::{Buffer, Graph, ImageDesc},
    passes::{
        common::Few,
        frame_scene::FrameScene,
        view::{Lens, View, Viewpoint},
    },
    scene::{Light, LightKind},
    settings::Shadows,
};

/// A wider spot would stretch one map too far, and gets a cube's six.
const WIDEST_CONE: f32 = FRAC_PI_3;

#[derive(Clone)]
pub struct LampShadows {
    pub atlas: Option<Maps>,
    /// How many lamps a shader may ask about.
    pub lamp_count: usize,
    /// By layer, with positions in world space.
    rows: Few<LampShadow>,
}

impl LampShadows {
    pub fn none() -> Self {
        Self { atlas: None, lamp_count: 0, rows: Few::new() }
    }

    pub fn layer_of(&self, lamp: usize) -> u32 {
        layer_of(&self.rows, lamp)
    }

    /// Whether they hold all that another view would choose. A directional lamp's map is fitted to its own view.
    pub fn can_serve(&self, lamps: &[Light], view: &Viewpoint, settings: &Shadows) -> bool {
        let is_held =
            |lamp: &usize| self.layer_of(*lamp) != NO_SHADOW && lamps[*lamp].kind != LightKind::Directional;
        choose(lamps, view, settings.lamps).iter().all(is_held)
    }

    /// What shaders know of them, relative to one view's eye, and then the layer of each lamp.
    pub fn table(
        &self,
        graph: &mut Graph,
        view: &Viewpoint,
        mut layers: impl ExactSizeIterator<Item = u32>,
    ) -> Buffer {
        let mut rows = [LampShadow::default(); FIRST_MASK_LAYER as usize];
        for (place, row) in rows.iter_mut().zip(&self.rows) {
            *place = LampShadow { position: row.position - view.eye, ..*row };
        }
        // That is the offset of `lamp_layers` in `lamp_shadows.glsl`.
        let words: [u32; 2048 / 4] = bytemuck::cast(rows);
        let count = layers.len();
        let word = |index| words.get(index).copied().or_else(|| layers.next()).unwrap_or(NO_SHADOW);
        graph.data_from("lamp shadows", (0..words.len() + count.max(1)).map(word))
    }
}

/// The shadows of the lamps that matter most to `view`. Reflections use the same ones.
/// `scale` is the view's, and `fit` gives the sphere that the map of the directional lamp with that index covers.
pub fn lamp_shadows<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    view: &View,
    settings: &Shadows,
    (scale, is_cut): (f32, bool),
    mut fit: impl FnMut(usize) -> (Vec3, f32),
) -> LampShadows {
    let lamps = &scene.gpu.lights.lamps;
    let chosen = choose(lamps, &view.point, settings.lamps);
    if chosen.is_empty() {
        return LampShadows::none();
    }
    graph.in_view("lamps", None, |graph| {
        // A lamp keeps its layer while others come and go, so that its maps stay valid. Their light is summed in the
        // order of the layers, so after a cut that must not depend on earlier frames.
        let (mut by_layer, mut uncached) = (Few::from_elem(None, chosen.len()), Few::new());
        for lamp in chosen {
            let shadow_view = shadow_view_of(&lamps[lamp], settings, scale, || fit(lamp))
                .of_layers(lamps[lamp].layers & view.point.shadow_layers);
            match layer_holding(graph, shadow_view)
                .filter(|_| !is_cut)
                .and_then(|layer| by_layer.get_mut(layer as usize))
            {
                Some(slot @ None) => *slot = Some((lamp, shadow_view)),
                _ => uncached.push((lamp, shadow_view)),
            }
        }
        let by_layer: Few<_> =
            by_layer.into_iter().filter_map(|slot| slot.or_else(|| uncached.pop())).collect();

        let side = settings.lamp_size;
        let rows: Few<_> = by_layer
            .iter()
            .map(|(lamp, shadow_view)| row_of(*lamp, shadow_view, settings, view.options.sample))
            .collect();
        let desc =
            ImageDesc::new(Format::D32_SFLOAT, [3 * side, 2 * side]).with_layers(by_layer.len() as u32);
        LampShadows {
            atlas: Some(shadow_maps(
                graph,
                scene,
                view.options,
                (settings.cache, None),
                desc,
                (0..).zip(by_layer.iter().map(|(_, shadow_view)| *shadow_view)),
            )),
            lamp_count: lamps.len(),
            rows,
        }
    })
}

fn layer_of(rows: &[LampShadow], lamp: usize) -> u32 {
    rows.iter().position(|row| row.lamp as usize == lamp).map_or(NO_SHADOW, |layer| layer as u32)
}

/// The lamps that cast: first those whose light is in sight, and among them the brightest at the eye.
fn choose(lamps: &[Light], view: &Viewpoint, budget: u32) -> Few<usize> {
    let budget = budget.min(u32::BITS) as usize;
    if budget == 0 {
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
    for (index, lamp) in lamps
        .iter()
        .enumerate()
        .filter(|(_, lamp)| lamp.casts_shadows && lamp.layers & view.shadow_layers != 0)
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

fn shadow_view_of(
    lamp: &Light,
    settings: &Shadows,
    scale: f32,
    fit: impl FnOnce() -> (Vec3, f32),
) -> ShadowView {
    let axes = light_axes(lamp.direction);
    let (axes, spread, side) = match lamp.kind {
        LightKind::Directional => {
            let (center, radius) = fit();
            let mut shadow_view = Cascade::new(center, radius, true, axes, 2 * settings.lamp_size).view;
            shadow_view.point.lens.near = -shadow_view.point.lens.half_extent.x;
            return shadow_view;
        }
        LightKind::Spot { outer, .. } if outer.abs() <= WIDEST_CONE => {
            (axes, outer.abs().tan().max(1e-3), 2 * settings.lamp_size)
        }
        _ => (Mat3::IDENTITY, 1.0, settings.lamp_size),
    };
    // The lamp's own body is cut away, but never a large part of a tiny scene.
    let scale = scale.log2().ceil().exp2();
    let near = settings.lamp_radius.clamp(scale * 1e-6, scale * 0.05);
    let lens = Lens { half_extent: Vec2::splat(spread * margin(side)), near, ..Lens::default() };
    let clip_plane = lamp.reach().map(|range| axes.z_axis.extend(range));
    let point = Viewpoint { clip_plane, ..Viewpoint::of_light(lamp.position, axes, lens, side) };
    ShadowView { point, is_cube: side == settings.lamp_size }
}

fn row_of(
    lamp: usize,
    ShadowView { point, is_cube }: &ShadowView,
    settings: &Shadows,
    sample: u32,
) -> LampShadow {
    let (shape, radius) = match (point.lens.orthographic_far, is_cube) {
        (Some(_), _) => (SHADOW_PARALLEL, sun_spread(settings)),
        (None, true) => (SHADOW_CUBE, settings.lamp_radius),
        (None, false) => (SHADOW_CONE, settings.lamp_radius),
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
        max_penumbra: max_penumbra(point.size[0]),
        noise_offset: noise_offset(sample),
    }
}
