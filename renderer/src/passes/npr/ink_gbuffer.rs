//! The ink G-buffer: a view's opaque surfaces drawn again, with only what outlines, hatching and watercolor read.
//! It can have another size than the view's own, no jitter, and the maps that paint a line.

use ash::vk::Format;
use lavis_shaders::{GBuffer, ink_planes};

use crate::{
    graph::{Depth, Graph, ImageDesc},
    passes::{
        gbuffer::fill::{Purpose, attach_gbuffer, draw_surfaces},
        view::View,
        visibility::draw_list::DrawList,
    },
};

/// The G-buffer that outlines, hatching and watercolor read, and the view that it was drawn from.
#[derive(Clone, Copy)]
pub struct InkedSurfaces {
    pub view: View,
    pub gbuffer: GBuffer,
    /// Whether it is an ink G-buffer, and not the view's own.
    pub is_packed_for_ink: bool,
}

/// What a view's own G-buffer was drawn from.
#[derive(Clone, Copy)]
pub struct InkSource<'a, 'v> {
    pub own: InkedSurfaces,
    pub opaque: &'v [DrawList<'a>],
    /// Whether it may hold surfaces that are in no draw list: water, the endless mirror or a host's.
    pub has_unlisted: bool,
}

impl InkedSurfaces {
    /// A view's own G-buffer.
    pub fn of_view(view: &View, gbuffer: GBuffer) -> Self {
        Self { view: *view, gbuffer, is_packed_for_ink: false }
    }
}

impl<'a> InkSource<'a, '_> {
    /// Draws an ink G-buffer from `view`.
    pub fn draw(&self, graph: &mut Graph<'a>, view: &View, has_colors: bool) -> InkedSurfaces {
        let format = if has_colors { Format::R32G32B32A32_UINT } else { Format::R32G32_UINT };
        let mut image = |name, format| graph.image(name, ImageDesc::new(format, view.point.size));
        let gbuffer = GBuffer {
            depth: image("ink depth", Format::D32_SFLOAT),
            surfaces: image("ink surfaces", format),
        };
        for (index, draws) in self.opaque.iter().enumerate() {
            let start = (index == 0).then_some(Depth::Clear);
            draw_surfaces(graph, view, draws, (gbuffer, Purpose::Ink { has_colors }), start);
        }
        if self.has_unlisted {
            let jitter = (self.own.view.point.lens.shift - view.point.lens.shift) / 2.0;
            let bindings = ink_planes::Bindings { view: view.uniform, gbuffer: self.own.gbuffer, jitter };
            attach_gbuffer(graph.raster("ink planes", bindings), gbuffer).fullscreen();
        }
        InkedSurfaces { view: *view, gbuffer, is_packed_for_ink: true }
    }
}
