//! Skinning, morphing, and materials' own vertex functions.

use glam::Vec3;
use lavis_shaders::{Arguments, Bind, PoseJob, Program, skinning};

use crate::{
    Error,
    gpu_scene::SkinningJob,
    graph::{Buffer, Graph},
    passes::{common::Few, frame_scene::FrameScene},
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

/// Brings the vertices of the instances whose pose changed up to date, if they are needed and no earlier view has.
pub fn skin_and_morph(graph: &mut Graph, scene: &FrameScene, is_needed: impl Fn(&SkinningJob) -> bool) {
    if !scene.gpu.poses.dispatches.is_empty() {
        graph.outside_views(|graph| dispatch_jobs(graph, scene, is_needed));
    }
}

fn dispatch_jobs(graph: &mut Graph, scene: &FrameScene, is_needed: impl Fn(&SkinningJob) -> bool) {
    let (poses, buffers, mut inputs) = (&scene.gpu.poses, &scene.buffers, None);
    for dispatch in &poses.dispatches {
        let mut group_count = 0;
        let taken = dispatch.jobs.iter().filter(|job| (job.is_due || is_needed(job)) && job.take());
        let jobs: Few<_> = taken
            .map(|job| {
                let first_group = group_count;
                group_count += job.row.vertex_count.div_ceil(skinning::PROGRAM.workgroup[0]);
                PoseJob { first_group, ..job.row }
            })
            .collect();
        if group_count == 0 {
            continue;
        }
        let (joints, weights) = *inputs.get_or_insert_with(|| {
            (graph.data("joints", &poses.joints), graph.data("morph weights", &poses.weights))
        });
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
            job_count: jobs.len() as u32,
            jobs: graph.data("pose jobs", &jobs),
            joints,
            weights,
            sources: from(buffers.sources, word, size_of::<u32>()),
            positions: from(buffers.posed.positions, vertex, size_of::<Vec3>()),
            previous_positions: from(buffers.posed.previous_positions, vertex, size_of::<Vec3>()),
            tangent_frames: from(buffers.posed.tangent_frames, vertex, size_of::<TangentFrame>()),
            attributes: from(buffers.posed.attributes, vertex, size_of::<VertexAttributes>()),
        };
        graph.compute(name, SkinningShader(bindings, program)).dispatch_groups(group_count);
    }
}
