//! Ink in screen space.

use lavis_shaders::ink_edges::Bindings;

use super::{gbuffer::GBuffer, view::View};
use crate::{
    graph::{Blend, Graph, Image, Load},
    settings::{Kernel, Outline},
};

/// Inks the places where depth, normal or object changes.
pub fn ink_edges(graph: &mut Graph, view: &View, gbuffer: &GBuffer, lit: Image, outline: &Outline) {
    let GBuffer { depth, normals, ids, .. } = *gbuffer;
    let bindings = Bindings {
        view: view.uniform,
        depth,
        normals,
        ids,
        radius: if matches!(outline.kernel, Kernel::Sobel3 | Kernel::Prewitt3) { 1 } else { 2 },
        is_sobel: matches!(outline.kernel, Kernel::Sobel3 | Kernel::Sobel5),
        color: outline.color.into(),
        depth_threshold: outline.depth_threshold,
        normal_threshold: 2.0 * (outline.normal_threshold.to_radians() / 2.0).tan(),
        object_strength: outline.objects,
    };
    graph.raster("ink edges", bindings).color(lit, Load::Keep(Blend::Over)).fullscreen();
}
