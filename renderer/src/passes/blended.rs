//! See-through surfaces, lit as they are drawn, from the farthest to the nearest.

use lavis_shaders::{Lighting, blended::Bindings};

use super::{World, draw::Painter, view::View};
use crate::{
    graph::{Blend, Depth, Graph, Image, Load},
    resident::Layer,
    scene::Bounds,
};

pub fn draw_blended<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    lighting: Lighting,
    depth: Image,
    lit: Image,
) {
    let chunks = &world.resident.chunks;
    let mut draws = Vec::new();
    for run in chunks.runs.iter().filter(|run| run.state.layer == Layer::Blended) {
        for (slot, chunk) in chunks.members_of(run) {
            let Some((_, instance)) = world.scene.instances.at(slot) else { continue };
            let bounds = Bounds { min: chunk.center - chunk.half_size, max: chunk.center + chunk.half_size }
                .transformed(&instance.transform);
            if !world.settings.shortcuts || view.point.may_see(bounds) {
                draws.push((
                    (bounds.center() - view.point.eye).dot(view.point.forward()),
                    slot,
                    run.state,
                    chunk,
                ));
            }
        }
    }
    if draws.is_empty() {
        return;
    }
    draws.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

    let slots = graph.data("blended instances", &draws.iter().map(|draw| draw.1).collect::<Vec<_>>());
    let bindings = Bindings {
        lighting,
        view: view.uniform,
        instances: world.buffers.instances,
        materials: world.buffers.materials,
    };
    let pass =
        graph.raster("blended", bindings).color(lit, Load::Keep(Blend::Over)).depth(depth, Depth::Test);
    let (pass, mut painter) = Painter::new(pass, world, view, slots);
    pass.record(move |recorder| {
        let mut first = 0;
        for alike in draws.chunk_by(|a, b| {
            (a.2, a.3.first_index, a.3.first_vertex) == (b.2, b.3.first_index, b.3.first_vertex)
        }) {
            let (_, _, state, chunk) = alike[0];
            painter.set(recorder, state)?;
            recorder.draw_indexed(
                chunk.first_index..chunk.first_index + chunk.index_count,
                chunk.first_vertex,
                first..first + alike.len() as u32,
            );
            first += alike.len() as u32;
        }
        Ok(())
    });
}
