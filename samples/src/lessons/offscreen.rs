//! The offscreen render target of the low-level lessons, and its readback to the CPU.

use std::sync::Arc;

use anyhow::{Context, Result};
use lavis::{
    ash::vk,
    glam::Vec2,
    gpu::{
        Access, Blend, Buffer, Commands, Device, Image, ImageDesc, MemoryLocation, Owned, RasterState,
        image_barrier, memory_barrier,
    },
};

use super::{
    LessonContext, Observer,
    helpers::{corners, level, view_2d},
};

pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
pub const CLEAR_COLOR: [f32; 4] = [0.012, 0.016, 0.03, 1.0];
/// Linear, and the same as `palette` in `common.glsl`.
pub const PALETTE: [[f32; 4]; 3] = [[0.95, 0.22, 0.1, 1.0], [0.95, 0.65, 0.12, 1.0], [0.08, 0.45, 0.7, 1.0]];

pub struct Offscreen {
    pub image: Image,
    pub size: [u32; 2],
    /// How it was last used, which the next barrier starts from.
    state: Access,
    device: Arc<Device>,
    observer: Option<Arc<dyn Observer>>,
    /// For the observer: each pass's name, and the copies of what it wrote.
    shown: Vec<(String, Image, Buffer)>,
}

impl Offscreen {
    pub fn new(LessonContext { device, size, observer, .. }: &LessonContext) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let image = Image::new(device, "sheet", ImageDesc::new(FORMAT, *size), usage)?;
        Ok(Self {
            image,
            size: *size,
            state: Access::NONE,
            device: device.clone(),
            observer: observer.clone(),
            shown: Vec::new(),
        })
    }

    /// A pipeline that draws triangle strips into the target, from shaders that take no vertex buffer.
    pub unsafe fn pipeline(
        &self,
        name: &str,
        (vertex, fragment): (&[u8], &[u8]),
        layout: vk::PipelineLayout,
    ) -> Result<Owned<vk::Pipeline>> {
        let mut state = RasterState::default();
        (state.colors[0], state.topology) = ((FORMAT, Blend::Over), vk::PrimitiveTopology::TRIANGLE_STRIP);

        // SAFETY: the caller gives the shaders' own layout.
        Ok(unsafe {
            self.device.graphics_pipeline(
                name,
                layout,
                (vertex, Some(fragment)),
                &[],
                &state,
                &Default::default(),
            )
        }?)
    }

    /// Records the barrier that makes the target ready for `next`.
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
            .image_view(view_2d(&self.image)?)
            .image_layout(Access::COLOR_TARGET.layout)
            .load_op(load)
            .store_op(vk::AttachmentStoreOp::STORE)
            .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32: CLEAR_COLOR } })];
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

    /// Copies a mip level for the observer, if there is one. The image must be ready for `TRANSFER_READ`.
    pub unsafe fn show(
        &mut self,
        commands: vk::CommandBuffer,
        pass: &str,
        image: &Image,
        mip: u32,
    ) -> Result<()> {
        if self.observer.is_none() {
            return Ok(());
        }
        let (read, write) = (Access::TRANSFER_READ, Access::TRANSFER_WRITE);
        let [width, height, _] = image.desc().extent;
        let usage = vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        let copy = Image::new(&self.device, "shown", ImageDesc::new(FORMAT, self.size), usage)?;
        let region = vk::ImageBlit::default()
            .src_subresource(level(mip))
            .src_offsets(corners([0; 2], [width, height].map(|side| (side >> mip).max(1))))
            .dst_subresource(level(0))
            .dst_offsets(corners([0; 2], self.size));
        let change = |from, to| [image_barrier(copy.raw(), copy.desc().whole(), from, to)];
        // SAFETY: the caller is recording, outside rendering, and the copies are kept until `finish` has waited.
        let pixels = unsafe {
            self.device.record_barriers(commands, &[], &change(Access::NONE, write));
            self.device.raw().cmd_blit_image(
                commands,
                image.raw(),
                read.layout,
                copy.raw(),
                write.layout,
                &[region],
                vk::Filter::NEAREST,
            );
            self.device.record_barriers(commands, &[], &change(write, read));
            self.read_back(commands, &copy)
        }?;
        self.shown.push((pass.into(), copy, pixels));
        Ok(())
    }

    /// The same for the target itself, as the passes so far have left it.
    pub unsafe fn show_target(&mut self, commands: vk::CommandBuffer, pass: &str) -> Result<()> {
        if self.observer.is_some() {
            // SAFETY: the caller is recording, outside rendering; the wrapper does not outlive the image.
            unsafe {
                self.prepare(commands, Access::TRANSFER_READ);
                let own = Image::borrowed(
                    &self.device,
                    "sheet",
                    self.image.raw(),
                    self.image.desc(),
                    self.image.usage(),
                );
                self.show(commands, pass, &own, 0)?;
            }
        }
        Ok(())
    }

    /// Submits `commands`, which must be recording, and returns the picture that they leave.
    pub unsafe fn finish(mut self, commands: &mut Commands, raw: vk::CommandBuffer) -> Result<Vec<u8>> {
        // SAFETY: everything lives until the wait is over.
        let mut pixels = unsafe {
            self.show_target(raw, "the finished picture")?;
            self.prepare(raw, Access::TRANSFER_READ);
            let pixels = self.read_back(raw, &self.image)?;
            commands.submit(None, None)?;
            pixels
        };
        commands.wait()?;
        if let Some(observer) = &self.observer {
            for (pass, _, shown) in &mut self.shown {
                observer.add(pass, self.size, shown.mapped().context("the pixels are not mapped")?)?;
            }
        }
        Ok(pixels.mapped().context("the pixels are not mapped")?.to_vec())
    }

    /// The image must have the target's size and format, and be ready for `TRANSFER_READ`.
    unsafe fn read_back(&self, commands: vk::CommandBuffer, image: &Image) -> Result<Buffer> {
        let [width, height] = self.size;
        let pixels = Buffer::new(
            &self.device,
            "pixels",
            4 * u64::from(width) * u64::from(height),
            MemoryLocation::GpuToCpu,
        )?;
        let region = vk::BufferImageCopy::default()
            .image_subresource(level(0))
            .image_extent(vk::Extent2D { width, height }.into());
        // SAFETY: the buffer has room, and the caller keeps it until the commands have run.
        unsafe {
            self.device.raw().cmd_copy_image_to_buffer(
                commands,
                image.raw(),
                Access::TRANSFER_READ.layout,
                pixels.raw(),
                &[region],
            );
            self.device.record_barriers(
                commands,
                &[memory_barrier(Access::TRANSFER_WRITE, Access::HOST_READ)],
                &[],
            );
        }
        Ok(pixels)
    }

    /// Corrects the aspect ratio: it scales to clip space from units in which the shorter side runs from -1 to 1.
    pub fn aspect_scale(&self) -> Vec2 {
        let size = Vec2::from(self.size.map(|side| side as f32));
        size.min_element() / size
    }
}
