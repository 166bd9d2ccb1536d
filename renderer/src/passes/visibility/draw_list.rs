//! Draw lists: what culling makes, and what every geometry pass consumes.

use lavis_shaders::{Chunk, DrawCommand, compact_draws};

use super::{
    draw_state::{StateBinder, positions_only},
    hi_z::HiZ,
};
use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Access, Buffer, Graph, RasterPass},
    passes::{
        common::Few,
        frame_scene::FrameScene,
        view::{View, Viewpoint},
    },
    scene::Bounds,
};

/// The instances that a view draws.
#[derive(Clone)]
pub struct DrawList<'a> {
    pub scene: FrameScene<'a>,
    /// Their slots.
    pub instances: Buffer,
    draws: Draws<'a>,
}

#[derive(Clone)]
enum Draws<'a> {
    /// An indirect command for each chunk and level of detail, written by the GPU.
    /// Where the device can read a count, long runs also come without their empty draws, and with their segments' counts.
    Indirect(Buffer, Option<[Buffer; 2]>),
    /// In an order that the CPU chose.
    Direct(Vec<Draw<'a>>),
}

/// One instance of a list that the CPU makes.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    pub state: DrawState,
    pub bounds: Bounds,
    pub slot: u32,
    pub chunk: &'a Chunk,
}

impl<'a> DrawList<'a> {
    pub fn indirect(graph: &mut Graph, scene: &FrameScene<'a>, instances: Buffer, commands: Buffer) -> Self {
        let layout = &scene.gpu.chunks.layout;
        let compacts = !layout.segments.is_empty()
            && graph.switches().restrict(graph.device().capabilities()).indirect_count.is_available();
        let compacted = compacts.then(|| {
            let compacted = graph
                .buffer::<DrawCommand>("compacted draws", layout.draw_count.next_power_of_two() as usize);
            let counts = graph.buffer::<u32>("draw counts", layout.segments.len().next_power_of_two());
            let (segments, segment_count) = (scene.buffers.segments, layout.segments.len() as u32);
            graph
                .compute(
                    "compact draws",
                    compact_draws::Bindings { segments, commands, compacted, counts, segment_count },
                )
                .dispatch_groups(segment_count);
            [compacted, counts]
        });
        Self { scene: *scene, instances, draws: Draws::Indirect(commands, compacted) }
    }

    /// `name` is that of the buffer of slots.
    pub fn direct(
        graph: &mut Graph,
        name: &'static str,
        scene: &FrameScene<'a>,
        draws: Vec<Draw<'a>>,
    ) -> Self {
        let instances = graph.data_from(name, draws.iter().map(|draw| draw.slot));
        Self { scene: *scene, instances, draws: Draws::Direct(draws) }
    }

    pub fn indirect_commands(&self) -> Option<Buffer> {
        if let Draws::Indirect(commands, _) = self.draws { Some(commands) } else { None }
    }

    /// Whether `choose` might draw anything.
    pub fn has_any(&self, choose: impl Fn(DrawState) -> Option<DrawState>) -> bool {
        match &self.draws {
            Draws::Indirect(..) => self.scene.draw_states().any(|state| choose(state).is_some()),
            Draws::Direct(draws) => draws.iter().any(|draw| choose(draw.state).is_some()),
        }
    }

