//! The state that a pipeline is built from, which is also its key in the cache.

use ash::vk;
use lavis_shaders::Program;

use crate::{
    gpu::{RasterState, VertexLayout},
    graph::{
        aliases::Aliases,
        declared::{Shader, Targets},
    },
};

/// What can differ between the pipelines of one pass.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Variant {
    /// The primitive topology.
    pub topology: vk::PrimitiveTopology,
    /// Whether triangles are filled.
    pub polygons: vk::PolygonMode,
    /// Where the vertex shader's inputs lie.
    pub vertices: Option<&'static VertexLayout>,
    /// Specialization constants 20 to 23.
    pub constants: [u32; 4],
    /// A material's own fragment shaders. One with the name of the pass's program takes its place.
    pub(crate) fragments: &'static [Program],
    /// Given for a draw of the scene's, which can be left out while its pipeline is built.
    pub(crate) stand_ins: Option<StandIns>,
}

/// Chooses a fallback pipeline for a material while its own is built, by constants 20 and 21.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StandIns {
    pub needs: [u32; 2],
    /// From a pipeline's two constants and `needs`. Higher is better.
    pub rank: fn([u32; 2], [u32; 2]) -> Option<u32>,
}

impl Default for Variant {
    fn default() -> Self {
        Self {
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            polygons: vk::PolygonMode::FILL,
            vertices: None,
            constants: [0; 4],
            fragments: &[],
            stand_ins: None,
        }
    }
}

impl Variant {
    pub(in crate::graph) fn is_same_as(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            (
                it.constants,
                it.topology,
                it.polygons,
                it.vertices.map(address),
                it.fragments.first().map(address),
            )
        };
        key(self) == key(other)
    }
}

/// All that is needed to build one pipeline.
#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    pub program: &'static Program,
    /// Where the fragment shader comes from.
    pub fragment: &'static Program,
    pub aliases: Aliases,
    pub constants: [u32; 32],
    pub state: RasterState,
    pub vertices: Option<&'static VertexLayout>,
    pub stand_ins: Option<StandIns>,
}

/// What tells pipelines apart. Programs and the vertex layout are compared by address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    programs: [usize; 2],
    pub constants: [u32; 32],
    state: RasterState,
    vertices: Option<usize>,
    aliases: Aliases,
}

impl Recipe {
    pub(super) fn for_dispatch(&Shader { program, aliases, constants, .. }: &Shader) -> Self {
        Self {
            program,
            fragment: program,
            aliases,
            constants,
            state: RasterState::default(),
            vertices: None,
            stand_ins: None,
        }
    }

    /// An error names what the variant's own fragment shader uses and the pass does not bind.
    pub(super) fn for_draw(
        shader: &Shader,
        targets: &Targets,
        variant: &Variant,
    ) -> Result<Self, &'static str> {
        let Shader { program, aliases, mut constants, .. } = *shader;
        constants[20..24].copy_from_slice(&variant.constants);
        let own = variant.fragments.iter().find(|own| own.name == program.name);
        own.and_then(|own| own.lacks_in(program)).map_or(Ok(()), Err)?;
        let state = RasterState { topology: variant.topology, polygons: variant.polygons, ..targets.state };
        Ok(Self {
            program,
            fragment: own.unwrap_or(program),
            aliases,
            constants,
            state,
            vertices: variant.vertices,
            stand_ins: variant.stand_ins,
        })
    }

    /// Constants that the shaders do not read must not make a new pipeline.
    pub(super) fn key(&self) -> Key {
        let ids = self.program.constant_ids | self.fragment.constant_ids;
        let constants = std::array::from_fn(|id| if ids & 1 << id == 0 { 0 } else { self.constants[id] });
        Key {
            programs: [self.program, self.fragment].map(address),
            constants,
            state: self.state,
            vertices: self.vertices.map(address),
            aliases: self.aliases,
        }
    }

    /// How well the pipeline of that key can stand in for this one, if it can. Higher is better.
    ///
    /// The constants of Lavis's includes are feature bits, so a pipeline with a subset of them is safe with the same
    /// resources. The pass's constants (0 to 7) must match, as must the variant's (20 to 23) outside the scene's draws.
    pub(super) fn rank(&self, other: &Key) -> Option<u32> {
        let own = self.key();
        let has_lavis_constants = self.program.slots.iter().any(|slot| slot.set == 1 && slot.binding > 0);
        if own != (Key { constants: own.constants, ..*other }) || !has_lavis_constants {
            return None;
        }
        let of_constant = |(id, (own, other)): (usize, (u32, u32))| match id {
            20..=22 if self.stand_ins.is_some() => Some(0),
            0..8 | 20..24 => (own == other).then_some(0),
            _ => (other & !own == 0).then_some(other.count_ones()),
        };
        let shared: u32 =
            own.constants.into_iter().zip(other.constants).enumerate().map(of_constant).sum::<Option<_>>()?;
        let reads_material = (self.program.constant_ids | self.fragment.constant_ids) & 1 << 20 != 0;
        match self.stand_ins.filter(|_| reads_material) {
            Some(StandIns { needs, rank }) => {
                Some(shared + 4 * rank([other.constants[20], other.constants[21]], needs)?)
            }
            None => Some(shared),
        }
    }
}

pub(super) fn address<T>(value: &'static T) -> usize {
    std::ptr::from_ref(value).addr()
}
