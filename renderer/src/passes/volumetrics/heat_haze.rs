//! Heat haze: what lies behind a volume of hot air is read from a little to one side.

use ash::vk;
use glam::{Vec2, Vec4Swizzles};
use lavis_shaders::{HotAir, heat_haze::Bindings};

use crate::{
    graph::{Blend, Graph, Image, Load},
    passes::{
        common::{SceneColor, copy_of, rect},
        view::{View, Viewpoint},
    },
    scene::{Bounds, Heat, Scene},
    settings::HeatHaze,
};

/// The ripples start again after rising by this many, while a float still places them finely.
const RIPPLES_IN_A_ROUND: f64 = 8192.0;

/// The volumes that bend light.
pub fn volumes<'a>(scene: &'a Scene, settings: &HeatHaze) -> impl Iterator<Item = &'a Heat> + use<'a> {
    let is_enabled = settings.enabled;
    scene.heat.iter().map(|(_, heat)| heat).filter(move |_| is_enabled)
}

/// Which part of each view ray bends, by the depth of the nearest see-through surface.
#[derive(Clone, Copy)]
pub enum Stretch {
    Behind(Image),
    Before(Option<Image>),
}

/// Ripples what the scene color holds so far.
pub fn heat_haze(
    graph: &mut Graph,
    scene: &Scene,
    view: &View,
    settings: &HeatHaze,
    seconds: f64,
    target: SceneColor,
    stretch: Stretch,
) {
    let SceneColor { color: lit, depth } = target;
    let visible: Vec<_> = volumes(scene, settings).filter(|heat| view.point.may_see(bounds(heat))).collect();
    let Some(area) = area_of(&visible, &view.point) else { return };
    let hot_air = |heat: &&Heat| HotAir {
        center: heat.center - view.point.eye,
        bend: heat.bend * settings.strength,
        radii: heat.radii,
        ripples_per_unit: heat.ripple.recip(),
        risen: (seconds * f64::from(heat.rise / heat.ripple) % RIPPLES_IN_A_ROUND) as f32,
        ..Default::default()
    };
    let volumes = graph.data_from("hot air", visible.iter().map(hot_air));
    let (layer, is_behind_layer) = match stretch {
        Stretch::Behind(layer) => (Some(layer), true),
        Stretch::Before(layer) => (layer, false),
    };
    let unbent = copy_of(graph, "copy for heat haze", "unbent", lit);
    graph
        .raster(
            "heat haze",
            Bindings {
                view: view.uniform,
                depth,
                unbent,
                volumes,
                count: visible.len() as u32,
                has_layer: layer.is_some(),
                is_behind_layer,
                layer: layer.unwrap_or(depth),
            },
        )
        .color(lit, Load::Keep(Blend::Replace))
        .area(area)
        .fullscreen();
}

fn bounds(heat: &Heat) -> Bounds {
    Bounds { min: heat.center - heat.radii, max: heat.center + heat.radii }
}

/// The pixels that the volumes may cover, if there are any.
fn area_of(volumes: &[&Heat], view: &Viewpoint) -> Option<vk::Rect2D> {
    let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    for corner in volumes.iter().flat_map(|heat| bounds(heat).corners()) {
        let clip = view.clip_from_world() * (corner - view.eye).extend(1.0);
        // A box that reaches behind the eye may be anywhere on screen.
        let [min, max] = if clip.w > 0.0 { [clip.xy() / clip.w; 2] } else { [Vec2::NEG_ONE, Vec2::ONE] };
        (low, high) = (low.min(min), high.max(max));
    }
    let size = Vec2::from(view.size.map(|side| side as f32));
    let [low, high] = [low, high].map(|end| ((end * 0.5 + 0.5) * size).clamp(Vec2::ZERO, size));
    let (first, extent) = (low.floor(), high.ceil() - low.floor());
    (extent.min_element() > 0.0).then(|| rect(first.as_uvec2().into(), extent.as_uvec2().into()))
}
