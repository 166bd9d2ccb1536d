//! Copies to buffers and images, gathered now and recorded later.

use std::{ops::Range, sync::Arc};

use ash::vk;
use glam::{UVec2, UVec3};

use super::{Access, Buffer, Device, Image, Staged, Staging, image_barrier, memory_barrier};
use crate::{Error, Result};

enum Step {
    Copy { from: vk::Buffer, to: vk::Buffer, regions: Range<usize> },
    Fill { image: Arc<Image>, levels: Vec<Staged> },
    ImageCopy { from: Arc<Image>, to: Arc<Image> },
    Patch { image: Arc<Image>, corner: [u32; 2], size: [u32; 2], texels: Staged },
    Barrier,
}

/// Copies waiting to be recorded, with their data. They can be recorded again if a frame is abandoned.
///
/// The buffers named in them must live until they have run. Barriers round buffers are the caller's.
pub struct Uploads {
    device: Arc<Device>,
    staging: Staging,
    steps: Vec<Step>,
    regions: Vec<vk::BufferCopy>,
}

impl Uploads {
    /// No copies yet.
    pub fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), staging: Staging::new(device), steps: Vec::new(), regions: Vec::new() }
    }

    /// Whether there is nothing to record.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The bytes staged so far.
    pub fn staged_bytes(&self) -> u64 {
        self.staging.used()
    }

    /// Writes `bytes` at `offset`.
    pub fn write(&mut self, to: &Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        if !bytes.is_empty() {
            let staged = self.staging.push(bytes)?;
            self.add_copy(
                staged.buffer,
                to.raw(),
                vk::BufferCopy { src_offset: staged.offset, dst_offset: offset, size: staged.size },
            );
        }
        Ok(())
    }

    /// Writes a row of a table at each of `rows`, which must not repeat. Neighbors are copied together.
    pub fn scatter<T: bytemuck::Pod>(
        &mut self,
        to: &Buffer,
        rows: &[u32],
        mut value: impl FnMut(u32) -> T,
    ) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let size = size_of::<T>() as u64;
        let (staged, space) = self.staging.reserve(rows.len() as u64 * size)?;
        for (row, bytes) in rows.iter().zip(space.chunks_exact_mut(size as usize)) {
            bytes.copy_from_slice(bytemuck::bytes_of(&value(*row)));
        }
        for (src_offset, row) in (staged.offset..).step_by(size as usize).zip(rows) {
            self.add_copy(
                staged.buffer,
                to.raw(),
                vk::BufferCopy { src_offset, dst_offset: u64::from(*row) * size, size },
            );
        }
        Ok(())
    }

    /// Copies a range of bytes to the same place in another buffer.
    pub fn copy(&mut self, from: &Buffer, to: &Buffer, bytes: Range<u64>) {
        self.copy_to(from, bytes.clone(), to, bytes.start);
    }

    /// Copies a range of bytes to `offset` in another buffer, or to where it does not overlap in the same one.
    pub(crate) fn copy_to(&mut self, from: &Buffer, bytes: Range<u64>, to: &Buffer, offset: u64) {
        if !bytes.is_empty() {
            let size = bytes.end - bytes.start;
            self.add_copy(
                from.raw(),
                to.raw(),
                vk::BufferCopy { src_offset: bytes.start, dst_offset: offset, size },
            );
        }
    }

    /// Fills a new 2D image from one that differs only in format. `from` must be [`Access::SAMPLED`], and
    /// both are left so.
    pub(crate) fn copy_image(&mut self, from: Arc<Image>, to: Arc<Image>) {
        self.steps.push(Step::ImageCopy { from, to });
    }

    /// Orders the copies that follow after those so far, for when they touch the same bytes.
    #[doc(alias = "barrier")]
    pub fn fence(&mut self) {
        if !matches!(self.steps.last(), None | Some(Step::Barrier)) {
            self.steps.push(Step::Barrier);
        }
    }

    /// Fills a new image's first levels, blits the rest from them, and leaves it [`Access::SAMPLED`].
    pub fn fill_image(&mut self, image: Arc<Image>, levels: &[impl AsRef<[u8]>]) -> Result<()> {
        if levels.is_empty() || levels.len() > image.desc().mips as usize {
            return Err(Error::Misuse("an upload needs between one and all of its image's levels".into()));
        }
        let levels = levels.iter().map(|bytes| self.staging.push(bytes.as_ref())).collect::<Result<_>>()?;
        self.steps.push(Step::Fill { image, levels });
        Ok(())
    }

    /// Rewrites a rectangle of a 2D image, and the mip levels over it. It must be [`Access::SAMPLED`], and is left so.
    pub(crate) fn patch_image(
        &mut self,
        image: Arc<Image>,
        corner: [u32; 2],
        size: [u32; 2],
        bytes: &[u8],
    ) -> Result<()> {
        let texels = self.staging.push(bytes)?;
        self.steps.push(Step::Patch { image, corner, size, texels });
        Ok(())
    }

    /// Forgets the copies, once they have run.
    pub fn reset(&mut self) {
        self.steps.clear();
        self.regions.clear();
        self.staging.reset();
    }

    fn add_copy(&mut self, source: vk::Buffer, target: vk::Buffer, region: vk::BufferCopy) {
        match (self.steps.last_mut(), self.regions.last_mut()) {
            (Some(Step::Copy { from, to, regions }), Some(last)) if (*from, *to) == (source, target) => {
                if (last.src_offset + last.size, last.dst_offset + last.size)
                    == (region.src_offset, region.dst_offset)
                {
                    last.size += region.size;
                    return;
                }
                regions.end += 1;
            }
            _ => self.steps.push(Step::Copy {
                from: source,
                to: target,
                regions: self.regions.len()..self.regions.len() + 1,
            }),
        }
        self.regions.push(region);
    }

    /// Records the copies, and then a barrier that orders later copies after them.
    ///
    /// # Safety
    /// `commands` must be recording, outside rendering. Each copy must fit its target, and `self` and the
    /// targets must live until the commands have run.
    pub unsafe fn record(&self, commands: vk::CommandBuffer) {
        let barrier =
            [memory_barrier(Access::TRANSFER_WRITE, Access::TRANSFER_READ | Access::TRANSFER_WRITE)];
        for step in self.steps.iter().chain([&Step::Barrier]) {
            // SAFETY: the caller's promise.
            unsafe {
                match step {
                    Step::Copy { from, to, regions } => self.device.raw().cmd_copy_buffer(
                        commands,
                        *from,
                        *to,
                        &self.regions[regions.clone()],
                    ),
                    Step::Fill { image, levels } => {
                        let [width, height, _] = image.desc().extent;
                        self.record_image_upload(
                            commands,
                            image,
                            levels,
                            [UVec2::ZERO, UVec2::new(width, height)],
                            Access::NONE,
                        )
                    }
                    Step::Patch { image, corner, size, texels } => {
                        let area = [UVec2::from(*corner), UVec2::from(*corner) + UVec2::from(*size)];
                        self.record_image_upload(
                            commands,
                            image,
                            std::slice::from_ref(texels),
                            area,
                            Access::SAMPLED,
                        )
                    }
                    Step::ImageCopy { from, to } => self.device.record_image_copy(commands, from, to),
                    Step::Barrier => self.device.record_barriers(commands, &barrier, &[]),
                }
            }
        }
    }

    /// Writes the texels between two corners of the first levels, and blits the rest from them.
    unsafe fn record_image_upload(
        &self,
        commands: vk::CommandBuffer,
        image: &Image,
        given: &[Staged],
        [low, high]: [UVec2; 2],
        before: Access,
    ) {
        let (device, desc, raw) = (self.device.raw(), image.desc(), image.raw());
        let (read, write) = (Access::TRANSFER_READ, Access::TRANSFER_WRITE);
        let level = |mip_level| vk::ImageSubresourceLayers {
            aspect_mask: desc.aspect(),
            mip_level,
            base_array_layer: 0,
            layer_count: desc.layers,
        };
        let sides = |mip: u32| (UVec3::from(desc.extent) >> mip).max(UVec3::ONE);
        // A level's part of the area, in the texels of level `unit`. Past an odd side, texels no longer nest.
        let corners = |mip: u32, unit: u32| {
            let nests = (sides(mip).truncate() << mip).cmpeq(sides(0).truncate());
            let scaled = [low >> mip, (high + (1 << mip) - 1) >> mip].map(|corner| corner << (mip - unit));
            let ends = [(scaled[0], UVec3::ZERO), (scaled[1], sides(unit))];
            let ends = ends
                .map(|(part, whole)| UVec2::select(nests, part, whole.truncate()).extend(whole.z).as_ivec3());
            ends.map(|end| vk::Offset3D { x: end.x, y: end.y, z: end.z })
        };
        let change = |part, from, to| [image_barrier(raw, part, from, to)];
        // SAFETY: the caller's promise; each level is written, made readable, and then read for the next.
        unsafe {
            self.device.record_barriers(commands, &[], &change(desc.whole(), before, write));
            for mip in 0..desc.mips {
                if let Some(staged) = given.get(mip as usize) {
                    let [start, end] = corners(mip, mip);
                    let [width, height, depth] =
                        [end.x - start.x, end.y - start.y, end.z].map(|side| side as u32);
                    let region = vk::BufferImageCopy::default()
                        .buffer_offset(staged.offset)
                        .image_subresource(level(mip))
                        .image_offset(start)
                        .image_extent(vk::Extent3D { width, height, depth });
                    device.cmd_copy_buffer_to_image(commands, staged.buffer, raw, write.layout, &[region]);
                } else {
                    let region = vk::ImageBlit {
                        src_subresource: level(mip - 1),
                        src_offsets: corners(mip, mip - 1),
                        dst_subresource: level(mip),
                        dst_offsets: corners(mip, mip),
                    };
                    device.cmd_blit_image(
                        commands,
                        raw,
                        read.layout,
                        raw,
                        write.layout,
                        &[region],
                        vk::Filter::LINEAR,
                    );
                }
                self.device.record_barriers(
                    commands,
                    &[],
                    &change(desc.whole().base_mip_level(mip).level_count(1), write, read),
                );
            }
            self.device.record_barriers(commands, &[], &change(desc.whole(), read, Access::SAMPLED));
        }
    }
}