    /// Adds `pass`, drawing all for which `choose` gives a state. Neighbors that can be are one draw call.
    pub fn draw(
        &self,
        pass: RasterPass<'_, 'a>,
        view: &View,
        choose: impl Fn(DrawState) -> Option<DrawState> + 'a,
    ) {
        let compacted = if let Draws::Indirect(_, compacted) = self.draws { compacted } else { None };
        let indirect = self.indirect_commands().into_iter().chain(compacted.into_iter().flatten());
        let pass = indirect.fold(pass, |pass, it| pass.buffer(it, Access::INDIRECT));
        let (pass, mut binder) = StateBinder::new(pass, &self.scene, view, self.instances);
        match self.draws.clone() {
            Draws::Indirect(commands, _) => {
                let (runs, segments) = (&self.scene.gpu.chunks.runs, &self.scene.gpu.chunks.layout.segments);
                binder.bound_variants(pass.is_lit(), runs.iter().filter_map(|run| choose(run.state)));
                let variants =
                    runs.iter().filter_map(|run| choose(run.state)).map(|state| binder.variant(state));
                pass.will_bind(variants).record(move |recorder| {
                    for alike in runs.chunk_by(|a, b| choose(a.state) == choose(b.state)) {
                        let Some(state) = choose(alike[0].state) else { continue };
                        binder.set(recorder, state)?;
                        let mut next = alike[0].draws.start;
                        for (index, [compacted, counts]) in alike
                            .iter()
                            .flat_map(|run| run.segments.clone())
                            .zip(compacted.into_iter().cycle())
                        {
                            let [first, end] = segments[index as usize].to_array();
                            recorder
                                .draw_indexed_indirect(commands, std::mem::replace(&mut next, end)..first)?;
                            recorder.draw_indexed_indirect_count(compacted, first..end, counts, index)?;
                        }
                        recorder.draw_indexed_indirect(commands, next..alike[alike.len() - 1].draws.end)?;
                    }
                    Ok(())
                });
            }
            Draws::Direct(draws) => {
                binder.bound_variants(pass.is_lit(), draws.iter().filter_map(|draw| choose(draw.state)));
                let variants =
                    draws.iter().filter_map(|draw| choose(draw.state)).map(|state| binder.variant(state));
                pass.will_bind(variants).record(move |recorder| {
                    let (mut end, kind) =
                        (0, |draw: &Draw| (draw.state, draw.chunk.first_index, draw.chunk.first_vertex));
                    for alike in draws.chunk_by(|a, b| kind(a) == kind(b)) {
                        end += alike.len() as u32;
                        let (Some(state), chunk) = (choose(alike[0].state), alike[0].chunk) else { continue };
                        binder.set(recorder, state)?;
                        let indices = chunk.first_index..chunk.first_index + chunk.index_count;
                        recorder.draw_indexed(indices, chunk.first_vertex, end - alike.len() as u32..end);
                    }
                    Ok(())
                });
            }
        }
    }
}

/// Picks the draws of a pass, and the state that it draws them with.
pub type Choose = fn(DrawState) -> Option<DrawState>;

/// What a view rasterizes, once it has been culled.
pub struct Rasterized<'a> {
    /// The lists that filled the G-buffer.
    pub opaque: smallvec::SmallVec<[DrawList<'a>; 2]>,
    pub in_frustum: DrawList<'a>,
    /// Occlusion culling's record of what is visible, and its pyramid, if it is on.
    pub history: Option<Buffer>,
    pub hi_z: Option<HiZ>,
}

impl<'a> Rasterized<'a> {
    /// Each list with its draws, for a pass that needs only their positions.
    pub fn lists(&self) -> Few<(&DrawList<'a>, Choose)> {
        let see_through: Choose = |state| (state.layer == Layer::Blended).then(|| positions_only(state));
        let opaque = self.opaque.iter().map(|list| (list, positions_of_opaque as Choose));
        opaque.chain([(&self.in_frustum, see_through)]).collect()
    }
}

pub fn positions_of_opaque(state: DrawState) -> Option<DrawState> {
    (state.layer < Layer::Hull).then(|| positions_only(state))
}

/// Every instance that the view shows and whose state is chosen. It visits them all, so it is for the few that the CPU must order.
pub fn draws_of<'a>(
    scene: &FrameScene<'a>,
    view: &Viewpoint,
    is_chosen: impl Fn(DrawState) -> bool,
) -> impl Iterator<Item = Draw<'a>> {
    let (chunks, instances) = (&scene.gpu.chunks, &scene.source.instances);
    chunks.runs.iter().filter(move |run| is_chosen(run.state)).flat_map(move |run| {
        chunks.members_of(run).filter_map(move |(slot, chunk)| {
            let local = Bounds { min: chunk.center - chunk.half_size, max: chunk.center + chunk.half_size };
            let (_, instance) = instances.at(slot).filter(|(_, instance)| view.shows(instance))?;
            Some(Draw {
                state: run.state,
                bounds: local.transformed(&instance.bounding_transform()),
                slot,
                chunk,
            })
        })
    })
}
