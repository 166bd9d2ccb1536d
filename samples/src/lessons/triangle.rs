//! The least that draws: a pipeline, a command buffer, and three vertices that the shader makes up.
//! `sheet.rs` has the barrier and the attachment that rendering begins with.

use anyhow::Result;
use lavis::{ash::vk, gpu::Commands};

use super::{Desk, sheet::Sheet};
use crate::shaders::triangle;

pub fn draw(desk: &Desk) -> Result<Vec<u8>> {
    let (device, vulkan, mut sheet) = (&desk.device, desk.device.raw(), Sheet::new(desk)?);
    // SAFETY: the shaders use no descriptor, and `finish` waits before anything here is dropped.
    unsafe {
        let layout = device.pipeline_layout("triangle", &[])?;
        let pipeline = sheet.pipeline(&triangle::PROGRAM, *layout)?;
        let mut commands = Commands::new(device, "triangle")?;
        let raw = commands.begin()?;
        sheet.begin(raw)?;
        vulkan.cmd_bind_pipeline(raw, vk::PipelineBindPoint::GRAPHICS, *pipeline);
        vulkan.cmd_draw(raw, 3, 1, 0, 0);
        vulkan.cmd_end_rendering(raw);
        sheet.finish(&mut commands, raw)
    }
}
