//! The engine's surface and swapchain.

use anyhow::{Context, Result};
use lavis::ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

use super::Vulkan;

pub const USAGE: vk::ImageUsageFlags = vk::ImageUsageFlags::COLOR_ATTACHMENT;

pub struct Swapchain<'a> {
    pub format: vk::Format,
    pub size: [u32; 2],
    /// Each with the semaphore that says it has been drawn.
    pub images: Vec<(vk::Image, vk::Semaphore)>,
    raw: vk::SwapchainKHR,
    surface: vk::SurfaceKHR,
    acquired: vk::Fence,
    functions: khr::swapchain::Device,
    vulkan: &'a Vulkan<'a>,
}

impl<'a> Swapchain<'a> {
    /// The window must have an area, and outlive this.
    pub unsafe fn new(vulkan: &'a Vulkan<'a>, window: &Window) -> Result<Self> {
        let Vulkan { entry, instance, device, physical, .. } = vulkan;
        let (surfaces, functions) =
            (khr::surface::Instance::new(entry, instance), khr::swapchain::Device::new(instance, device));
        let (display, handle) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        // SAFETY: the description keeps to what the surface offers.
        unsafe {
            let surface = ash_window::create_surface(entry, instance, display, handle, None)?;
            let offered = surfaces.get_physical_device_surface_capabilities(*physical, surface)?;
            let formats = surfaces.get_physical_device_surface_formats(*physical, surface)?;
            let is_srgb =
                |format: &_| [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB].contains(format);
            let format = formats
                .iter()
                .map(|format| format.format)
                .find(is_srgb)
                .context("the display has no sRGB format")?;
            let (min, max, wanted) =
                (offered.min_image_extent, offered.max_image_extent, window.inner_size());
            let size =
                [wanted.width.clamp(min.width, max.width), wanted.height.clamp(min.height, max.height)];
            let info = vk::SwapchainCreateInfoKHR::default()
                .surface(surface)
                .min_image_count(offered.min_image_count)
                .image_format(format)
                .image_extent(vk::Extent2D { width: size[0], height: size[1] })
                .image_array_layers(1)
                .image_usage(USAGE)
                // The picture is upright, and the compositor turns it for a rotated display.
                .pre_transform(
                    Some(vk::SurfaceTransformFlagsKHR::IDENTITY)
                        .filter(|upright| offered.supported_transforms.contains(*upright))
                        .unwrap_or(offered.current_transform),
                )
                .composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE)
                .present_mode(vk::PresentModeKHR::FIFO);
            let raw = functions.create_swapchain(&info, None)?;
            let with_semaphore = |image| Ok((image, device.create_semaphore(&Default::default(), None)?));
            let images = functions
                .get_swapchain_images(raw)?
                .into_iter()
                .map(with_semaphore)
                .collect::<Result<_>>()?;
            let acquired = device.create_fence(&Default::default(), None)?;
            Ok(Self { format, size, images, raw, surface, acquired, functions, vulkan })
        }
    }

    /// Has `draw` fill the image of that index, and presents it. Returns whether the swapchain still fits.
    pub fn present(&self, draw: impl FnOnce(usize) -> Result<()>) -> Result<bool> {
        let (device, no_semaphore) = (&self.vulkan.device, vk::Semaphore::null());
        // SAFETY: the fence is waited for and reset each time, and `draw` signals the image's semaphore.
        unsafe {
            let index =
                match self.functions.acquire_next_image(self.raw, u64::MAX, no_semaphore, self.acquired) {
                    Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(false),
                    acquired => acquired?.0,
                };
            device.wait_for_fences(&[self.acquired], true, u64::MAX)?;
            device.reset_fences(&[self.acquired])?;
            draw(index as usize)?;
            let (drawn, swapchains, indices) = ([self.images[index as usize].1], [self.raw], [index]);
            let info = vk::PresentInfoKHR::default()
                .wait_semaphores(&drawn)
                .swapchains(&swapchains)
                .image_indices(&indices);
            match self.functions.queue_present(self.vulkan.queue, &info) {
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(false),
                presented => Ok(!presented?),
            }
        }
    }
}

impl Drop for Swapchain<'_> {
    fn drop(&mut self) {
        let Vulkan { entry, instance, device, .. } = self.vulkan;
        // SAFETY: once the device is idle, nothing uses these.
        unsafe {
            let _ = device.device_wait_idle();
            self.images.iter().for_each(|(_, drawn)| device.destroy_semaphore(*drawn, None));
            device.destroy_fence(self.acquired, None);
            self.functions.destroy_swapchain(self.raw, None);
            khr::surface::Instance::new(entry, instance).destroy_surface(self.surface, None);
        }
    }
}
