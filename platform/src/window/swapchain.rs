//! The images that a window shows, at one size.

use std::sync::Arc;

use lavis::{
    ash::{khr, vk},
    gpu::{Device, Image, ImageDesc, Owned},
};

use super::{WindowError, surface::Surface};

const FORMATS: [vk::Format; 2] = [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB];
const COLOR_SPACE: vk::ColorSpaceKHR = vk::ColorSpaceKHR::SRGB_NONLINEAR;
const USAGE: vk::ImageUsageFlags = vk::ImageUsageFlags::COLOR_ATTACHMENT;

pub(super) struct Swapchain {
    raw: vk::SwapchainKHR,
    functions: khr::swapchain::Device,
    pub images: Vec<Presentable>,
    /// The window's size when it was made. On Wayland nothing else tells of a resize.
    window_size: [u32; 2],
    pub is_outdated: bool,
    /// Whether the compositor rotates its images, which makes every one of them suboptimal.
    is_rotated: bool,
    device: Arc<Device>,
    surface: Arc<Surface>,
}

pub(super) struct Presentable {
    pub image: Arc<Image>,
    /// One for each image: only acquiring the image again shows that its presentation has stopped waiting.
    pub drawn: Owned<vk::Semaphore>,
}

pub(super) fn choose_format(device: &Device, surface: &Surface) -> Result<vk::Format, WindowError> {
    // SAFETY: the adapter supports the surface, and the call only reads.
    let formats =
        unsafe { surface.functions.get_physical_device_surface_formats(device.adapter().raw, surface.raw) }?;
    let is_offered =
        |&format: &_| formats.contains(&vk::SurfaceFormatKHR { format, color_space: COLOR_SPACE });
    FORMATS.into_iter().find(is_offered).ok_or(WindowError::CannotPresent)
}

impl Swapchain {
    /// `None` while the window has no area. The device must have finished with `old`.
    pub fn new(
        device: &Arc<Device>,
        surface: &Arc<Surface>,
        old: Option<Self>,
    ) -> Result<Option<Self>, WindowError> {
        let adapter = device.adapter().raw;
        // SAFETY: the adapter supports the surface, and the call only reads.
        let offer =
            unsafe { surface.functions.get_physical_device_surface_capabilities(adapter, surface.raw) }?;
        let window_size = surface.window.inner_size().into();
        let Some([width, height]) = image_size(&offer, window_size) else { return Ok(None) };
        let format = choose_format(device, surface)?;
        let max_images = if offer.max_image_count == 0 { u32::MAX } else { offer.max_image_count };
        // The lowest bit is `OPAQUE`, wherever that is offered.
        let alpha = 1 << offer.supported_composite_alpha.as_raw().trailing_zeros().min(31);
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count((offer.min_image_count + 1).min(max_images))
            .image_format(format)
            .image_color_space(COLOR_SPACE)
            .image_extent(vk::Extent2D { width, height })
            .image_array_layers(1)
            .image_usage(USAGE)
            .pre_transform(pre_transform(&offer))
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(old.as_ref().map_or(vk::SwapchainKHR::null(), |old| old.raw));

        let functions = khr::swapchain::Device::new(device.instance().raw(), device.raw());
        // SAFETY: every value is one that the surface offers.
        let raw = unsafe { functions.create_swapchain(&info, None) }?;
        let (device, surface) = (device.clone(), surface.clone());
        let mut new = Self {
            raw,
            functions,
            images: Vec::new(),
            window_size,
            is_outdated: false,
            is_rotated: pre_transform(&offer) != offer.current_transform,
            device,
            surface,
        };
        let desc = ImageDesc::new(format, [width, height]);
        // SAFETY: the swapchain was just made.
        for image in unsafe { new.functions.get_swapchain_images(raw) }? {
            // SAFETY: the image is as described, and no frame uses it once the swapchain has gone.
            let image = Arc::new(unsafe { Image::borrowed(&new.device, "swapchain", image, desc, USAGE) });
            new.images.push(Presentable { image, drawn: new.device.semaphore("drawn")? });
        }
        Ok(Some(new))
    }

    /// Whether it still fits the window.
    pub fn fits(&self) -> bool {
        !self.is_outdated && <[u32; 2]>::from(self.surface.window.inner_size()) == self.window_size
    }

    /// The index of the next image, which is ready when `acquired` signals; `None` if it no longer fits.
    ///
    /// # Safety
    /// `acquired` must be unsignalled, with nothing pending.
    pub unsafe fn acquire(&mut self, acquired: vk::Semaphore) -> Result<Option<usize>, WindowError> {
        // SAFETY: the caller's promise.
        let answer =
            unsafe { self.functions.acquire_next_image(self.raw, u64::MAX, acquired, vk::Fence::null()) };
        // A suboptimal image has been acquired all the same, and must be presented.
        self.is_outdated |= is_outdated(answer.map(|(_, is_suboptimal)| is_suboptimal && !self.is_rotated))?;
        Ok(answer.ok().map(|(index, _)| index as usize))
    }

