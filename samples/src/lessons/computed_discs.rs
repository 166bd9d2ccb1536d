//! The two pipelines of the lessons in which a compute shader lists discs, and one draw shows them all.

use std::sync::Arc;

use anyhow::Result;
use lavis::{
    ash::vk::{self, DescriptorType, PipelineBindPoint, ShaderStageFlags as Stages},
    glam::Vec2,
    gpu::{Access, Buffer, Descriptor, DescriptorAllocator, DescriptorSet, Device, MemoryLocation, Owned},
};

use super::{
    helpers::{binding, stages, whole},
    offscreen::Offscreen,
};
use crate::shaders::{Disc, disc};

pub const COMPUTED: Access = Access {
    stages: vk::PipelineStageFlags2::COMPUTE_SHADER,
    flags: vk::AccessFlags2::from_raw(
        vk::AccessFlags2::SHADER_READ.as_raw() | vk::AccessFlags2::SHADER_WRITE.as_raw(),
    ),
    ..Access::NONE
};

/// As `disc_list.glsl` lays it out: an indirect draw, and then the discs.
pub struct DiscList {
    pub buffer: Buffer,
    set: DescriptorSet,
}

pub struct ComputedDiscs {
    compute: Owned<vk::Pipeline>,
    graphics: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    set_layout: Owned<vk::DescriptorSetLayout>,
    aspect_scale: Vec2,
}

impl ComputedDiscs {
    /// The shader must include `disc_list.glsl`, and use no other descriptor.
    pub unsafe fn new(device: &Arc<Device>, offscreen: &Offscreen, shader: &[u8]) -> Result<Self> {
        let binding = binding(DescriptorType::STORAGE_BUFFER, Stages::COMPUTE | Stages::VERTEX);
        let shaders = (spirv!("listed_discs.vert"), stages(&disc::PROGRAM)?.1);
        // SAFETY: the caller's promise.
        unsafe {
            let set_layout = device.descriptor_set_layout("discs", &[binding])?;
            let layout = device.pipeline_layout("discs", &[*set_layout])?;
            let compute = device.compute_pipeline("list discs", *layout, shader, &[])?;
            let graphics = offscreen.pipeline("discs", shaders, *layout)?;
            Ok(Self { compute, graphics, layout, set_layout, aspect_scale: offscreen.aspect_scale() })
        }
    }

    pub fn list(&self, capacity: u32) -> Result<DiscList> {
        let device = self.layout.device();
        let size = size_of::<vk::DrawIndirectCommand>() + capacity as usize * size_of::<Disc>();
        let buffer = Buffer::new(device, "discs", size as u64, MemoryLocation::GpuOnly)?;
        let descriptor = Descriptor::buffer(0, DescriptorType::STORAGE_BUFFER, whole(&buffer));
        // SAFETY: it fits the layout's only binding.
        let set =
            unsafe { DescriptorAllocator::new(device).create("discs", *self.set_layout, &[descriptor]) }?;
        Ok(DiscList { buffer, set })
    }

    /// Binds all that a dispatch or a draw needs. The compute shader is told the `step`.
    pub unsafe fn bind(
        &self,
        commands: vk::CommandBuffer,
        point: PipelineBindPoint,
        list: &DiscList,
        step: u32,
    ) {
        let vulkan = self.layout.device().raw();
        let pipeline = if point == PipelineBindPoint::COMPUTE { &self.compute } else { &self.graphics };
        let pushed = [self.aspect_scale.x.to_bits(), self.aspect_scale.y.to_bits(), step];
        // SAFETY: the caller is recording, for a queue that has that bind point.
        unsafe {
            vulkan.cmd_bind_pipeline(commands, point, **pipeline);
            vulkan.cmd_bind_descriptor_sets(commands, point, *self.layout, 0, &[list.set.raw()], &[]);
            vulkan.cmd_push_constants(commands, *self.layout, Stages::ALL, 0, bytemuck::bytes_of(&pushed));
        }
    }
}
