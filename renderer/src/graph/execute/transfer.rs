//! Passes that only clear or copy.

use ash::vk;

use crate::{
    Error,
    graph::{Access, Buffer, Graph, Image},
};

impl Graph<'_> {
    /// Adds a pass that fills a floating-point or normalized image; a depth image takes `value[0]`, and its stencil 0.
    pub fn clear_image(&mut self, name: &'static str, image: Image, value: [f32; 4]) {
        self.pass(name).image(image, Access::TRANSFER_WRITE).record(move |recorder| {
            let (target, layout) = (recorder.image(image)?, Access::TRANSFER_WRITE.layout);
            let (device, commands) = (recorder.device().raw(), recorder.raw());
            let part = target.desc().subresources(image.mips, image.layers);
            // SAFETY: the graph has put this part of the image in this layout.
            unsafe {
                if part.aspect_mask != vk::ImageAspectFlags::COLOR {
                    let value = vk::ClearDepthStencilValue { depth: value[0], stencil: 0 };
                    device.cmd_clear_depth_stencil_image(commands, target.raw(), layout, &value, &[part]);
                } else {
                    device.cmd_clear_color_image(
                        commands,
                        target.raw(),
                        layout,
                        &vk::ClearColorValue { float32: value },
                        &[part],
                    );
                }
            }
            Ok(())
        });
    }

    /// Adds a pass that fills a buffer with one word.
    pub fn clear_buffer(&mut self, name: &'static str, buffer: Buffer, word: u32) {
        self.pass(name).buffer(buffer, Access::TRANSFER_WRITE).record(move |recorder| {
            let range = recorder.buffer(buffer)?;
            // SAFETY: the range is the buffer's own.
            unsafe {
                recorder.device().raw().cmd_fill_buffer(
                    recorder.raw(),
                    range.buffer,
                    range.offset,
                    range.range & !3,
                    word,
                )
            };
            Ok(())
        });
    }

    /// Adds a pass that copies the first level of `from` to that of `to`. Their formats and sizes must match.
    pub fn copy_image(&mut self, name: &'static str, from: Image, to: Image) {
        if (self.format(from), from.extent(), from.layer_count())
            != (self.format(to), to.extent(), to.layer_count())
        {
            self.fail(Error::Pass { pass: name, resource: "its target", cause: "it is not like the source" });
        }
        let (from, to) = (from.mip(from.mips[0].into()), to.mip(to.mips[0].into()));
        let (read, write) = (Access::TRANSFER_READ, Access::TRANSFER_WRITE);
        self.pass(name).image(from, read).image(to, write).record(move |recorder| {
            let (source, target) = (recorder.image(from)?, recorder.image(to)?);
            let region = vk::ImageCopy::default()
                .src_subresource(first_level(source, from))
                .dst_subresource(first_level(target, to))
                .extent(extent(from));
            // SAFETY: the images match, and the graph has put them in these layouts.
            unsafe {
                recorder.device().raw().cmd_copy_image(
                    recorder.raw(),
                    source.raw(),
                    read.layout,
                    target.raw(),
                    write.layout,
                    &[region],
                )
            };
            Ok(())
        });
    }

    /// Adds a pass that copies all of one buffer to the start of another, as far as that has room.
    pub(crate) fn copy_buffer(&mut self, name: &'static str, from: Buffer, to: Buffer) {
        self.copy_regions(
            name,
            from,
            to,
            smallvec::smallvec![vk::BufferCopy::default().size(vk::WHOLE_SIZE)],
        );
    }

    /// Adds a pass that copies regions, which must not overlap in `to`. Each must start within both buffers.
    pub(crate) fn copy_regions(
        &mut self,
        name: &'static str,
        from: Buffer,
        to: Buffer,
        mut regions: smallvec::SmallVec<[vk::BufferCopy; 1]>,
    ) {
        self.pass(name).buffer(from, Access::TRANSFER_READ).buffer(to, Access::TRANSFER_WRITE).record(
            move |recorder| {
                let (source, target) = (recorder.buffer(from)?, recorder.buffer(to)?);
                for region in &mut regions {
                    *region = vk::BufferCopy {
                        src_offset: source.offset + region.src_offset,
                        dst_offset: target.offset + region.dst_offset,
                        size: region
                            .size
                            .min(source.range - region.src_offset)
                            .min(target.range - region.dst_offset),
                    };
                }
                let (device, commands) = (recorder.device().raw(), recorder.raw());
                // SAFETY: the regions lie within both.
                unsafe { device.cmd_copy_buffer(commands, source.buffer, target.buffer, &regions) };
                Ok(())
            },
        );
    }

    /// Adds a pass that fills `to`, which has one level and one layer, with one element of `texels` for each texel.
    pub(crate) fn write_image<T: bytemuck::Pod>(&mut self, name: &'static str, texels: &[T], to: Image) {
        let (from, write) = (self.data(name, texels), Access::TRANSFER_WRITE);
        self.pass(name).buffer(from, Access::TRANSFER_READ).image(to, write).record(move |recorder| {
            let (source, target) = (recorder.buffer(from)?, recorder.image(to)?);
            let region = vk::BufferImageCopy::default()
                .buffer_offset(source.offset)
                .image_subresource(first_level(target, to))
                .image_extent(extent(to));
            let (device, commands) = (recorder.device().raw(), recorder.raw());
            // SAFETY: the graph has put the image in this layout, and the buffer holds all of its texels.
            unsafe {
                device.cmd_copy_buffer_to_image(
                    commands,
                    source.buffer,
                    target.raw(),
                    write.layout,
                    &[region],
                )
            };
            Ok(())
        });
    }

    /// Adds a pass that copies the first level of `from` into `to`, row after row. `to` must have room.
    /// Of depth and stencil it copies depth.
    pub fn read_image(&mut self, name: &'static str, from: Image, to: Buffer) {
        let (from, read) = (from.mip(from.mips[0].into()), Access::TRANSFER_READ);
        self.pass(name).image(from, read).buffer(to, Access::TRANSFER_WRITE).record(move |recorder| {
            let (source, target) = (recorder.image(from)?, recorder.buffer(to)?);
            let region = vk::BufferImageCopy::default()
                .buffer_offset(target.offset)
                .image_subresource(first_level(source, from).aspect_mask(source.desc().read_aspect()))
                .image_extent(extent(from));
            // SAFETY: the graph has put the image in this layout; whoever records the frame vouches for the room.
            unsafe {
                recorder.device().raw().cmd_copy_image_to_buffer(
                    recorder.raw(),
                    source.raw(),
                    read.layout,
                    target.buffer,
                    &[region],
                )
            };
            Ok(())
        });
    }
}

fn first_level(image: &crate::gpu::Image, part: Image) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers {
        aspect_mask: image.desc().aspect(),
        mip_level: part.mips[0].into(),
        base_array_layer: part.layers[0].into(),
        layer_count: part.layer_count(),
    }
}

fn extent(image: Image) -> vk::Extent3D {
    let [width, height, depth] = image.extent();
    vk::Extent3D { width, height, depth }
}
