//! The render graph's plan for a frame, as plain data. Passes and resources refer to each other by index.

use serde::Serialize;

use crate::gpu;

/// The plan of a frame that ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
#[doc(alias = "frame capture")]
pub struct Anatomy {
    /// The passes that ran, in the order of the report's.
    pub passes: Vec<Pass>,
    /// The names of the passes that were culled, since nothing used what they write.
    pub dropped_passes: Vec<&'static str>,
    /// The barriers that leave persistent and imported resources as their owners asked.
    pub exit_barriers: Vec<Barrier>,
    /// Every image and buffer that was declared.
    pub resources: Vec<Resource>,
    /// The size in bytes of each heap in which transient resources are aliased.
    pub heaps: Vec<u64>,
}

/// A pass that ran.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pass {
    /// Its name.
    pub name: &'static str,
    /// The view that it drew for.
    pub view: String,
    /// Its shader's name.
    pub shader: Option<&'static str>,
    /// How many workgroups it dispatched.
    pub workgroups: u64,
    /// The resources whose contents it needs.
    pub reads: Vec<usize>,
    /// The resources that it changes.
    pub writes: Vec<usize>,
    /// The barriers that come before it.
    pub barriers: Vec<Barrier>,
    /// What fills its descriptor sets, but for the materials'.
    pub descriptors: Vec<Descriptor>,
    /// Each stage of each pipeline that it bound, if the driver describes them.
    pub executables: Vec<Executable>,
}

/// The machine code that the driver made of one stage of a pipeline.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[doc(alias("shader statistics", "register pressure"))]
pub struct Executable {
    /// Which of the pass's pipelines, in the order that they were first bound.
    pub pipeline: usize,
    /// The driver's name for the stage.
    pub name: String,
    /// Its wave or SIMD width.
    pub subgroup_size: u32,
    /// The vector registers that it needs.
    pub registers: Option<f64>,
    /// How many values did not fit in registers.
    pub spills: Option<f64>,
    /// Its length.
    pub instructions: Option<f64>,
    /// All that the driver tells, under its own names.
    pub statistics: Vec<(String, f64)>,
}

impl Executable {
    pub(crate) fn new(
        pipeline: usize,
        gpu::Executable { name, subgroup_size, statistics }: gpu::Executable,
    ) -> Self {
        // AMD's, Intel's and NVIDIA's names.
        let sum = |names: &[&str]| {
            let found =
                statistics.iter().filter(|(own, _)| names.iter().any(|name| name.eq_ignore_ascii_case(own)));
            found.map(|(_, value)| *value).reduce(|a, b| a + b)
        };
        let registers = sum(&["VGPRs", "numUsedVgprs", "Max live registers", "Register Count"]);
        let spills = sum(&["Spilled VGPRs", "Spilled SGPRs", "Spill Count"]);
        let instructions = sum(&["Instructions", "Instruction Count"]);
        Self { pipeline, name, subgroup_size, registers, spills, instructions, statistics }
    }
}

/// A barrier on one resource.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Barrier {
    /// The resource's index.
    pub resource: usize,
    /// The first mip level, and one past the last.
    pub mips: [u16; 2],
    /// The first layer, and one past the last.
    pub layers: [u16; 2],
    /// The source scope: what must finish.
    pub from: Side,
    /// The destination scope: what must wait.
    pub to: Side,
    /// Why, in a sentence.
    pub reason: String,
}

/// One half of a barrier, in Vulkan's names.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Side {
    /// Pipeline stages.
    pub stages: String,
    /// Access flags.
    pub access: String,
    /// An image's layout.
    pub layout: Option<String>,
}

/// One slot of a descriptor set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Descriptor {
    /// Its set.
    pub set: u32,
    /// Its place there.
    pub binding: u32,
    /// As in GLSL.
    pub name: &'static str,
    /// Vulkan's descriptor type.
    pub kind: String,
    /// What it points to; `None` for a sampler.
    pub resource: Option<usize>,
}

/// An image or a buffer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Resource {
    /// Its name.
    pub name: &'static str,
    /// Its size, and an image's format.
    pub description: String,
    /// Where it lies, if it is transient and used.
    pub place: Option<Place>,
}

/// The bytes that a transient resource holds, and for how long.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// Which heap.
    pub heap: usize,
    /// The first byte, and one past the last.
    pub bytes: [u64; 2],
    /// The first pass, and one past the last.
    pub passes: [usize; 2],
}
