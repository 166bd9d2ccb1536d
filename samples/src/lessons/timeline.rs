//! A transfer queue streams discs through three slots, and the graphics queue draws each. Two timeline semaphores
//! count how many have been uploaded and how many drawn, and each queue waits for the other's count.

use anyhow::Result;
use lavis::{
    ash::vk,
    glam::Vec2,
    gpu::{Access, Buffer, Commands, MemoryLocation, Staging},
};

use super::{
    LessonContext,
    descriptors::DiscPipeline,
    helpers::whole,
    offscreen::{Offscreen, PALETTE},
    own_device::{Queue, Timeline, with_device},
};
use crate::shaders::Disc;

const DISCS: u64 = 48;
const SLOTS: u64 = PALETTE.len() as u64;
const READ: Access = Access {
    stages: vk::PipelineStageFlags2::VERTEX_SHADER,
    flags: vk::AccessFlags2::UNIFORM_READ,
    ..Access::NONE
};
const WRITE: Access = Access::TRANSFER_WRITE;

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    with_device(context, vk::QueueFlags::TRANSFER, None, stream)
}

fn stream(context: &LessonContext, [graphics, transfer]: [&Queue; 2]) -> Result<Vec<u8>> {
    let (device, vulkan, mut offscreen) = (&context.device, context.device.raw(), Offscreen::new(context)?);
    let (mut pipeline, mut staging) = (DiscPipeline::new(device, &offscreen)?, Staging::new(device));
    let new_slot = |_| {
        let buffer = Buffer::new(device, "slot", size_of::<Disc>() as u64, MemoryLocation::GpuOnly)?;
        Ok((pipeline.set(whole(&buffer))?, buffer))
    };
    let slots = (0..SLOTS).map(new_slot).collect::<Result<Vec<_>>>()?;
    let (uploaded, drawn) = (Timeline::new(device, "uploaded")?, Timeline::new(device, "drawn")?);

    for number in 1..=DISCS {
        let ((set, slot), color) = (&slots[(number % SLOTS) as usize], PALETTE[(number % SLOTS) as usize]);
        let along = (number as f32 - 0.5) / DISCS as f32;
        let center = Vec2::new(3.2 * along - 1.6, 0.7 * (12.0 * along).sin());
        let staged = staging.push(bytemuck::bytes_of(&pipeline.disc(center, 0.08, color)))?;
        let region = vk::BufferCopy { src_offset: staged.offset, dst_offset: 0, size: staged.size };
        // SAFETY: the timelines order every use of a slot, and all is kept until they have waited.
        unsafe {
            // The slot is free once the disc that last used it has been drawn.
            // Its old contents are not needed, so its ownership need not be transferred back.
            transfer.submit((&drawn, number.saturating_sub(SLOTS)), (&uploaded, number), |raw| {
                vulkan.cmd_copy_buffer(raw, staged.buffer, slot.raw(), &[region]);
                transfer.transfer_ownership(graphics, raw, slot, [WRITE, Access::NONE]);
                Ok(())
            })?;
            graphics.submit((&uploaded, number), (&drawn, number), |raw| {
                transfer.transfer_ownership(graphics, raw, slot, [Access::NONE, READ]);
                offscreen.begin(raw)?;
                pipeline.draw(raw, set);
                vulkan.cmd_end_rendering(raw);
                if number % 12 == 1 { offscreen.show_target(raw, &format!("disc {number}")) } else { Ok(()) }
            })?;
        }
    }
    drawn.wait(DISCS)?;
    let mut commands = Commands::new(device, "timeline")?;
    let raw = commands.begin()?;
    // SAFETY: recording has just begun.
    unsafe { offscreen.finish(&mut commands, raw) }
}
