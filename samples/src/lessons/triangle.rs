//! The minimal draw: a pipeline, a command buffer, and three vertices that the shader makes up.
//! `offscreen.rs` has the barrier and the attachment that rendering begins with.

use anyhow::Result;
use lavis::{ash::vk, gpu::Commands};

use super::{LessonContext, helpers::stages, offscreen::Offscreen};
use crate::shaders::triangle;

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    let (device, vulkan, mut offscreen) = (&context.device, context.device.raw(), Offscreen::new(context)?);
    // SAFETY: the shaders use no descriptor, and `finish` waits before anything here is dropped.
    unsafe {
        let layout = device.pipeline_layout("triangle", &[])?;
        let pipeline = offscreen.pipeline("triangle", stages(&triangle::PROGRAM)?, *layout)?;
        let mut commands = Commands::new(device, "triangle")?;
        let raw = commands.begin()?;
        offscreen.begin(raw)?;
        vulkan.cmd_bind_pipeline(raw, vk::PipelineBindPoint::GRAPHICS, *pipeline);
        vulkan.cmd_draw(raw, 3, 1, 0, 0);
        vulkan.cmd_end_rendering(raw);
        offscreen.finish(&mut commands, raw)
    }
}
