//! Skinning, morphing, and materials' own vertex functions.

use lavis_shaders::{Arguments, Bind, Program, skinning};

use crate::{
    Error,
    gpu_scene::{GpuScene, SceneBuffers},
    graph::Graph,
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
        let bindings = skinning::Bindings {
            job_count: dispatch.jobs.len() as u32,
            jobs: graph.data("pose jobs", &dispatch.jobs),
            joints,
            weights,
            sources: buffers.sources,
            positions: buffers.posed.positions,
            previous_positions: buffers.posed.previous_positions,
            tangent_frames: buffers.posed.tangent_frames,
            attributes: buffers.posed.attributes,
        };
        graph.compute(name, SkinningShader(bindings, program)).dispatch_groups(dispatch.group_count);
    }
}
