//! Skinning and morphing.

use lavis_shaders::pose::Bindings;

use crate::{
    graph::Graph,
    resident::{Resident, SceneBuffers},
};

/// Brings the vertices of every instance whose pose changed up to date, for all views to draw.
pub fn pose(graph: &mut Graph, resident: &Resident, buffers: &SceneBuffers) {
    let poses = &resident.poses;
    if poses.group_count == 0 {
        return;
    }
    let bindings = Bindings {
        job_count: poses.jobs.len() as u32,
        jobs: graph.data("pose jobs", &poses.jobs),
        joints: graph.data("joints", &poses.joints),
        weights: graph.data("morph weights", &poses.weights),
        sources: buffers.sources,
        positions: buffers.posed.positions,
        previous_positions: buffers.posed.previous_positions,
        directions: buffers.posed.directions,
        paint: buffers.posed.paint,
    };
    graph.compute("skin and morph", bindings).dispatch_groups(poses.group_count);
}
