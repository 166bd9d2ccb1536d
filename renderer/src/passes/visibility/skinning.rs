//! Skinning, morphing, and materials' own vertex functions.

use glam::Vec3;
use lavis_shaders::{Arguments, Bind, Program, skinning};

use crate::{
    Error,
    gpu_scene::{GpuScene, SceneBuffers},
    graph::{Buffer, Graph},
    scene::mesh::packed::{TangentFrame, VertexAttributes},
};

/// The skinning shader, or a material's version of it.
struct SkinningShader(skinning::Bindings, &'static Program);

impl Bind for SkinningShader {
    fn bind(&self, arguments: &mut Arguments) -> &'static Program {
        self.0.bind(arguments);
        self.1
    }
}

/// Brings the vertices of every instance whose pose changed up to date, for all views to draw.
pub fn skin_and_morph(graph: &mut Graph, gpu_scene: &GpuScene, buffers: &SceneBuffers) {
    let poses = &gpu_scene.poses;
    if poses.dispatches.is_empty() {
        return;
    }
    let (joints, weights) =
        (graph.data("joints", &poses.joints), graph.data("morph weights", &poses.weights));
    for dispatch in poses.dispatches.iter().filter(|dispatch| dispatch.group_count > 0) {
        let program = dispatch.code.and_then(|code| code.vertex()).unwrap_or(&skinning::PROGRAM);
        let name = dispatch.code.map_or("skin and morph", |code| code.name);
        if let Some(resource) = program.lacks_in(&skinning::PROGRAM) {
            return graph.fail(Error::Pass {
                pass: name,
                resource,
                cause: "a vertex function is not given it",
            });
        }
        let [word, vertex] = dispatch.windows;
        let from = |buffer, item: u32, stride: usize| Buffer { window: Some(item * stride as u32), ..buffer };
        let bindings = skinning::Bindings {
            job_count: dispatch.jobs.len() as u32,
            jobs: graph.data("pose jobs", &dispatch.jobs),
            joints,
            weights,
            sources: from(buffers.sources, word, size_of::<u32>()),
            positions: from(buffers.posed.positions, vertex, size_of::<Vec3>()),
            previous_positions: from(buffers.posed.previous_positions, vertex, size_of::<Vec3>()),
            tangent_frames: from(buffers.posed.tangent_frames, vertex, size_of::<TangentFrame>()),
            attributes: from(buffers.posed.attributes, vertex, size_of::<VertexAttributes>()),
        };
        graph.compute(name, SkinningShader(bindings, program)).dispatch_groups(dispatch.group_count);
    }
}
