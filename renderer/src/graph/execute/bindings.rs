//! A pass's descriptor sets and push constants, whose binding is deferred until its first pipeline is bound.
//!
//! So a pass that draws nothing binds nothing. Lavapipe 22 crashes when a query begins after a stage has been given
//! these and no pipeline, which is also why constants go only to the program's own stages.

use ash::vk::{self, PipelineBindPoint as Point, ShaderStageFlags as Stages};
use lavis_shaders::Program;

use crate::gpu::Device;

pub(super) fn pushed_stages(program: &Program) -> Stages {
    if program.compute.is_some() { Stages::COMPUTE } else { Stages::VERTEX | Stages::FRAGMENT }
}

pub(super) struct Bindings<'a> {
    vulkan: &'a ash::Device,
    commands: vk::CommandBuffer,
    layout: vk::PipelineLayout,
    stages: Stages,
    point: Point,
    /// The sets by their numbers, and the constants, until there is a pipeline.
    waiting: Option<([Option<vk::DescriptorSet>; 4], [u8; 128])>,
}

impl<'a> Bindings<'a> {
    /// `layout` must be the program's.
    pub fn new(
        device: &'a Device,
        commands: vk::CommandBuffer,
        program: &Program,
        layout: vk::PipelineLayout,
    ) -> Self {
        let point = if program.compute.is_some() { Point::COMPUTE } else { Point::GRAPHICS };
        Self {
            vulkan: device.raw(),
            commands,
            layout,
            stages: pushed_stages(program),
            point,
            waiting: Some(([None; 4], [0; 128])),
        }
    }

    /// The set must fit the layout, and live until the frame has finished.
    pub unsafe fn set(&mut self, number: u32, set: vk::DescriptorSet) {
        match &mut self.waiting {
            Some((sets, _)) => sets[number as usize] = Some(set),
            // SAFETY: the caller's promise.
            None => unsafe {
                self.vulkan.cmd_bind_descriptor_sets(
                    self.commands,
                    self.point,
                    self.layout,
                    number,
                    &[set],
                    &[],
                )
            },
        }
    }

    pub fn push(&mut self, offset: u32, bytes: &[u8]) {
        match &mut self.waiting {
            Some((_, all)) => {
                all.iter_mut().skip(offset as usize).zip(bytes).for_each(|(to, from)| *to = *from)
            }
            // SAFETY: every layout has 128 bytes for these stages.
            None => unsafe {
                self.vulkan.cmd_push_constants(self.commands, self.layout, self.stages, offset, bytes)
            },
        }
    }

    /// The pipeline must be the program's, and suit the pass's targets.
    pub unsafe fn pipeline(&mut self, pipeline: vk::Pipeline) {
        // SAFETY: the caller's promise, and that which came with each set.
        unsafe {
            self.vulkan.cmd_bind_pipeline(self.commands, self.point, pipeline);
            if let Some((sets, constants)) = self.waiting.take() {
                (0..)
                    .zip(sets)
                    .filter_map(|(number, set)| Some((number, set?)))
                    .for_each(|(number, set)| self.set(number, set));
                self.push(0, &constants);
            }
        }
    }
}
