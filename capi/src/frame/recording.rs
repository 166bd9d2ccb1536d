//! The engine's own commands within a pass.

use std::{cell::Cell, ffi::c_void, mem::MaybeUninit};

use lavis::graph::{Buffer, Image, Recorder};

use super::{Resources, while_set};
use crate::{arguments::*, handles::*, result::*, vulkan::*};

/// Records a pass's commands, after its barriers. It runs within `lavisRecordFrame` or `lavisRenderToMemory`, on that
/// thread, unless the pass is culled. It must not throw. Any result but `LAVIS_SUCCESS` fails the frame.
pub type LavisRecordCallback = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        pass: LavisPass,
        command_buffer: VkCommandBuffer,
    ) -> MaybeUninit<LavisResult>,
>;

/// The resources that a pass declared, by their handles.
#[derive(Default)]
pub(super) struct Declared {
    pub images: Vec<(LavisGraphImage, Image)>,
    pub buffers: Vec<(LavisGraphBuffer, Buffer)>,
}

type Recording = (LavisPass, *const Recorder<'static>, *const Declared);

thread_local! {
    /// The pass whose callback is running on this thread.
    static RECORDING: Cell<Option<Recording>> = const { Cell::new(None) };
}

/// What the graph runs to call the engine's callback, if there is one.
pub(super) fn recorded_by(
    callback: LavisRecordCallback,
    user_data: *mut c_void,
    name: &'static str,
    declared: Declared,
    resources: &Resources,
) -> Option<impl FnOnce(&mut Recorder) -> lavis::Result<()> + use<>> {
    let (callback, failed_callback) = (callback?, resources.failed_callback.clone());
    Some(move |recorder: &mut Recorder| {
        let (pass, commands) = (new_handle(), recorder.raw());
        // SAFETY: the engine gave the callback with its data.
        let run = || unsafe { raw_enum(callback(user_data, pass, commands)) };
        let recording = Some((pass, std::ptr::from_ref(recorder).cast(), &raw const declared));
        while_set(&RECORDING, recording, || call_back(format_args!("pass \"{name}\""), run))
            .map_err(|failure| lavis::Error::Misuse(failed_callback.get_or_init(|| failure).message.clone()))
    })
}

fn with_pass(pass: LavisPass, body: impl FnOnce(&Recorder, &Declared) -> Result<()>) -> LavisResult {
    guard(|| match RECORDING.get() {
        // SAFETY: `recorded_by` holds both further up this stack.
        Some((known, recorder, declared)) if known == pass => unsafe { body(&*recorder, &*declared) },
        _ => Err(stale(pass, "pass")),
    })
}

fn find<T: Copy>(declared: &[(u64, T)], handle: u64) -> Result<T> {
    let found = declared.iter().find(|known| known.0 == handle).map(|known| known.1);
    found.ok_or_else(|| {
        LavisResult::ErrorInvalidPass.because("the pass does not list that handle among its uses")
    })
}

/// Gives the image behind a handle that the pass lists among its uses, and a 2D view of the handle's first mip level
/// and layer. `vulkanView` is optional, and must be null for an image that is only ever copied.
///
/// Ownership: both are Lavis's, or the engine's own image, and last until the frame has finished.
/// Threads: only within the pass's callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetPassImage(
    pass: LavisPass,
    image: LavisGraphImage,
    vulkan_image: *mut VkImage,
    vulkan_view: *mut VkImageView,
) -> LavisResult {
    with_pass(pass, |recorder, declared| {
        let (written, image) = (out(vulkan_image, "vulkanImage")?, find(&declared.images, image)?);
        let raw = recorder.image(image)?.raw();
        if !vulkan_view.is_null() {
            out(vulkan_view, "vulkanView")?.put(recorder.view(image)?)?;
        }
        written.put(raw)
    })
}

/// Gives the buffer and the range behind a handle that the pass lists among its uses.
///
/// Ownership: it is Lavis's, or the engine's own buffer, and lasts until the frame has finished.
/// Threads: only within the pass's callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetPassBuffer(
    pass: LavisPass,
    buffer: LavisGraphBuffer,
    range: *mut VkDescriptorBufferInfo,
) -> LavisResult {
    with_pass(pass, |recorder, declared| {
        out(range, "range")?.put(recorder.buffer(find(&declared.buffers, buffer)?)?)
    })
}
