//! Binds the pipeline, vertices and material that each draw of a mesh needs.

use ash::vk;
use lavis_shaders::{FEATURE_CUSTOM, FEATURE_GLASS};

use crate::{
    Result,
    gpu_scene::{DrawState, GpuScene, Layer, SceneBuffers, VERTEX_LAYOUT},
    graph::{Access, Buffer, RasterPass, Recorder, Variant},
    passes::{
        frame_scene::FrameScene,
        view::{View, ViewKind},
    },
    scene::Topology,
};

/// Sets the state that each draw needs, skipping what is already set.
pub struct StateBinder<'a> {
    gpu_scene: &'a GpuScene,
    buffers: SceneBuffers,
    instances: Buffer,
    is_shadow: bool,
    is_mirrored: bool,
    is_mip_biased: bool,
    last: Option<DrawState>,
}

impl<'a> StateBinder<'a> {
    /// Declares what `pass` reads to draw the instances whose slots are listed in `instances`.
    pub fn new<'g>(
        pass: RasterPass<'g, 'a>,
        scene: &FrameScene<'a>,
        view: &View,
        instances: Buffer,
    ) -> (RasterPass<'g, 'a>, Self) {
        let buffers = scene.buffers;
        let inputs = [instances, buffers.indices]
            .into_iter()
            .chain(buffers.rigid.streams())
            .chain(buffers.posed.streams());
        let pass = inputs.fold(pass, |pass, buffer| pass.buffer(buffer, Access::VERTICES));
        (
            pass,
            Self {
                gpu_scene: scene.gpu,
                buffers,
                instances,
                is_shadow: view.point.kind == ViewKind::Shadow,
                is_mirrored: view.point.is_mirrored(),
                is_mip_biased: view.options.mip_bias != 0.0,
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
            constants: [
                state.maps,
                state.features,
                (self.is_mip_biased && state.maps != 0).into(),
                self.lift(state),
            ],
            fragments: custom.map_or(&[], |custom| custom.code.programs),
            ..Variant::default()
        }
    }

    /// How far a draw is brought toward the eye, in twentieths of a pixel. Of two surfaces in one plane, the one that
    /// is likelier to be a decal wins. A line's pixels lie up to half a pixel beside it, so it needs far more.
    fn lift(&self, state: DrawState) -> u32 {
        match state.layer {
            _ if self.is_shadow => 0,
            _ if state.topology != Topology::Triangles => 40,
            Layer::Blended if state.features & FEATURE_GLASS != 0 => 2,
            Layer::Cutout => 4,
            Layer::PartlySolid => 6,
            Layer::Blended => 8,
            _ => 0,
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
            || differs(|state| {
                [state.topology as u32 | (state.layer as u32) << 8, state.maps, state.features]
            })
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
            let dropped = if state.double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK };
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

/// Opaque triangles need nothing of their materials to give depth, so their draws merge.
pub fn depth_only(state: DrawState) -> Option<DrawState> {
    let is_opaque = state.layer == Layer::Opaque && state.topology == Topology::Triangles;
    is_opaque.then_some(DrawState { features: 0, maps: 0, material: 0, is_luminous: false, ..state })
}
