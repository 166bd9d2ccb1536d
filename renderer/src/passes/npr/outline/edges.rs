//! Outlines by edge detection in the G-buffer, with a Sobel or Prewitt kernel.

use ash::vk::Format;
use glam::Vec3;
use lavis_shaders::{GBuffer, INK_EDGES, ink_columns, ink_edges, ink_rows, ink_seeds};

use super::styles::{InkBuffers, Inks};
use crate::{
    graph::{Blend, Graph, Image, ImageDesc, Load},
    passes::{frame_scene::FrameScene, view::View},
    settings::{Kernel, Outline},
};

/// The kernel itself inks one pixel on each side of an edge.
const KERNEL_WIDTH: f32 = 2.0;

/// Inks the places where depth, normal or object changes.
pub(super) fn ink_edges(
    graph: &mut Graph,
    scene: &FrameScene,
    view: &View,
    gbuffer: GBuffer,
    (inks, buffers): (&Inks, InkBuffers),
    outline: &Outline,
    lit: Image,
) {
    let scene_ink = graph.uniform("ink", &inks.table[0]);
    // Both shaders have the interface of `find_edges.glsl`.
    macro_rules! find_edges {
        ($shader:ident) => {
            $shader::Bindings {
                view: view.uniform,
                scene: scene.tables(),
                gbuffer,
                scene_ink,
                inks: buffers.inks,
                ink_rows: buffers.ink_rows,
                radius: if matches!(outline.kernel, Kernel::Sobel3 | Kernel::Prewitt3) { 1 } else { 2 },
                is_sobel: matches!(outline.kernel, Kernel::Sobel3 | Kernel::Sobel5),
                has_own_inks: inks.table.len() > 1 || scene.gpu.instances.has_had_uninked,
                is_tinted: inks.in_use(scene, INK_EDGES).any(|ink| ink.tint > 0.0),
                width_scales: Vec3::new(outline.depths, outline.normals, outline.objects),
                depth_threshold: outline.depth_threshold,
                normal_threshold: 2.0 - 2.0 * outline.normal_threshold.to_radians().cos(),
            }
        };
    }
    let widest = inks.in_use(scene, INK_EDGES).map(|ink| ink.width).fold(0.0, f32::max);
    // A cropped view's scale is rounded, and a hair more is not worth two more passes.
    if widest <= KERNEL_WIDTH * 1.05 {
        return graph
            .raster("ink edges", find_edges!(ink_edges))
            .color(lit, Load::Keep(Blend::Over))
            .fullscreen();
    }

    // Wider lines are discs spread from the same edges, so the thresholds hold at any width.
    let colors = graph.image_like("ink colors", lit);
    let [seeds, rows] = [("ink seeds", Format::R16_SFLOAT), ("ink discs", Format::R16G16_SFLOAT)]
        .map(|(name, format)| graph.image(name, ImageDesc::new(format, lit.size())));
    let farthest = (widest / 2.0).ceil() as i32 - 1;
    graph
        .raster("ink edges", find_edges!(ink_seeds))
        .color(colors, Load::Discard)
        .color(seeds, Load::Discard)
        .fullscreen();
    graph
        .raster("ink rows", ink_rows::Bindings { discs: seeds, farthest })
        .color(rows, Load::Discard)
        .fullscreen();
    graph
        .raster("ink columns", ink_columns::Bindings { discs: rows, colors, farthest })
        .color(lit, Load::Keep(Blend::Over))
        .fullscreen();
}
