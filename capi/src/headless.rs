//! A picture in memory, with no Vulkan on the caller's side.

use std::ffi::c_void;

use lavis_platform::Pixels;

use crate::{
    arguments::*,
    frame::{CheckedView, LavisFrameInfo, LavisViewInfo, Resources},
    handles::*,
    renderer::{Host, with_renderer},
    report::Report,
    result::*,
    vulkan::*,
};

/// A picture to draw into memory.
#[repr(C)]
pub struct LavisMemoryTargetInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// In pixels.
    pub extent: VkExtent2D,
    /// `VK_FORMAT_R8G8B8A8_SRGB`, the default, for the finished picture; or `VK_FORMAT_R32G32B32A32_SFLOAT` for exposed
    /// radiance. Alpha is straight.
    pub format: VkFormat,
    /// Whether it follows from the last picture, so that what has moved since has motion. By default it is a cut.
    pub follows_last: VkBool32,
    /// The bytes at `pixels`, which must be enough.
    pub size: usize,
    /// Gets the rows end to end, top row first.
    pub pixels: *mut c_void,
}
growable!(LavisMemoryTargetInfo..pixels);

/// Uploads the scene, draws a view until it has settled, and waits for the picture. The renderer's device must be a
/// headless one. `frameInfo` is optional. The view has no `target` or `viewport`, and is no overlay. Settling takes
/// several frames, and its `stageCallback` is called in each. It waits for pipelines, even with `compilesInBackground`.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisRenderToMemory(
    renderer: LavisRenderer,
    frame_info: *const LavisFrameInfo,
    view_info: *const LavisViewInfo,
    target_info: *const LavisMemoryTargetInfo,
) -> LavisResult {
    with_renderer(renderer, |idle| {
        let (frame_info, info) =
            (read_or_default(frame_info, "frameInfo")?, read(target_info, "targetInfo")?);
        let (time, mut view) = (frame_info.time()?, CheckedView::new(read(view_info, "viewInfo")?)?);
        require(view.info.target == 0, "the view's `target` must be null")?;
        // The rest of the picture would be undefined, and an overlay would be blended once for each settling frame.
        require(view.fills_target(), "a picture in memory takes no `viewport` and no overlay")?;
        let (pixels, pixel_bytes) = match info.format {
            VkFormat::UNDEFINED | VkFormat::R8G8B8A8_SRGB => (Pixels::Srgb8, 4),
            VkFormat::R32G32B32A32_SFLOAT => (Pixels::Linear32, 16),
            other => return Err(invalid(format_args!("a picture in memory cannot be {other:?}"))),
        };
        let size = [info.extent.width, info.extent.height];
        let needed = u128::from(size[0]) * u128::from(size[1]) * pixel_bytes;
        require(!info.pixels.is_null(), "`pixels` is null")?;
        require(
            needed <= info.size as u128,
            format_args!("the picture takes {needed} bytes, not {}", info.size),
        )?;
        let Host::Headless(host, target) = &mut idle.host else {
            return Err(invalid("the device is the engine's, so only the engine may submit to it"));
        };
        if *target != (size, pixels) {
            host.resize(size, pixels)?;
            *target = (size, pixels);
        }

        host.upload()?;
        view.is_cut |= info.follows_last == 0;
        view.is_still = true;
        let mut is_settled = false;
        while !is_settled {
            let (mut resources, mut drawn) = (Resources::default(), Ok(()));
            let submitted = host.frame(time, |frame, target| {
                if frame_info.is_inspected != 0 {
                    frame.graph().explain();
                }
                drawn = view
                    .draw(new_handle(), frame, &mut resources, target)
                    .map(|it| is_settled = it.is_settled);
                drawn.clone().map_err(|failure| lavis::Error::Misuse(failure.message))
            });
            drawn?;
            submitted.map_err(|error| resources.failure(error))?;
            idle.report = host.finish_oldest()?.map(|report| Report::new(report, size));
            view.is_cut = false;
        }
        let picture = host.read()?;
        info.pixels.cast::<u8>().copy_from_nonoverlapping(picture.as_ptr(), picture.len());
        Ok(())
    })
}
