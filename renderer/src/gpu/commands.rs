//! Command buffers, and their debug labels.

use std::sync::Arc;

use ash::vk::{self, PipelineStageFlags2 as Stages};

use super::{Access, Device, Owned};
use crate::Result;

impl Device {
    /// Opens a region that debuggers show under `name`, or with `None` closes the last one.
    ///
    /// # Safety
    /// `commands` must be recording, and regions must nest.
    pub(crate) unsafe fn label(&self, commands: vk::CommandBuffer, name: Option<&str>) {
        let Some(debug) = &self.debug_utils else { return };
        let text = label_text(name.unwrap_or_default());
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

/// As much of `name` as fits, ending in a nul. Vulkan needs valid UTF-8, so no character is split.
fn label_text(name: &str) -> [u8; 64] {
    let mut text = [0; 64];
    let length = name.floor_char_boundary(text.len() - 1);
    text[..length].copy_from_slice(&name.as_bytes()[..length]);
    text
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_label_is_cut_between_characters() {
        let text = super::label_text(&"é".repeat(40));
        assert_eq!(std::ffi::CStr::from_bytes_until_nul(&text).unwrap().to_str().unwrap(), "é".repeat(31));
    }
}
