//! A driver allows few allocations, so the allocator takes large blocks and hands out ranges of them.
//! Each row of the picture maps the same block, one step later: ranges are freed, leave holes, and are reused.

use anyhow::Result;
use lavis::{
    ash::vk,
    gpu::{Buffer, Commands, Memory, MemoryLocation},
};

use super::{
    LessonContext,
    offscreen::{Offscreen, PALETTE},
};
use crate::kit::random;

const STEPS: u32 = 12;
/// In bytes. It is small so that no two holes have the same size: the allocator's choice between those would vary.
const UNIT: u64 = 256;

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    let device = &context.device;
    // Each with the step that made it.
    let mut live: Vec<(Memory, u32)> = Vec::new();
    let mut maps = Vec::new();
    for step in 0..STEPS {
        // Dropping a range gives it back.
        let mut turns = step * 100..;
        live.retain(|_| turns.next().is_some_and(|turn| random(turn) > 0.3));
        while live.len() < 16 {
            let size = UNIT * (64.0 + 576.0 * random(7000 + step * 100 + live.len() as u32)) as u64;
            let needs =
                vk::MemoryRequirements { size, alignment: UNIT, ..Buffer::requirements(device, size) };
            live.push((Memory::new(device, "range", needs, MemoryLocation::GpuOnly, true)?, step));
        }
        maps.extend(live.iter().map(|(memory, born)| (step, memory.place().1, memory.size(), *born)));
    }

    let (vulkan, mut offscreen) = (device.raw(), Offscreen::new(context)?);
    let [width, height] = offscreen.size.map(u64::from);
    let end = maps.iter().map(|(_, offset, size, _)| offset + size).max().unwrap_or(1);
    let mut commands = Commands::new(device, "memory")?;
    let raw = commands.begin()?;
    // SAFETY: every bar lies within the target and has an area, and `finish` waits.
    unsafe {
        offscreen.begin(raw)?;
        for (step, offset, size, born) in maps {
            let row = height / u64::from(STEPS);
            let corner = vk::Offset2D {
                x: (offset * width / end) as i32,
                y: (u64::from(step) * row + row / 8) as i32,
            };
            let extent = vk::Extent2D {
                width: (size * width / end).saturating_sub(1) as u32,
                height: (row * 3 / 4) as u32,
            };
            let color = vk::ClearValue { color: vk::ClearColorValue { float32: PALETTE[born as usize % 3] } };
            let bar =
                vk::ClearAttachment::default().aspect_mask(vk::ImageAspectFlags::COLOR).clear_value(color);
            if extent.width * extent.height > 0 {
                let area =
                    vk::ClearRect::default().rect(vk::Rect2D { offset: corner, extent }).layer_count(1);
                vulkan.cmd_clear_attachments(raw, &[bar], &[area]);
            }
        }
        vulkan.cmd_end_rendering(raw);
        offscreen.finish(&mut commands, raw)
    }
}
