//! Sprite DoF: each pixel is a bokeh disc. Discs add up within a slice of depth, and slices are stacked from
//! the back, so nothing is sorted and every run gives the same image.

use ash::vk::Format;
use glam::Vec2;
use lavis_shaders as shaders;

use super::thin_lens::Sharp;
use crate::{
    graph::{Blend, Graph, Image, ImageDesc, Load},
    passes::common::{RADIANCE_FORMAT, draw_procedural},
};

/// The sharp slice holds circles up to this radius in pixels, and each other one is this much wider than the last.
const SHARP: f32 = 1.0;
const WIDER: f32 = 2.0;

pub fn scatter(graph: &mut Graph, sharp: Sharp) -> Image {
    let is_transparent = sharp.is_transparent;
    let light = stack(graph, sharp, false);
    let coverage = if is_transparent { stack(graph, sharp, true) } else { light };
    let blurred = graph.image("defocused", ImageDesc::new(RADIANCE_FORMAT, light.size()));
    graph
        .raster("DoF renormalize", shaders::renormalize::Bindings { light, coverage, is_transparent })
        .color(blurred, Load::Discard)
        .fullscreen();
    blurred
}

fn stack(
    graph: &mut Graph,
    Sharp { radiance, depth, focused, max_radius, .. }: Sharp,
    of_coverage: bool,
) -> Image {
    // Thousands of faint discs meet in a pixel, and half floats would round them away. Vulkan promises only those.
    let format = Some(Format::R32G32B32A32_SFLOAT).filter(|format| graph.device().can_blend(*format));
    let desc = ImageDesc::new(format.unwrap_or(RADIANCE_FORMAT), radiance.size());
    let vertices = 3 * desc.extent[0] * desc.extent[1];
    let mut behind = graph.image("stacked discs", desc);
    graph.clear_image("DoF clear", behind, [0.0; 4]);
    for slice in slices(max_radius) {
        let [discs, stacked] = ["discs", "stacked discs"].map(|name| graph.image(name, desc));
        graph.clear_image("DoF clear", discs, [0.0; 4]);
        let bindings = shaders::scatter_discs::Bindings { radiance, depth, focused, slice, of_coverage };
        let pass = graph.raster("DoF discs", bindings).color(discs, Load::Keep(Blend::Add));
        draw_procedural(pass, 0..vertices, 0..1);
        let radius = slice.abs().max_element().min(max_radius);
        graph
            .raster("DoF stack", shaders::stack_slice::Bindings { discs, behind, radius })
            .color(stacked, Load::Discard)
            .fullscreen();
        behind = stacked;
    }
    behind
}

/// Each slice's min and max signed radius, from the farthest to the nearest.
fn slices(max_radius: f32) -> Vec<Vec2> {
    let radii =
        std::iter::successors(Some(SHARP), |radius| (*radius <= max_radius).then_some(radius * WIDER));
    let mut edges: Vec<_> = radii.flat_map(|radius| [radius, -radius]).collect();
    edges.sort_by(|a, b| b.total_cmp(a));
    edges.windows(2).map(|pair| Vec2::new(pair[1], pair[0])).collect()
}
