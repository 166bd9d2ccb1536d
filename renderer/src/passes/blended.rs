//! See-through surfaces, lit as they are drawn, from the farthest to the nearest.

use lavis_shaders::{Lighting, blended::Bindings};

use super::{
    World,
    draw::Faces,
    glass::{Sheet, draw_glass, sheets},
    layered::sheen_lut,
    singly::{Draw, draw_in_order, in_sight},
    view::View,
};
use crate::{
    gpu_scene::Layer,
    graph::{Blend, Depth, Graph, Image, Load},
};

pub fn draw_blended<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    lighting: Lighting,
    depth: Image,
    lit: Image,
) {
    for Sheet { blended, glass } in sheets(view, far_to_near(world, view)) {
        if !blended.is_empty() {
            let bindings = Bindings {
                lighting,
                view: view.uniform,
                instances: world.buffers.instances,
                materials: world.buffers.materials,
                sheen_lut: sheen_lut(graph, world),
            };
            let slots = Draw::slots(graph, &blended);
            let pass = graph.raster("blended", bindings);
            let pass = pass.color(lit, Load::Keep(Blend::Over)).depth(depth, Depth::Test);
            draw_in_order(pass, world, view, slots, blended, Faces::Own);
        }
        draw_glass(graph, world, view, lighting, [depth, lit], glass);
    }
}

fn far_to_near<'a>(world: World<'a, '_>, view: &View) -> Vec<Draw<'a>> {
    let mut draws = in_sight(world, view, |state| state.layer == Layer::Blended);
    let depth = |draw: &Draw| (draw.bounds.center() - view.point.eye).dot(view.point.forward());
    draws.sort_unstable_by(|a, b| depth(b).total_cmp(&depth(a)).then(a.slot.cmp(&b.slot)));
    draws
}
