//! Command buffers, and helpers that record barriers by hand.
//!
//! The render graph derives its own in `graph/plan/barriers.rs`.

use std::{ops::BitOr, sync::Arc};

use ash::vk::{self, AccessFlags2 as Flags, ImageLayout as Layout, PipelineStageFlags2 as Stages};

use super::{Device, ImageDesc, Owned};
use crate::Result;

/// One way of using a resource: in which stages, how, and for an image in which layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "resource state")]
pub struct Access {
    /// The pipeline stages.
    pub stages: Stages,
    /// The access mask.
    pub flags: Flags,
    /// The image layout. Buffers ignore it.
    pub layout: Layout,
}

macro_rules! union {
    ($kind:ident: $($flag:ident)|+) => { $kind::from_raw($($kind::$flag.as_raw())|+) };
}

macro_rules! accesses {
    ($($(#[$doc:meta])* $name:ident = $($stage:ident)|+, $($flag:ident)|+, $layout:ident;)*) => {$(
        $(#[$doc])*
        pub const $name: Self =
            Self { stages: union!(Stages: $($stage)|+), flags: union!(Flags: $($flag)|+), layout: Layout::$layout };
    )*};
}

impl Access {
    accesses! {
        /// Not yet used: nothing to wait for, and no contents.
        NONE = NONE, NONE, UNDEFINED;
        /// Anything may have been done to it, and its contents are not wanted.
        DISCARD = ALL_COMMANDS, MEMORY_WRITE, UNDEFINED;
        /// Anything at all.
        ANY = ALL_COMMANDS, MEMORY_READ | MEMORY_WRITE, GENERAL;
        /// A swapchain image whose semaphore is waited for at color attachment output.
        ACQUIRED = COLOR_ATTACHMENT_OUTPUT, NONE, UNDEFINED;
        /// Ready to present once a semaphore that covers all commands is signalled.
        PRESENT = ALL_COMMANDS, NONE, PRESENT_SRC_KHR;
        /// Drawn to, and blended with.
        COLOR_TARGET = COLOR_ATTACHMENT_OUTPUT, COLOR_ATTACHMENT_READ | COLOR_ATTACHMENT_WRITE, COLOR_ATTACHMENT_OPTIMAL;
        /// Tested against and written.
        DEPTH_TARGET = EARLY_FRAGMENT_TESTS | LATE_FRAGMENT_TESTS, DEPTH_STENCIL_ATTACHMENT_READ | DEPTH_STENCIL_ATTACHMENT_WRITE, DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
        /// Tested against. A shader can sample it meanwhile.
        DEPTH_TEST = EARLY_FRAGMENT_TESTS | LATE_FRAGMENT_TESTS, DEPTH_STENCIL_ATTACHMENT_READ, DEPTH_STENCIL_READ_ONLY_OPTIMAL;
        /// Sampled by any shader.
        SAMPLED = VERTEX_SHADER | FRAGMENT_SHADER | COMPUTE_SHADER, SHADER_READ, SHADER_READ_ONLY_OPTIMAL;
        /// A buffer read by any draw or dispatch.
        BUFFER_READ = DRAW_INDIRECT | VERTEX_INPUT | VERTEX_SHADER | FRAGMENT_SHADER | COMPUTE_SHADER, INDIRECT_COMMAND_READ | INDEX_READ | VERTEX_ATTRIBUTE_READ | UNIFORM_READ | SHADER_READ, UNDEFINED;
        /// Read as vertices or indices.
        VERTICES = VERTEX_INPUT, INDEX_READ | VERTEX_ATTRIBUTE_READ, UNDEFINED;
        /// Read as the arguments of draws or dispatches.
        INDIRECT = DRAW_INDIRECT, INDIRECT_COMMAND_READ, UNDEFINED;
        /// Copied or blitted from.
        TRANSFER_READ = ALL_TRANSFER, TRANSFER_READ, TRANSFER_SRC_OPTIMAL;
        /// Copied or blitted to, or cleared.
        TRANSFER_WRITE = ALL_TRANSFER, TRANSFER_WRITE, TRANSFER_DST_OPTIMAL;
        /// Read by the host once the frame has finished.
        HOST_READ = HOST, HOST_READ, GENERAL;
    }

    /// An acceleration structure that any shader may query.
    pub(crate) const TRACED: Self = Self { flags: Flags::ACCELERATION_STRUCTURE_READ_KHR, ..Self::SAMPLED };
    /// An acceleration structure, or scratch memory, in a build.
    pub(crate) const BUILT: Self = Self {
        flags: union!(Flags: ACCELERATION_STRUCTURE_READ_KHR | ACCELERATION_STRUCTURE_WRITE_KHR),
        ..Self::BUILD_INPUT
    };
    /// The vertices, indices or instances of a build.
    pub(crate) const BUILD_INPUT: Self =
        Self { stages: Stages::ACCELERATION_STRUCTURE_BUILD_KHR, flags: Flags::SHADER_READ, ..Self::NONE };

    const WRITES: Flags = union!(Flags: ACCELERATION_STRUCTURE_WRITE_KHR | SHADER_WRITE | SHADER_STORAGE_WRITE | COLOR_ATTACHMENT_WRITE
        | DEPTH_STENCIL_ATTACHMENT_WRITE | TRANSFER_WRITE | HOST_WRITE | MEMORY_WRITE);

    /// Sampled in `stages`. Depth takes the layout in which it can also be tested against.
    pub fn sampled(image: ImageDesc, stages: Stages) -> Self {
        let is_depth = image.aspect() == vk::ImageAspectFlags::DEPTH;
        Self {
            stages,
            layout: if is_depth { Self::DEPTH_TEST.layout } else { Self::SAMPLED.layout },
            ..Self::SAMPLED
        }
    }

    /// Whether it changes the contents.
    pub fn writes(self) -> bool {
        self.flags.intersects(Self::WRITES)
    }

    /// Whether it depends on the contents.
    pub fn reads(self) -> bool {
        !Self::WRITES.contains(self.flags)
    }

    /// The same without its reads, which a barrier's source access mask does not need.
    pub fn only_writes(self) -> Self {
        Self { flags: self.flags & Self::WRITES, ..self }
    }
}

/// Both accesses, in the left one's layout.
impl BitOr for Access {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { stages: self.stages | other.stages, flags: self.flags | other.flags, layout: self.layout }
    }
}

/// A global memory barrier that orders `to` after `from`.
pub fn memory_barrier(from: Access, to: Access) -> vk::MemoryBarrier2<'static> {
    vk::MemoryBarrier2::default()
        .src_stage_mask(from.stages)
        .src_access_mask(from.only_writes().flags)
        .dst_stage_mask(to.stages)
        .dst_access_mask(to.flags)
}

