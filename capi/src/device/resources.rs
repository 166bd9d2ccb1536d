//! The engine's images and buffers.

use std::sync::Arc;

use lavis::{
    ash::vk::Handle,
    gpu::{Buffer, Image, ImageDesc},
};

use super::DEVICES;
use crate::{arguments::*, handles::*, result::*, vulkan::*};

pub(crate) static IMAGES: Registry<Borrowed<Image, VkImageUsageFlags>> = Registry::new("image");
pub(crate) static BUFFERS: Registry<Borrowed<Buffer, VkBufferUsageFlags>> = Registry::new("buffer");

pub(crate) struct Borrowed<T, Usage> {
    pub object: Arc<T>,
    pub usage: Usage,
    pub device: VkDevice,
}

/// An image with one sample and optimal tiling.
#[repr(C)]
pub struct LavisImageInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Its format.
    pub format: VkFormat,
    /// A depth of 0 counts as 1, and one above 1 makes a 3D image.
    pub extent: VkExtent3D,
    /// 0 counts as 1.
    pub mip_levels: u32,
    /// 0 counts as 1.
    pub array_layers: u32,
}

/// A range of a buffer.
#[repr(C)]
pub struct LavisBufferInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// What the buffer was created with, or those of its bits that passes need.
    pub usage: VkBufferUsageFlags,
    /// In bytes. For a uniform or storage buffer, a multiple of the device's alignment for that.
    pub offset: VkDeviceSize,
    /// In bytes, and not `VK_WHOLE_SIZE`.
    pub size: VkDeviceSize,
}
growable!(LavisImageInfo..array_layers, LavisBufferInfo..size);

pub(crate) unsafe fn image_desc(info: *const LavisImageInfo) -> Result<ImageDesc> {
    let LavisImageInfo { format, extent, mip_levels, array_layers, .. } = read(info, "info")?;
    require(
        format.as_raw() > 0 && extent.width > 0 && extent.height > 0,
        "the image has no format or no size",
    )?;
    let desc = ImageDesc::volume(format, [extent.width, extent.height, extent.depth.max(1)]);
    let desc = desc.with_mips(mip_levels).with_layers(array_layers.max(1));
    require(
        desc.mips >= mip_levels && array_layers < u16::MAX.into(),
        "the image has too many levels or layers",
    )?;
    Ok(desc)
}

/// Makes an image of the engine's known to Lavis, such as one of a swapchain. Do so once, and not in each frame:
/// Lavis keeps its views of it. `usage` is what it was created with.
///
/// Ownership: the `VkImage` stays the engine's, and must last until `lavisReleaseImage` and the end of the frames
/// that use it.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisBorrowImage(
    device: LavisDevice,
    vulkan_image: VkImage,
    usage: VkImageUsageFlags,
    info: *const LavisImageInfo,
    image: *mut LavisImage,
) -> LavisResult {
    guard(|| {
        let (desc, handle, device) = (image_desc(info)?, out(image, "image")?, &DEVICES.get(device)?.device);
        require(!vulkan_image.is_null() && !usage.is_empty(), "`vulkanImage` is null, or has no usage")?;
        let object = Arc::new(Image::borrowed(device, "the engine's image", vulkan_image, desc, usage));
        handle.put(IMAGES.add(Borrowed { object, usage, device: device.raw().handle() }))
    })
}

/// Forgets an image.
///
/// Ownership: Lavis's views of it are destroyed once no frame or texture uses them. The `VkImage` is not.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn lavisReleaseImage(image: LavisImage) -> LavisResult {
    guard(|| IMAGES.remove(image))
}

/// Makes a range of a buffer of the engine's known to Lavis, for the engine's passes to use. Ranges that one frame
/// imports must not overlap, since no barrier would come between their uses.
///
/// Ownership: the `VkBuffer` stays the engine's, and must last until `lavisReleaseBuffer` and the end of the frames
/// that use it.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisBorrowBuffer(
    device: LavisDevice,
    vulkan_buffer: VkBuffer,
    info: *const LavisBufferInfo,
    buffer: *mut LavisBuffer,
) -> LavisResult {
    guard(|| {
        let (handle, device) = (out(buffer, "buffer")?, &DEVICES.get(device)?.device);
        let (LavisBufferInfo { usage, offset, size, .. }, limits) = (read(info, "info")?, device.limits());
        require(!vulkan_buffer.is_null() && !usage.is_empty(), "`vulkanBuffer` is null, or has no usage")?;
        require((1..u64::MAX - offset).contains(&size), "`size` must be a number of bytes, above 0")?;
        for (bit, alignment) in [
            (VkBufferUsageFlags::UNIFORM_BUFFER, limits.min_uniform_buffer_offset_alignment),
            (VkBufferUsageFlags::STORAGE_BUFFER, limits.min_storage_buffer_offset_alignment),
        ] {
            let is_aligned = !usage.contains(bit) || offset.is_multiple_of(alignment);
            require(is_aligned, format_args!("for {bit:?}, `offset` must be a multiple of {alignment}"))?;
        }
        let object = Arc::new(Buffer::borrowed(device, vulkan_buffer, offset, size));
        handle.put(BUFFERS.add(Borrowed { object, usage, device: device.raw().handle() }))
    })
}

/// Forgets a buffer.
///
/// Ownership: the `VkBuffer` is not destroyed.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn lavisReleaseBuffer(buffer: LavisBuffer) -> LavisResult {
    guard(|| BUFFERS.remove(buffer))
}
