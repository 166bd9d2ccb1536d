//! Resource states, and helpers that record barriers between them by hand.
//!
//! The render graph derives its own in `graph/plan/barriers.rs`.

use std::ops::BitOr;

use ash::vk::{self, AccessFlags2 as Flags, ImageLayout as Layout, PipelineStageFlags2 as Stages};

use super::{Device, ImageDesc};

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
}