/// An image barrier that orders `to` after `from` for a subresource range, and transitions its layout.
pub fn image_barrier(
    image: vk::Image,
    part: vk::ImageSubresourceRange,
    from: Access,
    to: Access,
) -> vk::ImageMemoryBarrier2<'static> {
    vk::ImageMemoryBarrier2::default()
        .src_stage_mask(from.stages)
        .src_access_mask(from.only_writes().flags)
        .old_layout(from.layout)
        .dst_stage_mask(to.stages)
        .dst_access_mask(to.flags)
        .new_layout(to.layout)
        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .image(image)
        .subresource_range(part)
}

impl Device {
    /// Records barriers.
    ///
    /// # Safety
    /// `commands` must be recording, outside rendering, and the barriers must be valid there.
    pub unsafe fn record_barriers(
        &self,
        commands: vk::CommandBuffer,
        memory: &[vk::MemoryBarrier2],
        images: &[vk::ImageMemoryBarrier2],
    ) {
        let info = vk::DependencyInfo::default().memory_barriers(memory).image_memory_barriers(images);
        // SAFETY: the caller's promise.
        unsafe { self.raw().cmd_pipeline_barrier2(commands, &info) };
    }

    /// Opens a region that debuggers show under `name`, or with `None` closes the last one.
    ///
    /// # Safety
    /// `commands` must be recording, and regions must nest.
    pub(crate) unsafe fn label(&self, commands: vk::CommandBuffer, name: Option<&str>) {
        let Some(debug) = &self.debug_utils else { return };
        let mut text = [0; 64];
        text.iter_mut().take(63).zip(name.unwrap_or_default().bytes()).for_each(|(to, from)| *to = from);
        let label = vk::DebugUtilsLabelEXT::default()
            .label_name(std::ffi::CStr::from_bytes_until_nul(&text).unwrap_or_default());
        // SAFETY: the caller's promise.
        unsafe {
            match name {
                Some(_) => debug.cmd_begin_debug_utils_label(commands, &label),
                None => debug.cmd_end_debug_utils_label(commands),
            }
        }
    }
}

/// A command buffer and the fence that tells when it has run: what a host keeps for each frame in flight.
pub struct Commands {
    raw: vk::CommandBuffer,
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    is_submitted: bool,
}

impl Commands {
    /// A primary command buffer for the device's queue.
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family());
        // SAFETY: the descriptions are valid, and the handles are new.
        unsafe {
            let pool = Owned::new(device, name, device.raw().create_command_pool(&info, None)?);
            let fence = Owned::new(device, name, device.raw().create_fence(&Default::default(), None)?);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(*pool).command_buffer_count(1);
            let raw = device.raw().allocate_command_buffers(&info)?[0];
            device.name(raw, name);
            Ok(Self { raw, pool, fence, is_submitted: false })
        }
    }

    /// Waits until the last submission has run, if there is one.
    pub fn wait(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_submitted) {
            let device = self.pool.device().raw();
            // SAFETY: the fence was submitted, and is reset only once it has signalled.
            unsafe {
                device.wait_for_fences(&[*self.fence], true, u64::MAX)?;
                device.reset_fences(&[*self.fence])?;
            }
        }
        Ok(())
    }

    /// Waits for the last submission, and starts recording afresh.
    pub fn begin(&mut self) -> Result<vk::CommandBuffer> {
        self.wait()?;
        let device = self.pool.device().raw();
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is not pending, and `&mut self` keeps other threads off the pool.
        unsafe {
            device.reset_command_pool(*self.pool, vk::CommandPoolResetFlags::empty())?;
            device.begin_command_buffer(self.raw, &info)?;
        }
        Ok(self.raw)
    }

    /// Ends recording and submits. Color output waits for `wait`; `signal` follows all commands.
    ///
    /// # Safety
    /// Recording must have begun, and everything that the commands use must live until they have run.
    pub unsafe fn submit(
        &mut self,
        wait: Option<vk::Semaphore>,
        signal: Option<vk::Semaphore>,
    ) -> Result<()> {
        let at = |stages| {
            move |semaphore| vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stages)
        };
        let (wait, signal) = (wait.map(at(Access::ACQUIRED.stages)), signal.map(at(Stages::ALL_COMMANDS)));
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.raw)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait.as_slice())
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signal.as_slice());
        let device = self.pool.device();
        // SAFETY: the caller's promise; the queue is locked, and the fence is unsignalled since `begin`.
        unsafe {
            device.raw().end_command_buffer(self.raw)?;
            device.raw().queue_submit2(*device.queue(), &[info], *self.fence)?;
        }
        self.is_submitted = true;
        Ok(())
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // On a lost device nothing is running any more.
        let _ = self.wait();
    }
}
