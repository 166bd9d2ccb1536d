//! Planar reflection and refraction: each plane gets a view of its own, cropped to what the plane covers.

use super::planes::{PlanarView, Plane, SAME_UV};
use crate::{
    graph::Graph,
    passes::{
        common::SceneColor,
        view::{View, Viewpoint},
    },
    settings::{Reflections, Refraction},
};

/// Up to this roughness a mirror is sharp enough to need every pixel.
const SMOOTH: f32 = 0.15;
/// How far waves can move a lookup, in heights of the screen. See `MAX_DISTORTION` in `water_surface.glsl`.
const WAVE_MARGIN: f32 = 0.06;
/// Keeps a refraction's clip plane just clear of the water, so that its shore is whole.
const CLEARANCE: f32 = 1e-4;

/// Calls `draw` for each view that the planes need, and leaves its image in the plane.
pub fn draw_planar_views<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    planes: &mut [Plane],
    settings: &Reflections,
    refraction: Refraction,
    mut draw: impl FnMut(&mut Graph<'a>, &View) -> SceneColor,
) {
    for (number, plane) in (0..).zip(planes) {
        let mut planar_view = |name, point: Viewpoint, resolution| {
            let (point, mapping) = match view.options.shortcuts {
                true => plane.rect.crop(&point, margin(plane, &point), resolution),
                false => (point, SAME_UV),
            };
            let picture = graph.in_view(name, Some(number), |graph| {
                let view = point.declare(graph, view.options);
                draw(graph, &view)
            });
            PlanarView { picture, mapping }
        };
        let (equation, is_in_budget) = (plane.equation, number < settings.planes);
        let reflects = plane.finish.is_some() || !plane.is_overhead;
        let is_sharp = plane.finish.is_some_and(|finish| finish.smoothest <= SMOOTH);
        let resolution = settings.resolution.unwrap_or(if is_sharp { 1.0 } else { 0.5 });
        let reflection = (reflects && (is_in_budget || plane.has_endless_mirror))
            .then(|| planar_view("reflection", view.point.mirrored(equation), resolution));
        let beyond = view.point.refracted(-equation.with_w(equation.w * (1.0 - CLEARANCE)));
        let refraction = (plane.has_water() && is_in_budget && refraction == Refraction::View)
            .then(|| planar_view("refraction", beyond, 1.0));
        (plane.reflection, plane.refraction) = (reflection, refraction);
    }
}

/// How far outside a plane's rectangle its images are read, in heights of the screen.
fn margin(plane: &Plane, view: &Viewpoint) -> f32 {
    let per_radian = view.lens.orthographic_far.map_or(0.5 / view.lens.half_extent.y, |_| 1.0);
    let blur = plane.finish.map_or(0.0, |finish| 3.0 * finish.roughest.powi(2) * per_radian);
    blur.max(if plane.has_water() { WAVE_MARGIN } else { 0.0 })
}
