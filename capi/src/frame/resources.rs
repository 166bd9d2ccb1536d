//! The images and buffers of a frame's graph.

use std::{
    ffi::{c_char, c_void},
    sync::{Arc, OnceLock},
};

use lavis::{
    StageInputs,
    graph::{Access, Buffer, Graph, Image},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::with_graph;
use crate::{
    arguments::*,
    device::{BUFFERS, IMAGES, LavisImageInfo, image_desc},
    handles::*,
    result::*,
    vulkan::*,
};

/// What one frame's handles stand for.
pub(crate) struct Resources {
    pub images: Local<Image>,
    pub buffers: Local<Buffer>,
    pub inputs: Local<StageInputs>,
    /// The engine's images and buffers that it has imported.
    imported: FxHashSet<u64>,
    /// The usage of each of those images, by its index in the graph.
    usages: FxHashMap<u32, VkImageUsageFlags>,
    /// The usage of each of those buffers, by its handle in this frame.
    buffer_usages: FxHashMap<LavisGraphBuffer, VkBufferUsageFlags>,
    /// The first failure of a callback. It is kept here because the graph carries only its message, not its code.
    pub failed_callback: Arc<OnceLock<Failure>>,
}

pub(crate) struct Local<T>(&'static str, FxHashMap<u64, T>);

impl Default for Resources {
    fn default() -> Self {
        Self {
            images: Local("graph image", Default::default()),
            buffers: Local("graph buffer", Default::default()),
            inputs: Local("view inputs", Default::default()),
            imported: FxHashSet::default(),
            usages: FxHashMap::default(),
            buffer_usages: FxHashMap::default(),
            failed_callback: Arc::default(),
        }
    }
}

impl Resources {
    /// Refuses a second import, which the graph would treat as another resource, with no barrier between the two.
    fn note_import(&mut self, graph: &Graph, name: &str, handle: u64, device: VkDevice) -> Result<()> {
        let is_own = device == graph.device().raw().handle();
        require(is_own, format_args!("\"{name}\" belongs to another device"))?;
        require(self.imported.insert(handle), format_args!("\"{name}\" is already imported into this frame"))
    }

    /// An image that is to have this usage. The graph gives it to its own, and trusts the engine's.
    pub fn image_as(&self, handle: LavisGraphImage, usage: VkImageUsageFlags) -> Result<Image> {
        let image = self.images.get(handle)?;
        if self.usages.get(&image.index).is_some_and(|given| !given.contains(usage)) {
            let cause = format!("the image was borrowed without the usage {usage:?}");
            return Err(LavisResult::ErrorInvalidPass.because(cause));
        }
        Ok(image)
    }

    /// The same for a buffer.
    pub fn buffer_as(&self, handle: LavisGraphBuffer, usage: VkBufferUsageFlags) -> Result<Buffer> {
        if self.buffer_usages.get(&handle).is_some_and(|given| !given.contains(usage)) {
            let cause = format!("the buffer was borrowed without the usage {usage:?}");
            return Err(LavisResult::ErrorInvalidPass.because(cause));
        }
        self.buffers.get(handle)
    }

    /// The graph derives an image's usage from its layouts alone, so any other use would be invalid Vulkan.
    pub(super) fn check_use(&self, image: Image, Access { flags, layout, .. }: Access) -> Result<()> {
        use {VkAccessFlags2 as Flags, VkImageLayout as Layout};
        let as_storage = (Flags::SHADER_READ | Flags::SHADER_STORAGE_READ | Flags::MEMORY_READ)
            | (Flags::SHADER_WRITE | Flags::SHADER_STORAGE_WRITE | Flags::MEMORY_WRITE);
        let has_usage = match layout {
            Layout::GENERAL => as_storage.contains(flags),
            Layout::SHADER_READ_ONLY_OPTIMAL
            | Layout::COLOR_ATTACHMENT_OPTIMAL
            | Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL
            | Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL
            | Layout::TRANSFER_SRC_OPTIMAL
            | Layout::TRANSFER_DST_OPTIMAL => true,
            _ => false,
        };
        if has_usage || self.usages.contains_key(&image.index) {
            return Ok(());
        }
        let cause = format!("only an imported image can have {flags:?} in {layout:?}; see `LavisImageUse`");
        Err(LavisResult::ErrorInvalidPass.because(cause))
    }

    /// Why the frame could not be recorded.
    pub fn failure(&self, error: lavis::Error) -> Failure {
        self.failed_callback.get().cloned().unwrap_or_else(|| match error {
            // A refused argument would mean that the frame is still open.
            lavis::Error::Misuse(_) | lavis::Error::Scene(_) | lavis::Error::Settings(_) => {
                LavisResult::ErrorInvalidPass.because(with_c_names(error))
            }
            _ => error.into(),
        })
    }
}

impl<T: Copy> Local<T> {
    pub fn add(&mut self, value: T) -> u64 {
        let handle = new_handle();
        self.1.insert(handle, value);
        handle
    }

    pub fn get(&self, handle: u64) -> Result<T> {
        self.1.get(&handle).copied().ok_or_else(|| stale(handle, self.0))
    }

    pub fn optional(&self, handle: u64) -> Result<Option<T>> {
        (handle != 0).then(|| self.get(handle)).transpose()
    }
}

/// One way of using a resource, as one side of a barrier states it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LavisAccess {
    /// The pipeline stages.
    pub stage_mask: VkPipelineStageFlags2,
    /// What they do to it.
    pub access_mask: VkAccessFlags2,
    /// Buffers ignore it.
    pub layout: VkImageLayout,
}

impl LavisAccess {
    pub(super) fn of_buffer(self) -> Access {
        Access { stages: self.stage_mask, flags: self.access_mask, layout: VkImageLayout::UNDEFINED }
    }

    /// For a use that a barrier leads to.
    pub(super) fn of_image(self, name: &str) -> Result<Access> {
        let is_usable = ![VkImageLayout::UNDEFINED, VkImageLayout::PREINITIALIZED].contains(&self.layout);
        require(is_usable, format_args!("the layout of `{name}` cannot be {:?}", self.layout))?;
        Ok(Access { layout: self.layout, ..self.of_buffer() })
    }
}

unsafe fn access(pointer: *const LavisAccess, name: &str) -> Result<LavisAccess> {
    Ok(slice(pointer, 1, name)?[0])
}

/// Brings an image of the engine's into a frame, once. It was last used as `before`, and is left ready for `after`;
/// Lavis records both barriers. With the layout `UNDEFINED` in `before`, its contents are dropped.
///
/// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisImportImage(
    frame: LavisFrame,
    name: *const c_char,
    image: LavisImage,
    before: *const LavisAccess,
    after: *const LavisAccess,
    graph_image: *mut LavisGraphImage,
) -> LavisResult {
    with_graph(frame, |graph, resources| {
        let (name, borrowed, handle) =
            (text(name, "name")?, IMAGES.get(image)?, out(graph_image, "graphImage")?);
        let (before, after) = (access(before, "before")?, access(after, "after")?.of_image("after")?);
        let before = Access { layout: before.layout, ..before.of_buffer() };
        resources.note_import(graph, name, image, borrowed.device)?;
        let imported = graph.import_image(interned(name), &borrowed.object, before, after);
        resources.usages.insert(imported.index, borrowed.usage);
        handle.put(resources.images.add(imported))
    })
}

