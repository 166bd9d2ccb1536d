//! Records the scene's meshes into a raster pass.

use ash::vk;
use lavis_shaders::FEATURE_CUSTOM;

use super::{
    World,
    cull::Culled,
    view::{View, mip_bias},
};
use crate::{
    Result,
    gpu_scene::{DrawState, GpuScene, Layer, SceneBuffers, VERTEX_LAYOUT},
    graph::{Access, Buffer, RasterPass, Recorder, Variant},
    scene::Topology,
};

/// Which faces of a mesh are drawn.
#[derive(Clone, Copy)]
pub enum Faces {
    /// Those that its material shows.
    Own,
    Back,
}

/// Sets the state that each draw needs, skipping what is already set.
pub struct Painter<'a> {
    gpu_scene: &'a GpuScene,
    buffers: SceneBuffers,
    instances: Buffer,
    pub faces: Faces,
    is_mirrored: bool,
    is_mip_biased: bool,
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
                gpu_scene: world.gpu_scene,
                buffers,
                instances,
                faces: Faces::Own,
                is_mirrored: view.point.is_mirrored(),
                is_mip_biased: mip_bias(world) != 0.0,
                last: None,
            },
        )
    }

    /// The pipeline that a draw needs.
    pub fn variant(&self, state: DrawState) -> Variant {
        let custom =
            self.gpu_scene.customs.get(state.material).filter(|_| state.features & FEATURE_CUSTOM != 0);
        Variant {
            topology: match state.topology {
                Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
                Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
                Topology::Points => vk::PrimitiveTopology::POINT_LIST,
            },
            vertices: Some(&VERTEX_LAYOUT),
            constants: [state.maps, state.features, (self.is_mip_biased && state.maps != 0).into(), 0],
            fragments: custom.map_or(&[], |custom| custom.code.programs),
            ..Variant::default()
        }
    }

    pub fn set(&mut self, recorder: &mut Recorder, state: DrawState) -> Result<()> {
        let last = self.last.replace(state);
        let differs = |part: fn(&DrawState) -> [u32; 3]| last.as_ref().map(part) != Some(part(&state));
        if last.is_none() {
            recorder.bind_indices(self.buffers.indices)?;
            recorder.bind_vertices(0, self.instances)?;
        }
        if state.features & FEATURE_CUSTOM != 0
            || differs(|state| [state.topology as u32, state.maps, state.features])
        {
            recorder.bind_pipeline(&self.variant(state))?;
        }
        if differs(|state| [state.is_posed.into(), 0, 0]) {
            let vertices = if state.is_posed { self.buffers.posed } else { self.buffers.rigid };
            (1..)
                .zip(vertices.streams())
                .try_for_each(|(binding, stream)| recorder.bind_vertices(binding, stream))?;
        }
        if differs(|state| [state.double_sided.into(), state.is_flipped.into(), 0]) {
            let dropped = match self.faces {
                Faces::Back => vk::CullModeFlags::FRONT,
                Faces::Own if state.double_sided => vk::CullModeFlags::NONE,
                Faces::Own => vk::CullModeFlags::BACK,
            };
            let is_clockwise = state.is_flipped != self.is_mirrored;
            recorder.set_culling(
                dropped,
                if is_clockwise { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE },
            );
        }
        if differs(|state| [state.material, 0, 0]) {
            let maps = |state: DrawState| self.gpu_scene.set_of(state.material);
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
    let runs = &world.gpu_scene.chunks.runs;
    let pass =
        pass.will_bind(runs.iter().filter_map(|run| choose(run.state)).map(|state| painter.variant(state)));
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
    world.gpu_scene.chunks.runs.iter().any(|run| choose(run.state).is_some())
}

/// Opaque triangles need nothing of their materials to give depth, so their draws merge.
pub fn depth_alone(state: DrawState) -> Option<DrawState> {
    let is_solid = state.layer == Layer::Opaque && state.topology == Topology::Triangles;
    is_solid.then_some(DrawState { features: 0, maps: 0, material: 0, ..state })
}
