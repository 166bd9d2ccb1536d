//! The state that a pipeline is built from, which is also its key in the cache.

use ash::vk;
use lavis_shaders::Program;

use crate::{
    gpu::{RasterState, VertexLayout},
    graph::declared::{Shader, Targets},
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
}

impl Default for Variant {
    fn default() -> Self {
        Self {
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            polygons: vk::PolygonMode::FILL,
            vertices: None,
            constants: [0; 4],
            fragments: &[],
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

#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub program: &'static Program,
    /// Where the fragment shader comes from.
    pub fragment: &'static Program,
    pub constants: [u32; 32],
    pub state: RasterState,
    pub vertices: Option<&'static VertexLayout>,
}

/// Programs and the vertex layout are compared by address.
pub(super) type Key = ([usize; 2], [u32; 32], RasterState, Option<usize>);

impl Recipe {
    pub fn to_compute(&Shader { program, constants, .. }: &Shader) -> Self {
        Self { program, fragment: program, constants, state: RasterState::default(), vertices: None }
    }

    /// An error names what the variant's own fragment shader uses and the pass does not bind.
    pub fn to_draw(shader: &Shader, targets: &Targets, variant: &Variant) -> Result<Self, &'static str> {
        let Shader { program, mut constants, .. } = *shader;
        constants[20..24].copy_from_slice(&variant.constants);
        let own = variant.fragments.iter().find(|own| own.name == program.name);
        own.and_then(|own| own.lacks_in(program)).map_or(Ok(()), Err)?;
        let state = RasterState { topology: variant.topology, polygons: variant.polygons, ..targets.state };
        Ok(Self { program, fragment: own.unwrap_or(program), constants, state, vertices: variant.vertices })
    }

    /// Constants that the shaders do not read must not make a new pipeline.
    pub fn key(&self) -> Key {
        let ids = self.program.constant_ids | self.fragment.constant_ids;
        let constants = std::array::from_fn(|id| if ids & 1 << id == 0 { 0 } else { self.constants[id] });
        ([self.program, self.fragment].map(address), constants, self.state, self.vertices.map(address))
    }
}

pub(super) fn address<T>(value: &'static T) -> usize {
    std::ptr::from_ref(value).addr()
}
