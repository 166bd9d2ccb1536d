//! Building pipelines ahead of their use, and keeping them between runs.

use std::ffi::c_void;

use crate::{
    arguments::*, device::DEVICES, handles::*, renderer::with_renderer, result::*,
    settings::settings_or_default, vulkan::*,
};

/// Starts to build, in the background, the pipelines that draw the scene and its prefabs into a target of this
/// format. `settings` is optional.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisWarmPipelines(
    renderer: LavisRenderer,
    settings: LavisSettings,
    format: VkFormat,
) -> LavisResult {
    with_renderer(renderer, |idle| {
        require(format.as_raw() > 0, "`format` is undefined")?;
        Ok(idle.host.renderer().warm(&*settings_or_default(settings)?, format)?)
    })
}

/// Tells how much of the latest `lavisWarmPipelines` is done, from 0 to 1.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetWarmProgress(renderer: LavisRenderer, progress: *mut f32) -> LavisResult {
    with_renderer(renderer, |idle| out(progress, "progress")?.put(idle.host.renderer().warm_progress()))
}

/// Gives the driver's cache of every pipeline so far, in two calls. Lavis keeps no file.
///
/// Ownership: it keeps no pointer.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetPipelineCacheData(
    device: LavisDevice,
    size: *mut usize,
    data: *mut c_void,
) -> LavisResult {
    guard(|| put_all(&DEVICES.get(device)?.device.save_pipelines()?, size, data.cast()))
}

/// Takes what `lavisGetPipelineCacheData` gave in an earlier run. A damaged cache, or another driver's, is ignored.
///
/// Ownership: it keeps no pointer.
/// Threads: any, before the device has a renderer, an image or a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisLoadPipelineCacheData(
    device: LavisDevice,
    size: usize,
    data: *const c_void,
) -> LavisResult {
    guard(|| {
        let device = &DEVICES.get(device)?.device;
        if std::sync::Arc::strong_count(device) > 1 {
            return Err(
                LavisResult::ErrorInUse.because("load the cache before anything else is made on the device")
            );
        }
        device.load_pipelines(bytes(data, size, "data")?)?;
        Ok(())
    })
}
