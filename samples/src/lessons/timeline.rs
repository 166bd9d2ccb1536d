//! A transfer queue streams discs through three slots, and the graphics queue draws each. Two timeline semaphores
//! count how many have been uploaded and how many drawn, and each queue waits for the other's count.

use anyhow::Result;
use lavis::{
    ash::vk,
    glam::Vec2,
    gpu::{Access, Buffer, Commands, MemoryLocation, Staging},
};

use super::{
    Desk,
    descriptors::DiscPen,
    offscreen::{INKS, Offscreen, whole},
    own_device::{Queue, Timeline, with_device},
};
use crate::shaders::Disc;

const DISCS: u64 = 48;
const SLOTS: u64 = INKS.len() as u64;
const READ: Access = Access {
    stages: vk::PipelineStageFlags2::VERTEX_SHADER,
    flags: vk::AccessFlags2::UNIFORM_READ,
    ..Access::NONE
};
const WRITE: Access = Access::TRANSFER_WRITE;

pub fn draw(desk: &Desk) -> Result<Vec<u8>> {
    with_device(desk, vk::QueueFlags::TRANSFER, None, stream)
}

fn stream(desk: &Desk, [graphics, transfer]: [&Queue; 2]) -> Result<Vec<u8>> {
    let (device, vulkan, mut offscreen) = (&desk.device, desk.device.raw(), Offscreen::new(desk)?);
    let (mut pen, mut staging) = (DiscPen::new(device, &offscreen)?, Staging::new(device));
    let new_slot = |_| {
        let buffer = Buffer::new(device, "slot", size_of::<Disc>() as u64, MemoryLocation::GpuOnly)?;
        Ok((pen.set(whole(&buffer))?, buffer))
    };
    let slots = (0..SLOTS).map(new_slot).collect::<Result<Vec<_>>>()?;
    let (uploaded, drawn) = (Timeline::new(device, "uploaded")?, Timeline::new(device, "drawn")?);

    for number in 1..=DISCS {
        let ((set, slot), ink) = (&slots[(number % SLOTS) as usize], INKS[(number % SLOTS) as usize]);
        let along = (number as f32 - 0.5) / DISCS as f32;
        let center = Vec2::new(3.2 * along - 1.6, 0.7 * (12.0 * along).sin());
        let staged = staging.push(bytemuck::bytes_of(&pen.disc(center, 0.08, ink)))?;
        let region = vk::BufferCopy { src_offset: staged.offset, dst_offset: 0, size: staged.size };
        // SAFETY: the timelines order every use of a slot, and all is kept until they have waited.
        unsafe {
            // The slot is free once the disc that last used it has been drawn. Its old contents need no handing back.
            transfer.submit((&drawn, number.saturating_sub(SLOTS)), (&uploaded, number), |raw| {
                vulkan.cmd_copy_buffer(raw, staged.buffer, slot.raw(), &[region]);
                transfer.hand_over(graphics, raw, slot, [WRITE, Access::NONE]);
                Ok(())
            })?;
            graphics.submit((&uploaded, number), (&drawn, number), |raw| {
                transfer.hand_over(graphics, raw, slot, [Access::NONE, READ]);
                offscreen.begin(raw)?;
                pen.draw(raw, set);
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
