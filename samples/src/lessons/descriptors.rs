//! A set's layout says what a shader takes, and each set points to one choice of it. Here one pipeline draws
//! many discs, each with a set that points to its own range of one buffer.

use std::sync::Arc;

use anyhow::Result;
use lavis::{
    ash::vk::{self, DescriptorType, PipelineBindPoint},
    glam::Vec2,
    gpu::{Commands, Descriptor, DescriptorAllocator, DescriptorSet, Device, Owned, Staging},
};

use super::{
    LessonContext,
    helpers::stages,
    offscreen::{Offscreen, PALETTE},
};
use crate::shaders::{Disc, disc};

const COUNT: u32 = 89;
/// In radians. It spreads the discs evenly, like a sunflower's seeds.
const GOLDEN_ANGLE: f32 = 2.399_963;

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    let mut offscreen = Offscreen::new(context)?;
    let mut pipeline = DiscPipeline::new(&context.device, &offscreen)?;
    let mut staging = Staging::new(&context.device);
    let set_for = |number: u32| {
        let reach = ((number as f32 + 0.5) / COUNT as f32).sqrt();
        let center = Vec2::from_angle(number as f32 * GOLDEN_ANGLE) * reach * 0.85;
        let disc = pipeline.disc(center, 0.035 + 0.035 * reach, PALETTE[number as usize % 3]);
        let staged = staging.push(bytemuck::bytes_of(&disc))?;
        pipeline.set(vk::DescriptorBufferInfo {
            buffer: staged.buffer,
            offset: staged.offset,
            range: staged.size,
        })
    };
    let sets = (0..COUNT).map(set_for).collect::<Result<Vec<_>>>()?;

    let mut commands = Commands::new(&context.device, "descriptors")?;
    let raw = commands.begin()?;
    // SAFETY: the sets and what they point to live until `finish` has waited.
    unsafe {
        offscreen.begin(raw)?;
        sets.iter().for_each(|set| pipeline.draw(raw, set));
        context.device.raw().cmd_end_rendering(raw);
        offscreen.finish(&mut commands, raw)
    }
}

/// The pipeline that draws a disc, and its sets.
pub struct DiscPipeline {
    pipeline: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    set_layout: Owned<vk::DescriptorSetLayout>,
    sets: DescriptorAllocator,
    aspect_scale: Vec2,
}

impl DiscPipeline {
    pub fn new(device: &Arc<Device>, offscreen: &Offscreen) -> Result<Self> {
        let binding = vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(DescriptorType::UNIFORM_BUFFER)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::VERTEX);

        // SAFETY: that binding is the one that `disc.vert` declares.
        unsafe {
            let set_layout = device.descriptor_set_layout("disc", &[binding])?;
            let layout = device.pipeline_layout("disc", &[*set_layout])?;
            let pipeline = offscreen.pipeline("disc", stages(&disc::PROGRAM)?, *layout)?;
            let sets = DescriptorAllocator::new(device);
            Ok(Self { pipeline, layout, set_layout, sets, aspect_scale: offscreen.aspect_scale() })
        }
    }

    pub fn disc(&self, center: Vec2, radius: f32, color: [f32; 4]) -> Disc {
        Disc { color: color.into(), center: center * self.aspect_scale, radii: radius * self.aspect_scale }
    }

    /// A set that points to a range which holds a `Disc`.
    pub fn set(&mut self, range: vk::DescriptorBufferInfo) -> Result<DescriptorSet> {
        let descriptor = Descriptor::buffer(0, DescriptorType::UNIFORM_BUFFER, range);
        // SAFETY: it fits the layout's only binding.
        Ok(unsafe { self.sets.create("disc", *self.set_layout, &[descriptor]) }?)
    }

    pub unsafe fn draw(&self, commands: vk::CommandBuffer, set: &DescriptorSet) {
        let vulkan = self.pipeline.device().raw();
        // SAFETY: the caller is rendering to the offscreen image.
        unsafe {
            vulkan.cmd_bind_pipeline(commands, PipelineBindPoint::GRAPHICS, *self.pipeline);
            vulkan.cmd_bind_descriptor_sets(
                commands,
                PipelineBindPoint::GRAPHICS,
                *self.layout,
                0,
                &[set.raw()],
                &[],
            );
            vulkan.cmd_draw(commands, 4, 1, 0, 0);
        }
    }
}
