//! The scene's buffers as one frame's graph sees them.

use ash::vk::{self, Format};

use crate::{gpu::VertexLayout, graph::Buffer};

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
    pub appearances: Buffer,
    pub materials: Buffer,
    pub chunks: Buffer,
    pub members: Buffer,
    pub parts: Buffer,
    pub segments: Buffer,
    pub clusters: Buffer,
    pub lamps: Buffer,
    pub lamp_spheres: Buffer,
    pub lamp_group_spheres: Buffer,
}