/// Brings a buffer of the engine's into a frame, once. It was last used as `before`, and is left ready for `after`;
/// Lavis records both barriers.
///
/// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisImportBuffer(
    frame: LavisFrame,
    name: *const c_char,
    buffer: LavisBuffer,
    before: *const LavisAccess,
    after: *const LavisAccess,
    graph_buffer: *mut LavisGraphBuffer,
) -> LavisResult {
    with_graph(frame, |graph, resources| {
        let (name, borrowed, written) =
            (text(name, "name")?, BUFFERS.get(buffer)?, out(graph_buffer, "graphBuffer")?);
        let (before, after) = (access(before, "before")?.of_buffer(), access(after, "after")?.of_buffer());
        resources.note_import(graph, name, buffer, borrowed.device)?;
        let handle =
            resources.buffers.add(graph.import_buffer(interned(name), &borrowed.object, before, after));
        resources.buffer_usages.insert(handle, borrowed.usage);
        written.put(handle)
    })
}

/// Creates an image that lives within the frame. Its usage follows from its passes. Its memory is aliased, so its
/// contents start undefined.
///
/// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateTransientImage(
    frame: LavisFrame,
    name: *const c_char,
    info: *const LavisImageInfo,
    graph_image: *mut LavisGraphImage,
) -> LavisResult {
    with_graph(frame, |graph, resources| {
        let (name, desc, handle) = (text(name, "name")?, image_desc(info)?, out(graph_image, "graphImage")?);
        handle.put(resources.images.add(graph.image(interned(name), desc)))
    })
}

/// Creates a buffer that lives within the frame. With `data` it holds a copy of that, and passes may only read it.
/// Without, its contents start undefined.
///
/// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateTransientBuffer(
    frame: LavisFrame,
    name: *const c_char,
    size: usize,
    data: *const c_void,
    graph_buffer: *mut LavisGraphBuffer,
) -> LavisResult {
    with_graph(frame, |graph, resources| {
        let (name, handle) = (text(name, "name")?, out(graph_buffer, "graphBuffer")?);
        require(size > 0, "`size` is 0")?;
        let buffer = match data.is_null() {
            true => graph.buffer::<u8>(interned(name), size),
            false => graph.data(interned(name), bytes(data, size, "data")?),
        };
        handle.put(resources.buffers.add(buffer))
    })
}

/// Tells an image's format and size.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetGraphImageInfo(
    frame: LavisFrame,
    image: LavisGraphImage,
    info: *mut LavisImageInfo,
) -> LavisResult {
    with_graph(frame, |graph, resources| {
        let image = resources.images.get(image)?;
        let [width, height, depth] = image.extent();
        out_struct(info, "info")?.put(LavisImageInfo {
            struct_size: 0,
            format: graph.format(image),
            extent: VkExtent3D { width, height, depth },
            mip_levels: image.mip_count(),
            array_layers: image.layer_count(),
        })
    })
}

/// Gives a handle to one mip level and one layer of an image, whose barriers are then tracked apart.
///
/// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetGraphImageSubresource(
    frame: LavisFrame,
    image: LavisGraphImage,
    mip_level: u32,
    array_layer: u32,
    subresource: *mut LavisGraphImage,
) -> LavisResult {
    with_graph(frame, |_, resources| {
        let (image, handle) = (resources.images.get(image)?, out(subresource, "subresource")?);
        let is_within = mip_level < image.mip_count() && array_layer < image.layer_count();
        require(is_within, "the image has no such mip level or layer")?;
        let part =
            image.mip(u32::from(image.mips[0]) + mip_level).layer(u32::from(image.layers[0]) + array_layer);
        handle.put(resources.images.add(part))
    })
}

/// Readies an imported image that this frame has written, for later views that show it through
/// `lavisSetTextureImage`.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub extern "C" fn lavisPrepareTextureImage(frame: LavisFrame, image: LavisGraphImage) -> LavisResult {
    with_graph(frame, |graph, resources| {
        resources.image_as(image, VkImageUsageFlags::SAMPLED).map(|it| graph.make_ready(it, Access::SAMPLED))
    })
}
