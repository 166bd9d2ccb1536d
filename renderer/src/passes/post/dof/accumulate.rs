//! Reference DoF by accumulation: each static frame samples another point of the aperture.

use glam::Vec2;
use lavis_shaders::align_focus::Bindings;

use super::thin_lens::ThinLens;
use crate::{
    graph::{Graph, Image, Load},
    passes::{common::SceneColor, temporal::state::TemporalState, view::Viewpoint},
    settings::Focus,
};

const GOLDEN_ANGLE: f32 = 2.399_963;

/// Moves the eye to this frame's point of the aperture, and the image so that the plane in focus stays put.
pub fn through_aperture(lens: &ThinLens, mut view: Viewpoint) -> Viewpoint {
    let mut offset = aperture_point(lens.temporal) * lens.aperture_radius();
    if let Focus::Distance(metres) = lens.settings.focus {
        let focal_length = lens.focal_length();
        let distance = metres.max(2.0 * focal_length);
        // The film moves back to focus near, which enlarges the circles.
        offset *= distance / (distance - focal_length);
        view.lens.shift += offset / (distance * view.lens.half_extent);
    }
    view.eye += offset.x * view.axes.x_axis - offset.y * view.axes.y_axis;
    view
}

/// Only the device knows where `auto` has focused, so there the image is moved after it is drawn.
pub fn align(graph: &mut Graph, lens: &ThinLens, SceneColor { color: radiance, depth }: SceneColor) -> Image {
    if lens.settings.focus != Focus::Auto {
        return radiance;
    }
    let parallax = aperture_point(lens.temporal) * lens.pixels_per_depth();
    let bindings = Bindings { radiance, focused: lens.focus(graph, depth), parallax };
    let aligned = graph.image_like("aligned", radiance);
    graph.raster("DoF align", bindings).color(aligned, Load::Discard).fullscreen();
    aligned
}

/// In the unit disc, Y down. It spirals inward, so that the last frame's depth is nearly the pinhole's.
fn aperture_point(temporal: &TemporalState) -> Vec2 {
    let (index, count) = (temporal.samples.saturating_sub(temporal.at_rest) as f32, temporal.samples as f32);
    Vec2::from_angle(index * GOLDEN_ANGLE) * ((index + 0.5) / count).sqrt()
}
