//! A compute queue works out the next ring of discs while the graphics queue draws the last. Two lists take turns, so
//! neither queue waits for the step that the other is on.

use anyhow::Result;
use lavis::{
    ash::vk::{self, PipelineBindPoint},
    gpu::{Access, Commands},
};

use super::{
    LessonContext,
    computed_discs::{COMPUTED, ComputedDiscs},
    offscreen::Offscreen,
    own_device::{Queue, Timeline, with_device},
};

const STEPS: u64 = 7;
/// One workgroup of `ring.comp`.
const DISCS: u32 = 32;
const READ: Access = Access {
    stages: vk::PipelineStageFlags2::VERTEX_SHADER,
    flags: vk::AccessFlags2::SHADER_READ,
    ..Access::NONE
};

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    with_device(context, vk::QueueFlags::COMPUTE, None, overlap)
}

fn overlap(context: &LessonContext, [graphics, compute]: [&Queue; 2]) -> Result<Vec<u8>> {
    let (device, vulkan, mut offscreen) = (&context.device, context.device.raw(), Offscreen::new(context)?);
    // SAFETY: the shader fits the layout, the timelines order every use of a list, and all is kept until they have waited.
    unsafe {
        let discs = ComputedDiscs::new(device, &offscreen, spirv!("ring.comp"))?;
        let lists = [discs.list(DISCS)?, discs.list(DISCS)?];
        let (computed, drawn) = (Timeline::new(device, "computed")?, Timeline::new(device, "drawn")?);
        for step in 1..=STEPS {
            let list = &lists[step as usize % 2];
            // It waits for the step before the last, so it may overlap the drawing of the last.
            compute.submit((&drawn, step.saturating_sub(2)), (&computed, step), |raw| {
                discs.bind(raw, PipelineBindPoint::COMPUTE, list, step as u32);
                vulkan.cmd_dispatch(raw, 1, 1, 1);
                compute.transfer_ownership(graphics, raw, &list.buffer, [COMPUTED, Access::NONE]);
                Ok(())
            })?;
            graphics.submit((&computed, step), (&drawn, step), |raw| {
                compute.transfer_ownership(graphics, raw, &list.buffer, [Access::NONE, READ]);
                offscreen.begin(raw)?;
                discs.bind(raw, PipelineBindPoint::GRAPHICS, list, 0);
                vulkan.cmd_draw(raw, 4, DISCS, 0, 0);
                vulkan.cmd_end_rendering(raw);
                offscreen.show_target(raw, &format!("step {step}"))
            })?;
        }
        drawn.wait(STEPS)?;
        let mut commands = Commands::new(device, "async compute")?;
        let raw = commands.begin()?;
        offscreen.finish(&mut commands, raw)
    }
}
