//! The CPU cannot write an optimally tiled image. It writes a staging buffer, and the device copies that into
//! the first mip level, then shrinks each level into the next. The picture shows the levels, all at one size.

use anyhow::Result;
use half::f16;
use lavis::{
    ash::vk,
    gpu::{Access, Commands, Image, ImageDesc, Staging, image_barrier},
};

use super::{
    LessonContext,
    helpers::{corners, level},
    offscreen::Offscreen,
};

const SIDE: u32 = 128;
const LEVELS: u32 = 6;

/// Rings that crowd together, which small levels must average into grey.
fn rings(index: u32) -> [f16; 4] {
    let [x, y] = [index % SIDE, index / SIDE].map(|along| along as f32 + 0.5 - SIDE as f32 / 2.0);
    let is_bright = ((x * x + y * y) / 90.0).sin() > 0.0;
    if is_bright { [0.96, 0.64, 0.13, 1.0] } else { [0.013, 0.045, 0.16, 1.0] }.map(f16::from_f32)
}

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    use vk::ImageUsageFlags as Usage;
    let (device, vulkan, mut offscreen) = (&context.device, context.device.raw(), Offscreen::new(context)?);
    // Floats, because drivers round sRGB differently, and the error would grow with each mip level.
    let desc = ImageDesc::new(vk::Format::R16G16B16A16_SFLOAT, [SIDE; 2]).with_mips(LEVELS);
    let texture = Image::new(device, "rings", desc, Usage::TRANSFER_SRC | Usage::TRANSFER_DST)?;
    let mut staging = Staging::new(device);
    let staged = staging.push(bytemuck::cast_slice(&(0..SIDE * SIDE).map(rings).collect::<Vec<_>>()))?;

    let mut commands = Commands::new(device, "upload")?;
    let raw = commands.begin()?;
    let (read, write, image) = (Access::TRANSFER_READ, Access::TRANSFER_WRITE, texture.raw());
    // SAFETY: each copy stays within its images, in the layouts that the barriers bring, and `finish` waits.
    unsafe {
        let change = |mip, from, to| {
            let part = desc.whole().base_mip_level(mip).level_count(1);
            device.record_barriers(raw, &[], &[image_barrier(image, part, from, to)]);
        };
        let blit = |mip, to_image, to_mip, to_corners, filter| {
            let region = vk::ImageBlit::default()
                .src_subresource(level(mip))
                .src_offsets(corners([0; 2], [SIDE >> mip; 2]))
                .dst_subresource(level(to_mip))
                .dst_offsets(to_corners);
            vulkan.cmd_blit_image(raw, image, read.layout, to_image, write.layout, &[region], filter);
        };

        change(0, Access::NONE, write);
        let region = vk::BufferImageCopy::default()
            .buffer_offset(staged.offset)
            .image_subresource(level(0))
            .image_extent(vk::Extent2D { width: SIDE, height: SIDE }.into());
        vulkan.cmd_copy_buffer_to_image(raw, staged.buffer, image, write.layout, &[region]);
        change(0, write, read);
        for mip in 1..LEVELS {
            change(mip, Access::NONE, write);
            blit(mip - 1, image, mip, corners([0; 2], [SIDE >> mip; 2]), vk::Filter::LINEAR);
            change(mip, write, read);
        }

        (0..LEVELS).try_for_each(|mip| offscreen.show(raw, &format!("mip level {mip}"), &texture, mip))?;
        offscreen.begin(raw)?;
        vulkan.cmd_end_rendering(raw);
        let [width, height] = offscreen.size;
        let cell = (width / 3).min(height / 2);
        for mip in (0..LEVELS).filter(|_| cell > 0) {
            let corner = [(width - 3 * cell) / 2 + mip % 3 * cell, (height - 2 * cell) / 2 + mip / 3 * cell];
            offscreen.prepare(raw, write);
            let area = corners(corner.map(|along| along + cell / 32), [cell - cell / 16; 2]);
            blit(mip, offscreen.image.raw(), 0, area, vk::Filter::NEAREST);
        }
        offscreen.finish(&mut commands, raw)
    }
}
