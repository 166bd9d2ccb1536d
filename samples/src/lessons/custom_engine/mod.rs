//! An engine written in raw ash, which has Lavis draw into its frame and then adds geometry of its own.
//! This file is the part that concerns Lavis. The others are what any engine has already.

mod ribbon;
mod swapchain;
mod vulkan;
mod window;

use std::sync::Arc;

use anyhow::{Context, Result};
use lavis::{
    Renderer, Time, View,
    ash::{ext, vk},
    gpu::{self, Access, Adapter, HostDevice, ImageDesc, MemoryLocation},
    scene::Camera,
    settings::Settings,
};
use tracy_client::{Client, span_location};

use super::{LessonContext, helpers::level, still_life};
use ribbon::Ribbon;
use vulkan::Vulkan;
pub use window::run_window;

/// Borrowing the Vulkan objects makes sure that Lavis is dropped before them.
struct Engine<'a> {
    renderer: Renderer,
    camera: Camera,
    settings: Settings,
    ribbon: Ribbon<'a>,
    vulkan: &'a Vulkan<'a>,
    context: &'a LessonContext,
}

fn open_vulkan<'a>(context: &'a LessonContext, extensions: &[*const std::ffi::c_char]) -> Result<Vulkan<'a>> {
    let features = (context.device.adapter().wanted_features(), Adapter::required_features_1_3());
    Vulkan::new(context.device.adapter().index, features, extensions, context.validation_messages.as_ref())
}

impl<'a> Engine<'a> {
    fn new(context: &'a LessonContext, vulkan: &'a Vulkan<'a>, format: vk::Format) -> Result<Self> {
        let mut lent = HostDevice::new(vulkan.device.clone(), vulkan.physical, vulkan.queue, vulkan.family);
        lent.features = context.device.adapter().wanted_features();
        lent.allocator = vulkan.allocator.clone().map(|allocator| allocator as _);
        // SAFETY: the device has the features that Lavis asks for, and outlives the renderer.
        let device = unsafe {
            let (entry, instance) = (vulkan.entry.clone(), vulkan.instance.clone());
            gpu::Device::borrowed(gpu::Instance::borrowed(entry, instance, &[ext::debug_utils::NAME]), lent)
        }?;
        let (mut renderer, (scene, camera, settings)) = (Renderer::new(&device)?, still_life::make()?);
        renderer.set_scene(scene)?;
        Ok(Self { renderer, camera, settings, ribbon: Ribbon::new(&vulkan.device, format)?, vulkan, context })
    }

    /// Draws one frame into `image`, leaves it ready for `exit`, and waits for it.
    fn frame(
        &mut self,
        time: Time,
        image: &Arc<gpu::Image>,
        exit: Access,
        drawn: Option<vk::Semaphore>,
    ) -> Result<()> {
        // Lavis starts no Tracy client. Its zones go to the engine's, and nest in this one.
        let _zone = Client::running().map(|client| client.span(span_location!("engine frame"), 0));
        let commands = self.vulkan.begin()?;
        let mut frame = self.renderer.begin_frame(time)?;
        self.context.watch(frame.graph());
        let target = frame.graph().import_image("target", image, Access::DISCARD, exit);
        let scene = frame.draw(&View::new(self.camera, target), &self.settings)?;

        // The engine's own draw says what it touches, and is then free to record what it likes.
        let pass = frame
            .graph()
            .pass("ribbon")
            .image(target, Access::COLOR_TARGET)
            .image(scene.depth, Access::DEPTH_TARGET);
        let (ribbon, clip_from_world) = (&self.ribbon, scene.clip_from_view * scene.view_from_world);
        pass.record(move |recorder| {
            let views = [recorder.view(target)?, recorder.view(scene.depth)?];
            // SAFETY: the graph has put both images in the layouts that were declared.
            unsafe {
                ribbon.draw(recorder.raw(), views, target.size(), clip_from_world, time.seconds as f32)
            };
            Ok(())
        });

        // SAFETY: the commands are recording, and the frame is finished only once they have run.
        unsafe {
            let ticket = frame.record(commands)?;
            self.vulkan.submit_and_wait(drawn)?;
            self.renderer.finish(ticket)?;
        }
        self.context.collect()
    }
}

/// With no window, the frame goes into an image that is read back.
pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    use vk::ImageUsageFlags as Usage;
    let (vulkan, desc) =
        (open_vulkan(context, &[])?, ImageDesc::new(vk::Format::R8G8B8A8_SRGB, context.size));
    let mut engine = Engine::new(context, &vulkan, desc.format)?;
    let device = engine.renderer.device().clone();
    let image =
        Arc::new(gpu::Image::new(&device, "target", desc, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)?);
    engine.frame(Time::default(), &image, Access::TRANSFER_READ, None)?;

    let [width, height] = context.size;
    let mut pixels = gpu::Buffer::new(
        &device,
        "pixels",
        4 * u64::from(width) * u64::from(height),
        MemoryLocation::GpuToCpu,
    )?;
    let region = vk::BufferImageCopy::default()
        .image_subresource(level(0))
        .image_extent(vk::Extent2D { width, height }.into());
    let commands = vulkan.begin()?;
    // SAFETY: the frame left the image ready for this copy, and the buffer has room.
    unsafe {
        let layout = Access::TRANSFER_READ.layout;
        vulkan.device.cmd_copy_image_to_buffer(commands, image.raw(), layout, pixels.raw(), &[region]);
        device.record_barriers(
            commands,
            &[gpu::memory_barrier(Access::TRANSFER_WRITE, Access::HOST_READ)],
            &[],
        );
        vulkan.submit_and_wait(None)?;
    }
    Ok(pixels.mapped().context("the pixels are not mapped")?.to_vec())
}
