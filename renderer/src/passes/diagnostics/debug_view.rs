//! Debug views: one of the G-buffer's channels, or one term of the BRDF, in place of the image.

use lavis_shaders::{GBuffer, show, show_term};

use crate::{
    graph::{Depth, Graph, Image, Load},
    passes::{common::radiance_image, lighting::illumination::Illumination, view::View},
    scene::Bounds,
    settings::Show,
};

/// In the shader's order.
const TERMS: [Show; 3] = [Show::Distribution, Show::Fresnel, Show::Geometry];

/// Depth is shown from white to black across `subject`.
pub fn debug_view(
    graph: &mut Graph,
    view: &View,
    gbuffer: GBuffer,
    illumination: &Illumination,
    show: Show,
    subject: Bounds,
    is_background_transparent: bool,
) -> Image {
    let shown = radiance_image(graph, "shown", view.point.size);
    let pass = if let Some(term) = TERMS.iter().position(|term| *term == show) {
        let Illumination { lights, shadows, .. } = *illumination;
        graph.raster(
            "show",
            show_term::Bindings { lights, shadows, view: view.uniform, gbuffer, term: term as u32 },
        )
    } else {
        let [nearest, farthest] = view.point.depth_range(subject);
        let (view, nearest, channel) = (view.uniform, nearest.max(0.0) * 0.999, show as i32);
        graph.raster("show", show::Bindings { view, gbuffer, channel, nearest, farthest })
    };
    let alpha = if is_background_transparent { 0.0 } else { 1.0 };
    pass.color(shown, Load::Clear([0.0, 0.0, 0.0, alpha])).depth(gbuffer.depth, Depth::Behind).fullscreen();
    shown
}
