//! The offscreen render target of the low-level lessons, and its readback to the CPU.

use std::sync::Arc;

use anyhow::{Context, Result};
use lavis::{
    ash::vk,
    gpu::{
        Access, Blend, Buffer, Commands, Device, Image, ImageDesc, MemoryLocation, Owned, RasterState,
        ViewDesc, image_barrier, memory_barrier,
    },
    shaders::Program,
};

use super::Desk;

pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
pub const NIGHT: [f32; 4] = [0.012, 0.016, 0.03, 1.0];
/// Linear.
pub const INKS: [[f32; 4]; 3] = [[0.95, 0.22, 0.1, 1.0], [0.95, 0.65, 0.12, 1.0], [0.08, 0.45, 0.7, 1.0]];

pub struct Offscreen {
    pub image: Image,
    pub size: [u32; 2],
    /// How it was last used, which the next barrier starts from.
    state: Access,
    device: Arc<Device>,
}

impl Offscreen {
    pub fn new(Desk { device, size, .. }: &Desk) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let image = Image::new(device, "sheet", ImageDesc::new(FORMAT, *size), usage)?;
        Ok(Self { image, size: *size, state: Access::NONE, device: device.clone() })
    }

    /// A pipeline that draws strips of triangles on it, from shaders that take no vertex buffer.
    pub unsafe fn pipeline(
        &self,
        program: &Program,
        layout: vk::PipelineLayout,
    ) -> Result<Owned<vk::Pipeline>> {
        let mut state = RasterState::default();
        (state.colors[0], state.topology) = ((FORMAT, Blend::Over), vk::PrimitiveTopology::TRIANGLE_STRIP);
        let shaders = (program.vertex.context("no vertex shader")?, program.fragment);
        // SAFETY: the caller gives the program's own layout.
        Ok(unsafe {
            self.device.graphics_pipeline(program.name, layout, shaders, &[], &state, &Default::default())
        }?)
    }

    /// Records the barrier that makes it ready for `next`.
    pub unsafe fn prepare(&mut self, commands: vk::CommandBuffer, next: Access) {
        let barrier = image_barrier(self.image.raw(), self.image.desc().whole(), self.state, next);
        // SAFETY: the caller is recording, outside rendering.
        unsafe { self.device.record_barriers(commands, &[], &[barrier]) };
        self.state = next;
    }

    /// Begins rendering, on a cleared image the first time and on what it holds afterwards.
    pub unsafe fn begin(&mut self, commands: vk::CommandBuffer) -> Result<()> {
        let load =
            if self.state == Access::NONE { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
        let [width, height] = self.size;
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let target = [vk::RenderingAttachmentInfo::default()
            .image_view(flat_view(&self.image)?)
            .image_layout(Access::COLOR_TARGET.layout)
            .load_op(load)
            .store_op(vk::AttachmentStoreOp::STORE)
            .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32: NIGHT } })];
        let rendering =
            vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&target);
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        // SAFETY: the caller is recording, outside rendering, and the barrier brings the layout.
        unsafe {
            self.prepare(commands, Access::COLOR_TARGET);
            let vulkan = self.device.raw();
            vulkan.cmd_begin_rendering(commands, &rendering);
            vulkan.cmd_set_viewport(commands, 0, &[viewport]);
            vulkan.cmd_set_scissor(commands, 0, &[area]);
            vulkan.cmd_set_cull_mode(commands, vk::CullModeFlags::NONE);
            vulkan.cmd_set_front_face(commands, vk::FrontFace::COUNTER_CLOCKWISE);
        }
        Ok(())
    }

    /// Submits `commands`, which must be recording, and returns the picture that they leave.
    pub unsafe fn finish(mut self, commands: &mut Commands, raw: vk::CommandBuffer) -> Result<Vec<u8>> {
        let [width, height] = self.size;
        let bytes = 4 * u64::from(width) * u64::from(height);
        let mut pixels = Buffer::new(&self.device, "pixels", bytes, MemoryLocation::GpuToCpu)?;
        let region = vk::BufferImageCopy::default()
            .image_subresource(level(0))
            .image_extent(vk::Extent2D { width, height }.into());
        // SAFETY: the buffer has room, and everything lives until the wait is over.
        unsafe {
            self.prepare(raw, Access::TRANSFER_READ);
            let layout = self.state.layout;
            self.device.raw().cmd_copy_image_to_buffer(
                raw,
                self.image.raw(),
                layout,
                pixels.raw(),
                &[region],
            );
            self.device.record_barriers(
                raw,
                &[memory_barrier(Access::TRANSFER_WRITE, Access::HOST_READ)],
                &[],
            );
            commands.submit(None, None)?;
        }
        commands.wait()?;
        Ok(pixels.mapped().context("the pixels are not mapped")?.to_vec())
    }
}

pub fn flat_view(image: &Image) -> Result<vk::ImageView> {
    let format = image.desc().format;
    Ok(image.view(ViewDesc { kind: vk::ImageViewType::TYPE_2D, format, mips: [0, 1], layers: [0, 1] })?)
}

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
