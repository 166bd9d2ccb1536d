//! The solid surfaces, stored for lighting. `gbuffer.glsl` has the layout.

use ash::vk::Format;
use lavis_shaders::{
    self as shaders, FEATURE_CUSTOM, FEATURE_EMISSIVE, FEATURE_PROCEDURAL, LAYER_FEATURES, PLAIN_MAPS,
};

use super::{
    World,
    cull::Culled,
    draw::{draw_runs, has_runs},
    hidden::Sight,
    view::View,
};
use crate::{
    gpu_scene::{ALL_MATERIALS, DrawState, Layer},
    graph::{Blend, Depth, Graph, Image, ImageDesc, Load, RasterPass},
};

#[derive(Clone, Copy)]
pub struct GBuffer {
    pub depth: Image,
    pub surfaces: Image,
}

impl GBuffer {
    /// Makes a pass add surfaces to it.
    pub fn attach<'g, 'a>(&self, pass: RasterPass<'g, 'a>) -> RasterPass<'g, 'a> {
        pass.color(self.surfaces, Load::Keep(Blend::Replace)).depth(self.depth, Depth::Write)
    }
}

pub fn fill_gbuffer<'a>(graph: &mut Graph<'a>, world: World<'a, '_>, view: &View, culled: Culled) -> GBuffer {
    let mut image = |name, format| graph.image(name, ImageDesc::new(format, view.point.size));
    let gbuffer = GBuffer {
        depth: image("depth", Format::D32_SFLOAT),
        surfaces: image("surfaces", Format::R32G32B32A32_UINT),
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

/// With `start`, the surfaces begin empty and the depth as it says.
fn draw_surfaces<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    gbuffer: &GBuffer,
    culled: Culled,
    start: Option<Depth>,
) {
    let (instances, materials) = (world.buffers.instances, world.buffers.materials);
    let own_sets = shaders::gbuffer::Bindings { view: view.uniform, instances, materials };
    let is_bindless = world.gpu_scene.bindless.set().is_some();
    let pass = if is_bindless {
        graph.raster(
            "G-buffer",
            shaders::gbuffer_bindless::Bindings { view: view.uniform, instances, materials },
        )
    } else {
        graph.raster("G-buffer", own_sets)
    };
    let pass = match start {
        None => gbuffer.attach(pass),
        // Filters reach past silhouettes, so nothing may be left to chance there.
        Some(depth) => pass.color(gbuffer.surfaces, Load::Clear([0.0; 4])).depth(gbuffer.depth, depth),
    };
    if !is_bindless {
        return draw_runs(pass, world, view, culled, solid);
    }
    draw_runs(pass, world, view, culled, |state| {
        solid(state)
            .filter(|state| !has_own_code(state))
            .map(|state| DrawState { material: ALL_MATERIALS, ..state })
    });
    let with_own_code = |state| solid(state).filter(has_own_code);
    if has_runs(world, with_own_code) {
        draw_runs(gbuffer.attach(graph.raster("G-buffer", own_sets)), world, view, culled, with_own_code);
    }
}

/// A solid surface, less what later passes add.
fn solid(state: DrawState) -> Option<DrawState> {
    let (features, maps) = (state.features & !(FEATURE_EMISSIVE | LAYER_FEATURES), state.maps & PLAIN_MAPS);
    (state.layer < Layer::Hull).then_some(DrawState { features, maps, ..state })
}

fn has_own_code(state: &DrawState) -> bool {
    state.features & (FEATURE_PROCEDURAL | FEATURE_CUSTOM) != 0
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