    /// # Safety
    /// The image must have been acquired, and a submission must leave it presentable and signal its `drawn`.
    pub unsafe fn present(&mut self, index: usize) -> Result<(), WindowError> {
        let (drawn, swapchains, indices) = ([*self.images[index].drawn], [self.raw], [index as u32]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&drawn)
            .swapchains(&swapchains)
            .image_indices(&indices);
        self.surface.window.pre_present_notify();
        // SAFETY: the caller's promise; the queue is locked.
        let answer = unsafe { self.functions.queue_present(*self.device.queue(), &info) };
        self.is_outdated |= is_outdated(answer.map(|is_suboptimal| is_suboptimal && !self.is_rotated))?;
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // SAFETY: once the queue is idle, or lost, nothing uses the images or their semaphores.
        unsafe {
            // No fence tells when a presentation has ended. This happens on a resize, never in a frame.
            let _ = self.device.raw().queue_wait_idle(*self.device.queue());
            self.images.clear();
            self.functions.destroy_swapchain(self.raw, None);
        }
    }
}

fn is_outdated(is_suboptimal: Result<bool, vk::Result>) -> Result<bool, vk::Result> {
    if is_suboptimal == Err(vk::Result::ERROR_OUT_OF_DATE_KHR) { Ok(true) } else { is_suboptimal }
}

/// A swapchain's transform says how its pictures have been rotated already. Ours are upright, so on a rotated display
/// the compositor must rotate them.
fn pre_transform(offer: &vk::SurfaceCapabilitiesKHR) -> vk::SurfaceTransformFlagsKHR {
    let upright = [vk::SurfaceTransformFlagsKHR::IDENTITY, vk::SurfaceTransformFlagsKHR::INHERIT];
    upright
        .into_iter()
        .find(|own| offer.supported_transforms.contains(*own))
        .unwrap_or(offer.current_transform)
}

/// The surface's own size, or the window's where it takes any, as Wayland's does.
fn image_size(offer: &vk::SurfaceCapabilitiesKHR, [width, height]: [u32; 2]) -> Option<[u32; 2]> {
    let (min, max) = (offer.min_image_extent, offer.max_image_extent);
    let size = match offer.current_extent {
        vk::Extent2D { width: u32::MAX, .. } => {
            [width.max(min.width).min(max.width), height.max(min.height).min(max.height)]
        }
        current => [current.width, current.height],
    };
    (!size.contains(&0) && width > 0 && height > 0).then_some(size)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offer([width, height]: [u32; 2]) -> vk::SurfaceCapabilitiesKHR {
        vk::SurfaceCapabilitiesKHR::default()
            .current_extent(vk::Extent2D { width, height })
            .min_image_extent(vk::Extent2D { width: 1, height: 1 })
            .max_image_extent(vk::Extent2D { width: 4096, height: 4096 })
    }

    #[test]
    fn a_surface_that_takes_any_size_gets_the_windows() {
        let any = offer([u32::MAX; 2]);
        assert_eq!(image_size(&any, [333, 1]), Some([333, 1]));
        assert_eq!(image_size(&any, [9000, 7]), Some([4096, 7]));
        assert_eq!(image_size(&offer([640, 480]), [333, 1]), Some([640, 480]));
    }

    #[test]
    fn a_rotated_surface_is_told_that_the_picture_is_upright() {
        use vk::SurfaceTransformFlagsKHR as Transform;
        let turned = offer([480, 640]).current_transform(Transform::ROTATE_90);
        assert_eq!(
            pre_transform(&turned.supported_transforms(Transform::IDENTITY | Transform::ROTATE_90)),
            Transform::IDENTITY
        );
        assert_eq!(pre_transform(&turned.supported_transforms(Transform::ROTATE_90)), Transform::ROTATE_90);
    }

    #[test]
    fn a_minimized_window_has_no_images() {
        assert_eq!(image_size(&offer([0, 0]), [640, 480]), None);
        assert_eq!(image_size(&offer([u32::MAX; 2]), [0, 0]), None);
    }

    #[test]
    fn only_a_change_of_size_is_survived() {
        assert_eq!(is_outdated(Ok(false)), Ok(false));
        assert_eq!(is_outdated(Ok(true)), Ok(true));
        assert_eq!(is_outdated(Err(vk::Result::ERROR_OUT_OF_DATE_KHR)), Ok(true));
        assert!(is_outdated(Err(vk::Result::ERROR_DEVICE_LOST)).is_err());
    }
}
