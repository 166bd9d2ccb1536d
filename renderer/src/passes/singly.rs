//! Instances that are picked and put in order on the CPU, as see-through ones must be.

use lavis_shaders::{Chunk, FEATURE_GLASS};

use super::{
    World,
    draw::{Faces, Painter},
    view::View,
};
use crate::{
    gpu_scene::DrawState,
    graph::{Buffer, Graph, RasterPass},
    scene::Bounds,
};

/// One instance that is drawn by itself.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    pub state: DrawState,
    pub bounds: Bounds,
    pub slot: u32,
    chunk: &'a Chunk,
}

impl Draw<'_> {
    pub fn is_glass(&self) -> bool {
        self.state.features & FEATURE_GLASS != 0
    }

    pub fn slots(graph: &mut Graph, draws: &[Self]) -> Buffer {
        graph.data_from("see-through instances", draws.iter().map(|draw| draw.slot))
    }
}

/// Each instance that may be seen, of those whose state is chosen.
pub fn in_sight<'a>(
    world: World<'a, '_>,
    view: &View,
    is_chosen: impl Fn(DrawState) -> bool,
) -> Vec<Draw<'a>> {
    let chunks = &world.gpu_scene.chunks;
    let mut draws = Vec::new();
    for run in chunks.runs.iter().filter(|run| is_chosen(run.state)) {
        for (slot, chunk) in chunks.members_of(run) {
            let Some((_, instance)) = world.scene.instances.at(slot) else { continue };
            let bounds = Bounds { min: chunk.center - chunk.half_size, max: chunk.center + chunk.half_size }
                .transformed(&instance.transform);
            if !world.settings.shortcuts || view.point.may_see(bounds) {
                draws.push(Draw { state: run.state, bounds, slot, chunk });
            }
        }
    }
    draws
}

/// Adds `pass`. Neighbors with the same mesh and state are one draw.
pub fn draw_in_order<'a>(
    pass: RasterPass<'_, 'a>,
    world: World<'a, '_>,
    view: &View,
    slots: Buffer,
    draws: Vec<Draw<'a>>,
    faces: Faces,
) {
    let (pass, mut painter) = Painter::new(pass, world, view, slots);
    painter.faces = faces;
    let pass = pass.will_bind(draws.iter().map(|draw| painter.variant(draw.state)));
    pass.record(move |recorder| {
        let mut first = 0;
        let kind = |draw: &Draw| (draw.state, draw.chunk.first_index, draw.chunk.first_vertex);
        for alike in draws.chunk_by(|a, b| kind(a) == kind(b)) {
            let Draw { state, chunk, .. } = alike[0];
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
