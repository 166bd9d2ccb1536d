//! The solid surfaces, stored for lighting. `gbuffer.glsl` has the layout.

use ash::vk::Format;
use lavis_shaders::{self as shaders, FEATURE_EMISSIVE, LAYER_FEATURES, PLAIN_MAPS};

use super::{
    World,
    cull::Culled,
    draw::{draw_runs, has_runs},
    hidden::Sight,
    view::View,
};
use crate::{
    graph::{Blend, Depth, Graph, Image, ImageDesc, Load, RasterPass},
    resident::{DrawState, Layer},
};

#[derive(Clone, Copy)]
pub struct GBuffer {
    pub depth: Image,
    pub albedo: Image,
    pub normals: Image,
    pub ids: Image,
}

impl GBuffer {
    /// Makes a pass add surfaces to it.
    pub fn attach<'g, 'a>(&self, pass: RasterPass<'g, 'a>) -> RasterPass<'g, 'a> {
        let keep = Load::Keep(Blend::Replace);
        pass.color(self.albedo, keep)
            .color(self.normals, keep)
            .color(self.ids, keep)
            .depth(self.depth, Depth::Write)
    }
}

pub fn fill_gbuffer<'a>(graph: &mut Graph<'a>, world: World<'a, '_>, view: &View, culled: Culled) -> GBuffer {
    let mut image = |name, format| graph.image(name, ImageDesc::new(format, view.point.size));
    let gbuffer = GBuffer {
        depth: image("depth", Format::D32_SFLOAT),
        albedo: image("albedo", Format::R8G8B8A8_SRGB),
        normals: image("normals", Format::R32G32_UINT),
        ids: image("ids", Format::R32_UINT),
    };
    match Sight::recall(graph, world) {
        None => draw_surfaces(graph, world, view, &gbuffer, culled, Some(Depth::Clear)),
        Some(sight) => {
            let early = sight.early(graph, world, view, gbuffer.depth);
            draw_surfaces(graph, world, view, &gbuffer, early, Some(Depth::Write));
            let late = sight.late(graph, world, view, gbuffer.depth);
            draw_surfaces(graph, world, view, &gbuffer, late, None);
        }
    }
    gbuffer
}

/// With `start`, the colors begin empty and the depth as it says.
fn draw_surfaces<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    gbuffer: &GBuffer,
    culled: Culled,
    start: Option<Depth>,
) {
    let bindings = shaders::gbuffer::Bindings {
        view: view.uniform,
        instances: world.buffers.instances,
        materials: world.buffers.materials,
    };
    let pass = graph.raster("G-buffer", bindings);
    let pass = match start {
        None => gbuffer.attach(pass),
        // Filters reach past silhouettes, and water has only an id, so nothing may be left to chance.
        Some(depth) => pass
            .color(gbuffer.albedo, Load::Clear([0.0; 4]))
            .color(gbuffer.normals, Load::Clear([0.0; 4]))
            .color(gbuffer.ids, Load::Clear([0.0; 4]))
            .depth(gbuffer.depth, depth),
    };
    draw_runs(pass, world, view, culled, |state| {
        let (features, maps) =
            (state.features & !(FEATURE_EMISSIVE | LAYER_FEATURES), state.maps & PLAIN_MAPS);
        (state.layer < Layer::Hull).then_some(DrawState { features, maps, ..state })
    });
}

/// Draws the surfaces that glow once more, straight into `lit`, so that the others pay nothing for them.
pub fn add_emission<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    culled: Culled,
    depth: Image,
    lit: Image,
) {
    let glowing = |state: DrawState| {
        (state.layer < Layer::Blended && state.features & FEATURE_EMISSIVE != 0).then_some(state)
    };
    if has_runs(world, glowing) {
        let bindings = shaders::emission::Bindings {
            view: view.uniform,
            instances: world.buffers.instances,
            materials: world.buffers.materials,
        };
        let pass =
            graph.raster("emission", bindings).color(lit, Load::Keep(Blend::Add)).depth(depth, Depth::Equal);
        draw_runs(pass, world, view, culled, glowing);
    }
}
