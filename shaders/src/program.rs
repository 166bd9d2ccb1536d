//! What generated code says about a shader.

use crate::{Buffer, Image};

/// Compiled shaders that run together, and what they use. Only generated code makes one.
#[derive(Debug)]
pub struct Program {
    /// The files' name.
    pub name: &'static str,
    /// SPIR-V. A fragment shader without one covers its target.
    pub vertex: Option<&'static [u8]>,
    /// SPIR-V.
    pub fragment: Option<&'static [u8]>,
    /// SPIR-V.
    pub compute: Option<&'static [u8]>,
    /// The compute shader's local size.
    pub workgroup: [u32; 3],
    /// A bit for each vertex attribute's location.
    #[doc(hidden)]
    pub vertex_inputs: u32,
    /// A bit for each specialization constant's id.
    #[doc(hidden)]
    pub constant_ids: u32,
    /// Whether it reads set 3, which each draw binds.
    #[doc(hidden)]
    pub has_material: bool,
    /// Whether that set holds the maps of every material.
    #[doc(hidden)]
    pub is_bindless: bool,
    /// The descriptors of sets 0 to 2, in order.
    #[doc(hidden)]
    pub slots: &'static [Slot],
}

impl Program {
    /// The name of a descriptor that it uses and `other`'s layout does not give it.
    #[doc(hidden)]
    pub fn lacks_in(&self, other: &Self) -> Option<&'static str> {
        let serves = |given: &Slot, used: &Slot| {
            (given.set, given.binding, given.kind) == (used.set, used.binding, used.kind)
                && used.stages & !given.stages == 0
        };
        let lacking = self.slots.iter().find(|used| !other.slots.iter().any(|given| serves(given, used)));
        lacking.map(|slot| slot.name).or((self.has_material && !other.has_material).then_some("the maps"))
    }
}

/// Lavis's shaders, compiled round a material's own functions. Only generated code makes one.
///
/// Like a build script, those functions are trusted: they must not read or write out of bounds.
pub struct MaterialCode {
    /// The files' name.
    pub name: &'static str,
    /// Each takes the place of that stage of Lavis's program of the same name.
    #[doc(hidden)]
    pub programs: &'static [Program],
}

impl MaterialCode {
    /// The shader that moves vertices, if there is a vertex function.
    #[doc(hidden)]
    pub fn vertex(&self) -> Option<&'static Program> {
        self.programs.iter().find(|program| program.compute.is_some())
    }
}

impl PartialEq for MaterialCode {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for MaterialCode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("MaterialCode").field(&self.name).finish()
    }
}

/// One descriptor.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Slot {
    /// As in GLSL.
    pub name: &'static str,
    /// Its descriptor set.
    pub set: u32,
    /// Its place in the set.
    pub binding: u32,
    /// The `VkShaderStageFlags` that use it.
    pub stages: u32,
    /// What it takes.
    pub kind: SlotKind,
}

/// What a descriptor takes, and what the shader does with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum SlotKind {
    /// A sampler.
    Sampler,
    /// A sampled image.
    Texture(Shape),
    /// A storage image.
    Image {
        /// How it is viewed.
        shape: Shape,
        /// Not `writeonly`.
        reads: bool,
        /// Not `readonly`.
        writes: bool,
    },
    /// A top-level acceleration structure, which a buffer's handle stands for.
    AccelerationStructure,
    /// A uniform buffer.
    Uniform,
    /// A storage buffer.
    Storage {
        /// Not `writeonly`.
        reads: bool,
        /// Not `readonly`.
        writes: bool,
    },
}

/// How a shader views an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// One 2D layer.
    Flat,
    /// 2D layers.
    Array,
    /// Six faces.
    Cube,
    /// 3D.
    Volume,
}

/// The samplers that a pass can use. A shader gets one by declaring it under this name in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sampler {
    /// The nearest texel, clamped to the edge.
    NearestClamp,
    /// Trilinear, clamped to the edge.
    LinearClamp,
    /// Trilinear, repeating.
    LinearRepeat,
    /// Bilinear comparison: 1 where the reference is at least as near as the texel.
    ShadowCompare,
}

/// What fills a [`Slot`].
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Resource {
    /// An image.
    Image(Image),
    /// A buffer.
    Buffer(Buffer),
    /// A sampler.
    Sampler(Sampler),
}

/// What a shader is given.
#[derive(Debug)]
#[doc(hidden)]
pub struct Arguments<'a> {
    /// Gets one more for each slot.
    pub resources: &'a mut Vec<Resource>,
    /// Specialization constants, by id.
    pub constants: [u32; 32],
    /// Push constants.
    pub pushed: [u8; 128],
}

impl Arguments<'_> {
    /// Sets the push constant at `offset`.
    pub fn push(&mut self, offset: usize, value: &impl bytemuck::Pod) {
        let bytes = bytemuck::bytes_of(value);
        self.pushed[offset..][..bytes.len()].copy_from_slice(bytes);
    }
}

/// A shader's generated `Bindings`.
pub trait Bind {
    /// Fills in `arguments`, and names the shader that they are for.
    #[doc(hidden)]
    fn bind(&self, arguments: &mut Arguments) -> &'static Program;
}
