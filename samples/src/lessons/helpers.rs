//! Vulkan structs that the low-level lessons fill in the same way each time.

use anyhow::{Context, Result};
use lavis::{
    ash::vk,
    gpu::{Buffer, Image, ViewDesc},
    shaders::Program,
};

/// A program's vertex and fragment shaders.
pub fn stages(program: &Program) -> Result<(&[u8], &[u8])> {
    program.vertex.zip(program.fragment).context("a shader is missing")
}

/// Binding 0 of a set.
pub fn binding(
    kind: vk::DescriptorType,
    stages: vk::ShaderStageFlags,
) -> vk::DescriptorSetLayoutBinding<'static> {
    vk::DescriptorSetLayoutBinding::default().descriptor_type(kind).descriptor_count(1).stage_flags(stages)
}

/// A descriptor's range over all of a buffer.
pub fn whole(buffer: &Buffer) -> vk::DescriptorBufferInfo {
    vk::DescriptorBufferInfo::default().buffer(buffer.raw()).range(buffer.size())
}

/// A view of the first mip level and layer.
pub fn view_2d(image: &Image) -> Result<vk::ImageView> {
    let format = image.desc().format;
    Ok(image.view(ViewDesc { kind: vk::ImageViewType::TYPE_2D, format, mips: [0, 1], layers: [0, 1] })?)
}

/// One mip level of a color image, as a copy or a blit takes it.
pub fn level(mip: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(mip)
        .layer_count(1)
}

/// The corners of a rectangle, as a blit takes them.
pub fn corners([x, y]: [u32; 2], [width, height]: [u32; 2]) -> [vk::Offset3D; 2] {
    [[x, y, 0], [x + width, y + height, 1]].map(|[x, y, z]| vk::Offset3D {
        x: x as i32,
        y: y as i32,
        z: z as i32,
    })
}
