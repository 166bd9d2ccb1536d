//! Records the scene's meshes into a raster pass.

use ash::vk;
use lavis_shaders::FEATURE_CUSTOM;

use super::{World, cull::Culled, view::View};
use crate::{
    Result,
    graph::{Access, Buffer, RasterPass, Recorder, Variant},
    resident::{DrawState, Resident, SceneBuffers, VERTEX_LAYOUT},
    scene::Topology,
};

/// Sets the state that each draw needs, skipping what is already set.
pub struct Painter<'a> {
    resident: &'a Resident,
    buffers: SceneBuffers,
    instances: Buffer,
    is_mirrored: bool,
    last: Option<DrawState>,
}

impl<'a> Painter<'a> {
    /// Declares what `pass` reads to draw the instances whose slots are listed in `instances`.
    pub fn new<'g>(
        pass: RasterPass<'g, 'a>,
        world: World<'a, '_>,
        view: &View,
        instances: Buffer,
    ) -> (RasterPass<'g, 'a>, Self) {
        let buffers = *world.buffers;
        let inputs = [instances, buffers.indices]
            .into_iter()
            .chain(buffers.rigid.streams())
            .chain(buffers.posed.streams());
        let pass = inputs.fold(pass, |pass, buffer| pass.buffer(buffer, Access::VERTICES));
        (
            pass,
            Self {
                resident: world.resident,
                buffers,
                instances,
                is_mirrored: view.point.is_mirrored(),
                last: None,
            },
        )
    }

    pub fn set(&mut self, recorder: &mut Recorder, state: DrawState) -> Result<()> {
        let last = self.last.replace(state);
        let differs = |part: fn(&DrawState) -> [u32; 3]| last.as_ref().map(part) != Some(part(&state));
        if last.is_none() {
            recorder.bind_indices(self.buffers.indices)?;
            recorder.bind_vertices(0, self.instances)?;
        }
        let custom =
            self.resident.customs.get(state.material).filter(|_| state.features & FEATURE_CUSTOM != 0);
        if custom.is_some() || differs(|state| [state.topology as u32, state.maps, state.features]) {
            let topology = match state.topology {
                Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
                Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
                Topology::Points => vk::PrimitiveTopology::POINT_LIST,
            };
            let constants = [state.maps, state.features, 0, 0];
            recorder.bind_pipeline(&Variant {
                topology,
                vertices: Some(&VERTEX_LAYOUT),
                constants,
                fragments: custom.map_or(&[], |custom| custom.code.programs),
                ..Variant::default()
            })?;
        }
        if differs(|state| [state.is_posed.into(), 0, 0]) {
            let vertices = if state.is_posed { self.buffers.posed } else { self.buffers.rigid };
            (1..)
                .zip(vertices.streams())
                .try_for_each(|(binding, stream)| recorder.bind_vertices(binding, stream))?;
        }
        if differs(|state| [state.double_sided.into(), state.is_flipped.into(), 0]) {
            let dropped = if state.double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK };
            let is_clockwise = state.is_flipped != self.is_mirrored;
            recorder.set_culling(
                dropped,
                if is_clockwise { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE },
            );
        }
        if differs(|state| [state.material, 0, 0]) {
            let maps =
                |state: DrawState| self.resident.materials.get(state.material).map(|(_, maps)| &maps.set);
            let is_bound = |set: &_| last.and_then(maps).is_some_and(|bound| std::ptr::eq(bound, set));
            maps(state).into_iter().filter(|set| !is_bound(set)).for_each(|set| recorder.bind_material(set));
            recorder.push(0, &state.material);
        }
        Ok(())
    }
}

/// Adds `pass`, drawing each run for which `choose` gives a state. Neighbors with equal states are one draw.
pub fn draw_runs<'a>(
    pass: RasterPass<'_, 'a>,
    world: World<'a, '_>,
    view: &View,
    culled: Culled,
    choose: impl Fn(DrawState) -> Option<DrawState> + 'a,
) {
    let (pass, mut painter) =
        Painter::new(pass.buffer(culled.commands, Access::INDIRECT), world, view, culled.visible);
    let runs = &world.resident.chunks.runs;
    pass.record(move |recorder| {
        for alike in runs.chunk_by(|a, b| choose(a.state) == choose(b.state)) {
            if let Some(state) = choose(alike[0].state) {
                painter.set(recorder, state)?;
                recorder.draw_indexed_indirect(
                    culled.commands,
                    alike[0].draws.start..alike[alike.len() - 1].draws.end,
                )?;
            }
        }
        Ok(())
    });
}

/// Whether `choose` would draw anything.
pub fn has_runs(world: World, choose: fn(DrawState) -> Option<DrawState>) -> bool {
    world.resident.chunks.runs.iter().any(|run| choose(run.state).is_some())
}
