//! Flat mirrors, smooth and rough.

use lavis_shaders::{self as shaders, GBuffer};

use super::planes::Plane;
use crate::{
    graph::{Blend, Buffer, Depth, Graph, Image, ImageDesc, Load},
    passes::{
        common::{RADIANCE_FORMAT, SceneColor},
        gbuffer::fill::attach_gbuffer,
        lighting::illumination::Illumination,
        post::mip_chain::fill_mip_chain,
        view::View,
    },
};

/// Adds the endless mirror of the settings to the G-buffer.
pub fn add_endless_mirror(graph: &mut Graph, view: &View, gbuffer: GBuffer, planes: &[Plane]) {
    for plane in planes.iter().filter(|plane| plane.has_endless_mirror) {
        let bindings =
            shaders::endless_mirror::Bindings { view: view.uniform, plane: plane.uniform(graph, view) };
        attach_gbuffer(graph.raster("endless mirror", bindings), gbuffer).fullscreen();
    }
}

/// Lays each plane's reflection onto its mirrors. The others stay as the lighting pass left them.
pub fn draw_mirrors(
    graph: &mut Graph,
    view: &View,
    gbuffer: GBuffer,
    illumination: &Illumination,
    lit: Image,
    planes: &[Plane],
) {
    let Illumination { lights, shadows, ibl, indirect, models } = *illumination;
    for plane in planes {
        let Some((finish, planar)) = plane.finish.zip(plane.reflection) else { continue };
        let uniform = plane.uniform(graph, view);
        let bindings = shaders::mirror::Bindings {
            lights,
            shadows,
            ibl,
            indirect,
            models,
            view: view.uniform,
            gbuffer,
            plane: uniform,
            reflection: if finish.is_perfect {
                planar.picture.color
            } else {
                pyramid(graph, view, uniform, planar.picture)
            },
            is_imperfect: !finish.is_perfect,
        };
        graph
            .raster("mirror", bindings)
            .color(lit, Load::Keep(Blend::Replace))
            .depth(gbuffer.depth, Depth::Behind)
            .area(plane.rect.scissor(&view.point))
            .fullscreen();
    }
}

/// The reflection, ever more blurred from one mip level to the next.
fn pyramid(
    graph: &mut Graph,
    view: &View,
    plane: Buffer,
    SceneColor { color: lit, depth }: SceneColor,
) -> Image {
    let levels = lit.size().into_iter().min().unwrap_or(1).ilog2().max(1);
    let pyramid =
        graph.image("blurred reflection", ImageDesc::new(RADIANCE_FORMAT, lit.size()).with_mips(levels));
    let bindings = shaders::reflection_distance::Bindings {
        view: view.uniform,
        plane,
        reflection: lit,
        reflection_depth: depth,
    };
    graph.raster("reflection reach", bindings).color(pyramid.mip(0), Load::Discard).fullscreen();
    fill_mip_chain(graph, "reflection blur", pyramid);
    pyramid
}
