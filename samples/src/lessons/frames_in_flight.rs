//! While the device draws one frame, the CPU prepares the next. So whatever the CPU rewrites for each frame
//! exists once for each frame in flight, and a fence says when a copy is free again.
//! Each frame adds one disc, in the color of the slot that it used. A slot rewritten too early would lose a disc.

use anyhow::{Context, Result};
use lavis::{
    glam::Vec2,
    gpu::{Buffer, Commands, DescriptorSet, MemoryLocation},
};

use super::{
    LessonContext,
    descriptors::DiscPipeline,
    helpers::whole,
    offscreen::{Offscreen, PALETTE},
};
use crate::shaders::Disc;

const FRAMES: usize = 60;

struct Slot {
    // Dropped first, which waits for its frame.
    commands: Commands,
    set: DescriptorSet,
    uniform: Buffer,
}

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    let (device, mut offscreen) = (&context.device, Offscreen::new(context)?);
    let mut pipeline = DiscPipeline::new(device, &offscreen)?;
    let new_slot = |_| {
        let uniform = Buffer::new(device, "disc", size_of::<Disc>() as u64, MemoryLocation::CpuToGpu)?;
        let set = pipeline.set(whole(&uniform))?;
        Ok(Slot { commands: Commands::new(device, "frame")?, set, uniform })
    };
    let mut slots = PALETTE.iter().map(new_slot).collect::<Result<Vec<_>>>()?;

    for frame in 0..FRAMES {
        let (slot, color) = (&mut slots[frame % PALETTE.len()], PALETTE[frame % PALETTE.len()]);
        // This waits for the frame that last used the slot, and for no later one.
        let raw = slot.commands.begin()?;
        let along = (frame as f32 / FRAMES as f32).sqrt();
        let disc = pipeline.disc(Vec2::from_angle(along * 20.0) * (0.1 + 0.78 * along), 0.06, color);
        slot.uniform.mapped().context("the buffer is not mapped")?.copy_from_slice(bytemuck::bytes_of(&disc));
        // SAFETY: the slot's last frame has finished, and the target's barrier orders this frame after the others.
        unsafe {
            offscreen.begin(raw)?;
            pipeline.draw(raw, &slot.set);
            device.raw().cmd_end_rendering(raw);
            if frame % 10 == 0 {
                offscreen.show_target(raw, &format!("frame {frame}"))?;
            }
            slot.commands.submit(None, None)?;
        }
    }
    let raw = slots[0].commands.begin()?;
    // SAFETY: recording has just begun.
    unsafe { offscreen.finish(&mut slots[0].commands, raw) }
}
