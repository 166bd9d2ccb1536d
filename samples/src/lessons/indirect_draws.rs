//! The GPU decides what to draw. A compute shader culls a grid of discs, lists the survivors, and counts them in the
//! arguments of a draw. The CPU never learns how many there are.

use anyhow::Result;
use lavis::{
    ash::vk::{self, PipelineBindPoint},
    gpu::{Access, Commands, memory_barrier},
};

use super::{
    LessonContext,
    computed_discs::{COMPUTED, ComputedDiscs},
    offscreen::Offscreen,
};

/// The workgroups of `cull_discs.comp`, which each take 8 by 8 discs.
const GROUPS: [u32; 2] = [6, 3];

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    let (device, vulkan, mut offscreen) = (&context.device, context.device.raw(), Offscreen::new(context)?);
    // SAFETY: the shader fits the layout, the list has room for every disc, and `finish` waits.
    unsafe {
        let discs = ComputedDiscs::new(device, &offscreen, spirv!("cull_discs.comp"))?;
        let list = discs.list(GROUPS[0] * GROUPS[1] * 64)?;
        let mut commands = Commands::new(device, "indirect draws")?;
        let raw = commands.begin()?;

        // A `VkDrawIndirectCommand`: four vertices, and no instance yet.
        vulkan.cmd_update_buffer(raw, list.buffer.raw(), 0, bytemuck::bytes_of(&[4u32, 0, 0, 0]));
        device.record_barriers(raw, &[memory_barrier(Access::TRANSFER_WRITE, COMPUTED)], &[]);
        discs.bind(raw, PipelineBindPoint::COMPUTE, &list, 0);
        vulkan.cmd_dispatch(raw, GROUPS[0], GROUPS[1], 1);
        // The arguments are read by a stage of their own, before any shader runs.
        device.record_barriers(raw, &[memory_barrier(COMPUTED, Access::INDIRECT | Access::SAMPLED)], &[]);

        offscreen.begin(raw)?;
        discs.bind(raw, PipelineBindPoint::GRAPHICS, &list, 0);
        vulkan.cmd_draw_indirect(raw, list.buffer.raw(), 0, 1, size_of::<vk::DrawIndirectCommand>() as u32);
        vulkan.cmd_end_rendering(raw);
        offscreen.finish(&mut commands, raw)
    }
}
