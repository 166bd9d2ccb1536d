//! The true method: each frame at rest looks through another point of the aperture, and they are averaged.

use glam::Vec2;
use lavis_shaders::align_focus::Bindings;

use super::{aperture_radius, focal_length, focus, has_aperture, pixels_per_depth};
use crate::{
    graph::{Graph, Image, Load},
    passes::{World, view::Viewpoint},
    settings::{DofMethod, Focus},
};

const GOLDEN_ANGLE: f32 = 2.399_963;

pub fn is_under_way(world: World, view: &Viewpoint) -> bool {
    has_aperture(world, view)
        && world.settings.dof.method == DofMethod::Accumulate
        && world.moment.at_rest > 0
}

/// Moves the eye to this frame's point of the aperture, and the picture so that the plane in focus stays put.
pub fn through_aperture(world: World, mut view: Viewpoint) -> Viewpoint {
    if !is_under_way(world, &view) {
        return view;
    }
    let dof = &world.settings.dof;
    let mut offset = aperture_point(world) * aperture_radius(dof, &view);
    if let Focus::Distance(metres) = dof.focus {
        let focal_length = focal_length(&view);
        let distance = metres.max(2.0 * focal_length);
        // The film moves back to focus near, which enlarges the circles.
        offset *= distance / (distance - focal_length);
        view.lens.shift += offset / (distance * view.lens.half_extent);
    }
    view.eye += offset.x * view.axes.x_axis - offset.y * view.axes.y_axis;
    view
}

/// Only the device knows where `auto` has focused, so there the picture is moved after it is drawn.
pub fn align(graph: &mut Graph, world: World, view: &Viewpoint, radiance: Image, depth: Image) -> Image {
    let dof = &world.settings.dof;
    if !is_under_way(world, view) || dof.focus != Focus::Auto {
        return radiance;
    }
    let parallax = aperture_point(world) * pixels_per_depth(dof, view);
    let bindings = Bindings { radiance, focused: focus(graph, world, view, depth), parallax };
    let aligned = graph.image_like("aligned", radiance);
    graph.raster("DoF align", bindings).color(aligned, Load::Discard).fullscreen();
    aligned
}

/// In the unit disc, Y down. It spirals inward, so that the last frame's depth is nearly the pinhole's.
fn aperture_point(world: World) -> Vec2 {
    let (index, count) =
        (world.moment.samples.saturating_sub(world.moment.at_rest) as f32, world.moment.samples as f32);
    Vec2::from_angle(index * GOLDEN_ANGLE) * ((index + 0.5) / count).sqrt()
}
