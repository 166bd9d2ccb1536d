//! Commands may overlap unless a barrier orders them. Each row of this cellular automaton is a dispatch that
//! reads the row before it. Take out the barrier in the loop and run with `--validate` to see the hazard named.

use anyhow::{Context, Result};
use lavis::{
    ash::vk::{self, AccessFlags2 as Flags, DescriptorType, PipelineBindPoint, ShaderStageFlags},
    gpu::{
        Access, Commands, Descriptor, DescriptorAllocator, Image, ImageDesc, image_barrier, memory_barrier,
    },
};

use super::{
    LessonContext,
    helpers::{corners, level, view_2d},
    offscreen::Offscreen,
};
use crate::shaders::automaton::PROGRAM;

const CELLS: [u32; 2] = [160, 90];
const COMPUTE: Access = Access {
    stages: vk::PipelineStageFlags2::COMPUTE_SHADER,
    flags: Flags::from_raw(Flags::SHADER_READ.as_raw() | Flags::SHADER_WRITE.as_raw()),
    layout: vk::ImageLayout::GENERAL,
};

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    use vk::ImageUsageFlags as Usage;
    let (device, vulkan, mut offscreen) = (&context.device, context.device.raw(), Offscreen::new(context)?);
    let desc = ImageDesc::new(vk::Format::R8G8B8A8_UNORM, CELLS);
    let cells = Image::new(device, "cells", desc, Usage::STORAGE | Usage::TRANSFER_SRC)?;
    let binding = vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(DescriptorType::STORAGE_IMAGE)
        .descriptor_count(1)
        .stage_flags(ShaderStageFlags::COMPUTE);
    let descriptor = Descriptor::image(0, DescriptorType::STORAGE_IMAGE, view_2d(&cells)?, COMPUTE.layout);
    // SAFETY: the layouts are the shader's, the barriers order every use, and `finish` waits.
    unsafe {
        let set_layout = device.descriptor_set_layout("cells", &[binding])?;
        let layout = device.pipeline_layout("automaton", &[*set_layout])?;
        let pipeline =
            device.compute_pipeline("automaton", *layout, PROGRAM.compute.context("no shader")?, &[])?;
        let set = DescriptorAllocator::new(device).create("cells", *set_layout, &[descriptor])?;
        let mut commands = Commands::new(device, "barriers")?;
        let raw = commands.begin()?;
        vulkan.cmd_bind_pipeline(raw, PipelineBindPoint::COMPUTE, *pipeline);
        vulkan.cmd_bind_descriptor_sets(raw, PipelineBindPoint::COMPUTE, *layout, 0, &[set.raw()], &[]);

        // A new image has no layout. There is nothing to wait for, and no contents to keep.
        device.record_barriers(raw, &[], &[image_barrier(cells.raw(), desc.whole(), Access::NONE, COMPUTE)]);
        for row in 0..CELLS[1] {
            vulkan.cmd_push_constants(raw, *layout, ShaderStageFlags::ALL, 0, &row.to_ne_bytes());
            vulkan.cmd_dispatch(raw, CELLS[0].div_ceil(PROGRAM.workgroup[0]), 1, 1);
            // Read after write. The layout stays, so a barrier on memory is enough.
            device.record_barriers(raw, &[memory_barrier(COMPUTE, COMPUTE)], &[]);
        }
        // Another stage reads it next, in another layout.
        let (read, write) = (Access::TRANSFER_READ, Access::TRANSFER_WRITE);
        device.record_barriers(raw, &[], &[image_barrier(cells.raw(), desc.whole(), COMPUTE, read)]);

        offscreen.show(raw, "automaton", &cells, 0)?;
        offscreen.prepare(raw, write);
        let region = [vk::ImageBlit::default()
            .src_subresource(level(0))
            .src_offsets(corners([0; 2], CELLS))
            .dst_subresource(level(0))
            .dst_offsets(corners([0; 2], offscreen.size))];
        let (from, to) = (cells.raw(), offscreen.image.raw());
        vulkan.cmd_blit_image(raw, from, read.layout, to, write.layout, &region, vk::Filter::NEAREST);
        offscreen.finish(&mut commands, raw)
    }
}
