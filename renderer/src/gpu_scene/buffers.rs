//! The scene's buffers as one frame's graph sees them.

use ash::vk::{self, Format};

use super::GpuScene;
use crate::{
    gpu::VertexLayout,
    graph::{Access, Buffer, Graph},
};

/// Binding 0 lists the instances to draw; 1 to 4 are [`Vertices::streams`]. The locations are `vertex_attributes.glsl`'s.
pub(crate) static VERTEX_LAYOUT: VertexLayout = {
    const fn buffer(binding: u32, stride: u32) -> vk::VertexInputBindingDescription {
        let input_rate =
            if binding == 0 { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX };
        vk::VertexInputBindingDescription { binding, stride, input_rate }
    }
    const fn input(
        location: u32,
        binding: u32,
        format: Format,
        offset: u32,
    ) -> vk::VertexInputAttributeDescription {
        vk::VertexInputAttributeDescription { location, binding, format, offset }
    }
    VertexLayout {
        bindings: &[buffer(0, 4), buffer(1, 12), buffer(2, 12), buffer(3, 24), buffer(4, 12)],
        attributes: &[
            input(0, 0, Format::R32_UINT, 0),
            input(1, 1, Format::R32G32B32_SFLOAT, 0),
            input(2, 2, Format::R16G16B16A16_SNORM, 0),
            input(3, 2, Format::A2B10G10R10_UNORM_PACK32, 8),
            input(4, 3, Format::R32G32B32A32_SFLOAT, 0),
            input(5, 3, Format::R16G16B16A16_UNORM, 16),
            input(6, 4, Format::R32G32B32_SFLOAT, 0),
        ],
    }
};

#[derive(Clone, Copy)]
pub(crate) struct Vertices {
    pub positions: Buffer,
    pub tangent_frames: Buffer,
    pub attributes: Buffer,
    pub previous_positions: Buffer,
}

impl Vertices {
    pub fn streams(self) -> [Buffer; 4] {
        [self.positions, self.tangent_frames, self.attributes, self.previous_positions]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SceneBuffers {
    pub indices: Buffer,
    pub rigid: Vertices,
    pub posed: Vertices,
    pub sources: Buffer,
    pub instances: Buffer,
    pub previous_instances: Buffer,
    pub materials: Buffer,
    pub chunks: Buffer,
    pub members: Buffer,
    pub lamps: Buffer,
    pub lamp_spheres: Buffer,
    pub lamp_group_spheres: Buffer,
}

impl GpuScene {
    /// Imports the buffers, after a pass that makes the frame's copies if there are any.
    pub fn import(&self, graph: &mut Graph, has_uploads: bool) -> SceneBuffers {
        let rest = Access::BUFFER_READ | Access::TRANSFER_READ;
        macro_rules! import {
            ($array:expr) => {
                graph.import_buffer($array.name, &$array.buffer, rest, rest)
            };
        }
        let Self { meshes, poses, instances, chunks, lights, .. } = self;
        let positions = import!(meshes.positions);
        let buffers = SceneBuffers {
            indices: import!(meshes.indices),
            rigid: Vertices {
                positions,
                tangent_frames: import!(meshes.tangent_frames),
                attributes: import!(meshes.attributes),
                previous_positions: positions,
            },
            posed: Vertices {
                positions: import!(poses.positions),
                tangent_frames: import!(poses.tangent_frames),
                attributes: import!(poses.attributes),
                previous_positions: import!(poses.previous_positions),
            },
            sources: import!(meshes.sources),
            instances: import!(instances.table),
            previous_instances: import!(instances.previous),
            materials: import!(self.materials.table),
            chunks: import!(chunks.table),
            members: import!(chunks.members),
            lamps: import!(lights.table),
            lamp_spheres: import!(lights.spheres),
            lamp_group_spheres: import!(lights.group_spheres),
        };
        if has_uploads {
            graph.upload_into_all_buffers();
        }
        buffers
    }
}
