//! Records one pass. Each `unsafe` block here rests on the promises made to `Graph::record`.

use ash::vk;
use lavis_shaders::{Buffer, Image};

use super::{
    bindings::Bindings,
    pipeline_key::{Recipe, Variant},
    pipelines::Pipelines,
    sets::{Sets, attachment_view},
};
use crate::{
    Error, Result,
    gpu::{self, Device, Uploads},
    graph::{
        Record,
        declared::{Attachment, Bound, Declared, DeclaredPass, Shader, Targets, Work},
    },
};

/// What a pass records through. It reaches only the resources that the pass declared.
pub struct Recorder<'a> {
    device: &'a Device,
    commands: vk::CommandBuffer,
    declared: &'a Declared,
    index: usize,
    pass: &'a DeclaredPass,
    pipelines: &'a mut Pipelines,
    /// `None` in a pass that has no shader.
    bindings: Option<Bindings<'a>>,
    /// Whether draws are left out, because their pipeline is being built.
    is_waiting: bool,
    pub(super) draw_calls: u32,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(
        device: &'a Device,
        commands: vk::CommandBuffer,
        declared: &'a Declared,
        index: usize,
        pipelines: &'a mut Pipelines,
    ) -> Self {
        Self {
            device,
            commands,
            declared,
            index,
            pass: &declared.passes[index],
            pipelines,
            bindings: None,
            is_waiting: false,
            draw_calls: 0,
        }
    }

    pub(super) fn run(&mut self, sets: &mut Sets, uploads: &[Uploads], record: Option<Record>) -> Result<()> {
        match (&self.pass.work, &self.pass.shader) {
            (Work::Dispatch([x, y, z]), Some(shader)) => {
                self.bind_arguments(sets, shader)?;
                record.map_or(Ok(()), |bind_material| bind_material.run(self))?;
                let Some(pipeline) = self.pipelines.pipeline(Recipe::for_dispatch(shader))? else {
                    return Ok(());
                };
                // SAFETY: the shader's sets and constants are bound.
                unsafe {
                    self.bindings.iter_mut().for_each(|bindings| bindings.pipeline(pipeline));
                    self.device.raw().cmd_dispatch(self.commands, *x, *y, *z);
                }
                Ok(())
            }
            (Work::Raster(targets), Some(shader)) => {
                self.bind_arguments(sets, shader)?;
                self.begin_rendering(targets)?;
                let recorded = match record {
                    Some(record) => record.run(self),
                    None => self.bind_pipeline(&Variant::default()).map(|()| self.draw(0..3, 0..1)),
                };
                // SAFETY: rendering was begun above.
                unsafe { self.device.raw().cmd_end_rendering(self.commands) };
                recorded
            }
            (Work::Uploads, _) => {
                // SAFETY: the frame holds the uploads and their targets until it has finished.
                uploads.iter().for_each(|uploads| unsafe { uploads.record(self.commands) });
                Ok(())
            }
            _ => record.map_or(Ok(()), |record| record.run(self)),
        }
    }

    fn bind_arguments(&mut self, sets: &mut Sets, shader: &Shader) -> Result<()> {
        let layout = self.pipelines.layout(shader.program, shader.aliases)?;
        let bindings =
            self.bindings.insert(Bindings::new(self.device, self.commands, shader.program, *layout.pipeline));
        let arguments = &self.declared.arguments[shader.arguments.clone()];
        let mut given = shader.aliases.owners(shader.program.slots.iter().zip(arguments)).peekable();
        while let Some(number) = given.peek().map(|(slot, _)| slot.set) {
            let own = std::iter::from_fn(|| given.next_if(|(slot, _)| slot.set == number));
            let set = sets.get(self.pass.name, *layout.sets[number as usize], own, &self.declared.bound)?;
            // SAFETY: the set has this layout, and is kept until the frame has finished.
            unsafe { bindings.set(number, set) };
        }
        self.push(0, &shader.pushed);
        Ok(())
    }

    fn begin_rendering(&mut self, targets: &Targets) -> Result<()> {
        let mut extent = vk::Extent2D::default();
        let mut describe = |target: &Attachment| -> Result<_> {
            [extent.width, extent.height] = target.image.size();
            Ok(vk::RenderingAttachmentInfo::default()
                .image_view(attachment_view(self.image(target.image)?, target.image)?)
                .image_layout(target.access.layout)
                .load_op(target.load)
                .store_op(if target.access.writes() {
                    vk::AttachmentStoreOp::STORE
                } else {
                    vk::AttachmentStoreOp::NONE
                })
                .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32: target.clear } }))
        };
        let (mut colors, mut count) = ([vk::RenderingAttachmentInfo::default(); 4], 0);
        for target in targets.colors.iter().flatten() {
            colors[count] = describe(target)?;
            count += 1;
        }
        let depth = targets.depth.as_ref().map(describe).transpose()?;
        let area = targets.area.unwrap_or(extent.into());
        let mut info =
            vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors[..count]);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        // SAFETY: the graph has put the targets in these layouts.
        unsafe { self.device.raw().cmd_begin_rendering(self.commands, &info) };
        self.set_viewport(extent.into());
        self.set_scissor(targets.scissor.unwrap_or(area));
        self.set_culling(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        Ok(())
    }

    /// The device.
    pub fn device(&self) -> &'a Device {
        self.device
    }

    /// The command buffer, for anything that the other methods do not record.
    pub fn raw(&self) -> vk::CommandBuffer {
        self.commands
    }

    /// The image behind a handle.
    pub fn image(&self, image: Image) -> Result<&'a gpu::Image> {
        self.declared_resource(image.index, Bound::image)
    }

    /// A flat view of a handle's first mip level and layer, as an attachment takes it.
    pub fn view(&self, image: Image) -> Result<vk::ImageView> {
        attachment_view(self.image(image)?, image.first())
    }

    /// The buffer and range behind a handle.
    pub fn buffer(&self, buffer: Buffer) -> Result<vk::DescriptorBufferInfo> {
        Ok(self.declared_resource(buffer.index, Bound::buffer)?.0)
    }

    fn declared_resource<T>(&self, index: u32, part: impl FnOnce(&'a Bound) -> Option<T>) -> Result<T> {
        let is_declared = self.declared.shape.uses_of(self.index).iter().any(|used| used.resource == index);
        is_declared.then(|| part(&self.declared.bound[index as usize])).flatten().ok_or_else(|| Error::Pass {
            pass: self.pass.name,
            resource: self.declared.names.get(index as usize).unwrap_or(&"a resource"),
            cause: "the pass did not declare it",
        })
    }

    /// Binds a pipeline of the pass's program, building it on first use.
    pub fn bind_pipeline(&mut self, variant: &Variant) -> Result<()> {
        let (Work::Raster(targets), Some(shader)) = (&self.pass.work, &self.pass.shader) else {
            return Err(Error::Pass {
                pass: self.pass.name,
                resource: "a pipeline",
                cause: "the pass does not draw",
            });
        };
        let recipe = Recipe::for_draw(shader, targets, variant).map_err(|resource| Error::Pass {
            pass: self.pass.name,
            resource,
            cause: "a surface function is not given it",
        })?;
        let pipeline = self.pipelines.pipeline(recipe)?;
        self.is_waiting = pipeline.is_none();
        let Some(pipeline) = pipeline else { return Ok(()) };
        // SAFETY: the pipeline was built for this pass's targets.
        unsafe { self.bindings.iter_mut().for_each(|bindings| bindings.pipeline(pipeline)) };
        Ok(())
    }

    /// Binds set 3, if the program reads it. The set must live until the frame has finished.
    pub(crate) fn bind_material(&mut self, set: &gpu::DescriptorSet) {
        if self.pass.shader.as_ref().is_some_and(|shader| shader.program.has_material) {
            // SAFETY: the program's layout has the material's as set 3.
            self.bindings.iter_mut().for_each(|bindings| unsafe { bindings.set(3, set.raw()) });
        }
    }

    /// Sets the push constant at `offset`, such as one named `draw_*`.
    pub fn push(&mut self, offset: u32, value: &impl bytemuck::Pod) {
        self.bindings.iter_mut().for_each(|bindings| bindings.push(offset, bytemuck::bytes_of(value)));
    }

    /// Binds a vertex buffer.
    pub fn bind_vertices(&mut self, binding: u32, buffer: Buffer) -> Result<()> {
        let range = self.buffer(buffer)?;
        // SAFETY: the buffer was declared, and allows every usage.
        unsafe {
            self.device.raw().cmd_bind_vertex_buffers(
                self.commands,
                binding,
                &[range.buffer],
                &[range.offset],
            )
        };
        Ok(())
    }

    /// Binds 32-bit indices.
    pub fn bind_indices(&mut self, buffer: Buffer) -> Result<()> {
        let range = self.buffer(buffer)?;
        // SAFETY: the buffer was declared, and allows every usage.
        unsafe {
            self.device.raw().cmd_bind_index_buffer(
                self.commands,
                range.buffer,
                range.offset,
                vk::IndexType::UINT32,
            )
        };
        Ok(())
    }

    /// Maps clip space onto `area`.
    pub fn set_viewport(&mut self, vk::Rect2D { offset, extent }: vk::Rect2D) {
        let (x, y, width, height) =
            (offset.x as f32, offset.y as f32, extent.width as f32, extent.height as f32);
        let viewport = vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 };
        // SAFETY: the state is dynamic in every pipeline.
        unsafe { self.device.raw().cmd_set_viewport(self.commands, 0, &[viewport]) };
    }

    /// Draws only within `area`.
    pub fn set_scissor(&mut self, area: vk::Rect2D) {
        // SAFETY: the state is dynamic in every pipeline.
        unsafe { self.device.raw().cmd_set_scissor(self.commands, 0, &[area]) };
    }

    /// Chooses which faces are dropped, and which winding is the front.
    pub fn set_culling(&mut self, dropped: vk::CullModeFlags, front: vk::FrontFace) {
        // SAFETY: the state is dynamic in every pipeline.
        unsafe {
            self.device.raw().cmd_set_cull_mode(self.commands, dropped);
            self.device.raw().cmd_set_front_face(self.commands, front);
        }
    }

    /// Draws without indices.
    pub fn draw(&mut self, vertices: std::ops::Range<u32>, instances: std::ops::Range<u32>) {
        self.draw_calls += 1;
        // SAFETY: the ranges are the pass's to keep in bounds.
        unsafe {
            self.device.raw().cmd_draw(
                self.commands,
                vertices.len() as u32,
                instances.len() as u32,
                vertices.start,
                instances.start,
            )
        };
    }

    /// Draws with indices, each added to `first_vertex`.
    pub fn draw_indexed(
        &mut self,
        indices: std::ops::Range<u32>,
        first_vertex: u32,
        instances: std::ops::Range<u32>,
    ) {
        if self.is_waiting {
            return;
        }
        self.draw_calls += 1;
        let (index_count, instance_count) = (indices.len() as u32, instances.len() as u32);
        // SAFETY: the ranges are the pass's to keep in bounds.
        unsafe {
            self.device.raw().cmd_draw_indexed(
                self.commands,
                index_count,
                instance_count,
                indices.start,
                first_vertex as i32,
                instances.start,
            )
        };
    }

    /// Draws a range of the `VkDrawIndirectCommand`s in `buffer`.
    pub fn draw_indirect(&mut self, buffer: Buffer, draws: std::ops::Range<u32>) -> Result<()> {
        self.indirect::<vk::DrawIndirectCommand>(ash::Device::cmd_draw_indirect, buffer, draws)
    }

    /// Draws a range of the `VkDrawIndexedIndirectCommand`s in `buffer`.
    pub fn draw_indexed_indirect(&mut self, buffer: Buffer, draws: std::ops::Range<u32>) -> Result<()> {
        self.indirect::<vk::DrawIndexedIndirectCommand>(ash::Device::cmd_draw_indexed_indirect, buffer, draws)
    }

    /// Draws as many from the start of that range as word `index` of `counts` says.
    pub(crate) fn draw_indexed_indirect_count(
        &mut self,
        buffer: Buffer,
        draws: std::ops::Range<u32>,
        counts: Buffer,
        index: u32,
    ) -> Result<()> {
        let (stride, buffer, counts) =
            (size_of::<vk::DrawIndexedIndirectCommand>() as u32, self.buffer(buffer)?, self.buffer(counts)?);
        if !self.is_waiting {
            self.draw_calls += 1;
            let (offset, count_offset) = (
                buffer.offset + u64::from(draws.start) * u64::from(stride),
                counts.offset + 4 * u64::from(index),
            );
            // SAFETY: the caller has checked the capability, and the ranges are the pass's to keep in bounds.
            unsafe {
                self.device.raw().cmd_draw_indexed_indirect_count(
                    self.commands,
                    buffer.buffer,
                    offset,
                    counts.buffer,
                    count_offset,
                    draws.len() as u32,
                    stride,
                );
            }
        }
        Ok(())
    }

    fn indirect<Command>(
        &mut self,
        record: unsafe fn(&ash::Device, vk::CommandBuffer, vk::Buffer, u64, u32, u32),
        buffer: Buffer,
        draws: std::ops::Range<u32>,
    ) -> Result<()> {
        let stride = size_of::<Command>() as u32;
        let (range, max_count) = (self.buffer(buffer)?, self.device.limits().max_draw_indirect_count);
        if self.is_waiting {
            return Ok(());
        }
        for first in draws.clone().step_by(max_count as usize) {
            self.draw_calls += 1;
            let (offset, count) =
                (range.offset + u64::from(first) * u64::from(stride), max_count.min(draws.end - first));
            // SAFETY: the ranges are the pass's to keep in bounds.
            unsafe { record(self.device.raw(), self.commands, range.buffer, offset, count, stride) };
        }
        Ok(())
    }
}
