//! One set holds an array of many textures, of any sizes, and the shader picks one by a number. So one draw can use them
//! all, where the `descriptors` lesson needed a draw for each set.

use std::sync::Arc;

use anyhow::Result;
use lavis::{
    ash::vk::{self, DescriptorType, PipelineBindPoint},
    gpu::{Access, Commands, Descriptor, DescriptorAllocator, Image, ImageDesc, Uploads},
};

use super::{
    LessonContext,
    helpers::{binding, view_2d},
    offscreen::{Offscreen, PALETTE},
    require,
};
use crate::kit::random;

/// As in `tiles.frag`: 8 across and 4 down.
const COUNT: u32 = 32;

/// A random pattern that is the same from left and right.
fn emblem(number: u32, side: u32) -> Vec<u8> {
    let is_filled = |x: u32, y: u32| random(number * 1000 + y * side + x.min(side - 1 - x)) > 0.45;
    let color = PALETTE[number as usize % 3].map(|value| (value * 255.0) as u8);
    (0..side * side)
        .flat_map(|index| if is_filled(index % side, index / side) { color } else { [0; 4] })
        .collect()
}

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    use vk::ImageUsageFlags as Usage;
    let (device, vulkan, mut offscreen) = (&context.device, context.device.raw(), Offscreen::new(context)?);
    let has_room = device.limits().max_per_stage_descriptor_sampled_images >= COUNT;
    require(device.capabilities().bindless.is_available() && has_room, "descriptor indexing")?;

    let (mut uploads, mut textures, mut descriptors) = (Uploads::new(device), Vec::new(), Vec::new());
    for element in 0..COUNT {
        let side = [4, 8, 16, 8][element as usize / 8];
        let desc = ImageDesc::new(vk::Format::R8G8B8A8_UNORM, [side; 2]);
        let usage = Usage::SAMPLED | Usage::TRANSFER_DST | Usage::TRANSFER_SRC;
        let texture = Arc::new(Image::new(device, "emblem", desc, usage)?);
        uploads.fill_image(texture.clone(), &[emblem(element, side)])?;
        let descriptor =
            Descriptor::image(0, DescriptorType::SAMPLED_IMAGE, view_2d(&texture)?, Access::SAMPLED.layout);
        descriptors.push(Descriptor { element, ..descriptor });
        textures.push(texture);
    }
    let array =
        binding(DescriptorType::SAMPLED_IMAGE, vk::ShaderStageFlags::FRAGMENT).descriptor_count(COUNT);
    // SAFETY: the layout is the shader's, every element that it reads is written, and `finish` waits.
    unsafe {
        let set_layout = device.descriptor_set_layout("emblems", &[array])?;
        let layout = device.pipeline_layout("tiles", &[*set_layout])?;
        let pipeline = offscreen.pipeline("tiles", (spirv!("screen.vert"), spirv!("tiles.frag")), *layout)?;
        let set = DescriptorAllocator::new(device).create("emblems", *set_layout, &descriptors)?;
        let mut commands = Commands::new(device, "bindless")?;
        let raw = commands.begin()?;
        uploads.record(raw);
        offscreen.begin(raw)?;
        vulkan.cmd_bind_pipeline(raw, PipelineBindPoint::GRAPHICS, *pipeline);
        vulkan.cmd_bind_descriptor_sets(raw, PipelineBindPoint::GRAPHICS, *layout, 0, &[set.raw()], &[]);
        vulkan.cmd_push_constants(
            raw,
            *layout,
            vk::ShaderStageFlags::ALL,
            0,
            bytemuck::bytes_of(&offscreen.aspect_scale()),
        );
        vulkan.cmd_draw(raw, 4, 1, 0, 0);
        vulkan.cmd_end_rendering(raw);
        offscreen.finish(&mut commands, raw)
    }
}
