//! Binds the pipeline, vertices and material that each draw of a mesh needs.

use ash::vk;
use lavis_shaders::{
    EXACT_FEATURES, FEATURE_BLENDED_GLASS, FEATURE_CUSTOM, FEATURE_CUTOUT, FEATURE_GENERAL, FEATURE_GLASS,
    MAP_BASE_COLOR, PLACE_BILLBOARD, PLACE_LIFTED, PLACE_LINE,
};

use crate::{
    Result,
    gpu_scene::{Anisotropy, DrawState, GpuScene, Layer, VERTEX_LAYOUT, Vertices},
    graph::{Access, Buffer, RasterPass, Recorder, StandIns, Variant},
    passes::{
        frame_scene::FrameScene,
        view::{View, ViewKind},
    },
    scene::Topology,
};

/// A pass that would need more pipelines than this for its materials uses general ones. Those that light what they
/// draw take far longer to build.
const MAX_VARIANTS: usize = 12;
const MAX_LIT_VARIANTS: usize = 4;

/// Sets the state that each draw needs, skipping what is already set.
pub struct StateBinder<'a> {
    gpu_scene: &'a GpuScene,
    anisotropy: Anisotropy,
    /// The material's set that is bound.
    bound: vk::DescriptorSet,
    indices: Buffer,
    /// The rigid ones, and the posed.
    vertices: [Vertices; 2],
    instances: Buffer,
    is_shadow: bool,
    is_mirrored: bool,
    is_mip_biased: bool,
    /// The maps and features of the general pipelines, if they are used: for opaque draws, and for the others.
    unions: Option<[[u32; 2]; 2]>,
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
                anisotropy: scene.anisotropy,
                bound: vk::DescriptorSet::null(),
                indices: buffers.indices,
                vertices: [buffers.rigid, buffers.posed],
                instances,
                is_shadow: view.point.kind == ViewKind::Shadow,
                is_mirrored: view.point.is_mirrored(),
                is_mip_biased: view.options.mip_bias != 0.0,
                unions: None,
                last: None,
            },
        )
    }

    /// Chooses general pipelines if these draws would need too many of their own.
    pub fn bound_variants(&mut self, is_lit: bool, states: impl Iterator<Item = DrawState>) {
        let limit = if is_lit { MAX_LIT_VARIANTS } else { MAX_VARIANTS };
        let (mut kinds, mut unions) = (smallvec::SmallVec::<[_; MAX_VARIANTS + 1]>::new(), [[0; 2]; 2]);
        for state in states.filter(|state| state.features & FEATURE_CUSTOM == 0) {
            let (bits, union) = (
                [state.maps, state.features & !EXACT_FEATURES],
                &mut unions[usize::from(state.layer != Layer::Opaque)],
            );
            *union = [union[0] | bits[0], union[1] | bits[1]];
            if kinds.len() <= limit && !kinds.contains(&bits) {
                kinds.push(bits);
            }
        }
        self.unions = (kinds.len() > limit).then_some(unions);
    }

    /// The pipeline that a draw needs.
    pub fn variant(&self, state: DrawState) -> Variant {
        let [maps, features] = match self.unions.filter(|_| state.features & FEATURE_CUSTOM == 0) {
            Some(unions) => {
                let [maps, features] = unions[usize::from(state.layer != Layer::Opaque)];
                [maps, features | FEATURE_GENERAL | (state.features & EXACT_FEATURES)]
            }
            None => [state.maps, state.features],
        };
        let custom =
            self.gpu_scene.customs.get(state.material).filter(|_| state.features & FEATURE_CUSTOM != 0);
        Variant {
            topology: match state.topology {
                Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
                Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
                Topology::Points => vk::PrimitiveTopology::POINT_LIST,
            },
            vertices: Some(&VERTEX_LAYOUT),
            constants: [maps, features, (self.is_mip_biased && maps != 0).into(), self.placement(state)],
            stand_ins: Some(StandIns { needs: [state.maps, state.features], rank: rank_stand_in }),
            fragments: custom.map_or(&[], |custom| custom.code.programs),
            ..Variant::default()
        }
    }

    /// Bits of `PLACE_*`.
    fn placement(&self, state: DrawState) -> u32 {
        let lift = match state.layer {
            _ if self.is_shadow => 0,
            _ if state.topology != Topology::Triangles => PLACE_LINE,
            Layer::Cutout | Layer::PartlySolid | Layer::Blended => PLACE_LIFTED,
            _ => 0,
        };
        lift | (PLACE_BILLBOARD * u32::from(state.is_billboard))
    }

    pub fn set(&mut self, recorder: &mut Recorder, state: DrawState) -> Result<()> {
        let last = self.last.replace(state);
        let differs = |part: fn(&DrawState) -> [u32; 3]| last.as_ref().map(part) != Some(part(&state));
        if last.is_none() {
            recorder.bind_indices(self.indices)?;
            recorder.bind_vertices(0, self.instances)?;
        }
        if state.features & FEATURE_CUSTOM != 0
            || differs(|state| {
                [
                    state.topology as u32 | (state.layer as u32) << 8 | u32::from(state.is_billboard) << 16,
                    state.maps,
                    state.features,
                ]
            })
        {
            recorder.bind_pipeline(&self.variant(state))?;
        }
        if differs(|state| [state.is_posed.into(), 0, 0]) {
            let vertices = self.vertices[usize::from(state.is_posed)];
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
            if let Some(set) = self.gpu_scene.set_of(state.material, self.anisotropy)?
                && std::mem::replace(&mut self.bound, set.raw()) != set.raw()
            {
                recorder.bind_material(set);
            }
            recorder.push(0, &state.material);
        }
        Ok(())
    }
}

/// How well a built pipeline can draw a material while its own is being built. It may lack maps and layers, but
/// nothing that decides which pixels are covered.
fn rank_stand_in([maps, features]: [u32; 2], [own_maps, own_features]: [u32; 2]) -> Option<u32> {
    const COVERAGE: u32 = FEATURE_CUTOUT | FEATURE_GLASS | FEATURE_BLENDED_GLASS;
    let has_too_much =
        features & FEATURE_GENERAL == 0 && (maps & !own_maps) | (features & !own_features) != 0;
    let (lost_maps, lost_features) = (own_maps & !maps, own_features & !features);
    let loses_coverage = lost_features & COVERAGE != 0
        || (own_features & COVERAGE != 0 && lost_maps & 1 << MAP_BASE_COLOR != 0);
    let is_same_kind = (features ^ own_features) & EXACT_FEATURES == 0;
    (is_same_kind && !has_too_much && !loses_coverage)
        .then(|| 64 - lost_maps.count_ones() - lost_features.count_ones())
}

/// Opaque triangles need nothing of their materials to give depth, so their draws merge.
pub fn depth_only(state: DrawState) -> Option<DrawState> {
    let is_opaque = state.layer == Layer::Opaque && state.topology == Topology::Triangles;
    is_opaque.then(|| positions_only(state))
}

pub fn positions_only(state: DrawState) -> DrawState {
    DrawState { features: 0, maps: 0, material: 0, is_luminous: false, is_open: false, ..state }
}