impl Device {
    /// Fills a new image from one of the same size. `from` must be ready for sampling, and both are left so.
    ///
    /// # Safety
    /// `commands` must be recording, outside rendering, and both must live until they have run.
    pub(crate) unsafe fn record_image_copy(&self, commands: vk::CommandBuffer, from: &Image, to: &Image) {
        let (desc, read, write) = (from.desc(), Access::TRANSFER_READ, Access::TRANSFER_WRITE);
        let rest = Access::sampled(desc, Access::SAMPLED.stages);
        let region = |mip: u32| {
            let [width, height, depth] = desc.extent.map(|side| (side >> mip).max(1));
            let level = vk::ImageSubresourceLayers::default()
                .aspect_mask(desc.aspect())
                .mip_level(mip)
                .layer_count(desc.layers);
            let extent = vk::Extent3D { width, height, depth };
            vk::ImageCopy::default().src_subresource(level).dst_subresource(level).extent(extent)
        };
        let regions: Vec<_> = (0..desc.mips).map(region).collect();
        let change = |image: &Image, from, to| image_barrier(image.raw(), desc.whole(), from, to);
        // SAFETY: the caller's promise; the barriers put both images in the layouts that the copy names.
        unsafe {
            let before = [change(from, rest, read), change(to, Access::NONE, write)];
            self.record_barriers(commands, &[], &before);
            self.raw().cmd_copy_image(commands, from.raw(), read.layout, to.raw(), write.layout, &regions);
            let after = [change(from, read, rest), change(to, write, rest)];
            self.record_barriers(commands, &[], &after);
        }
    }
}
