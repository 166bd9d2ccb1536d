//! Handles that destroy themselves, at once or when a frame has finished.

use std::{any::Any, ops::Deref, sync::Arc};

use ash::vk;

use super::Device;
use crate::Result;

/// A handle that a device can destroy.
pub trait Destroy: vk::Handle + Copy {
    /// Destroys it.
    ///
    /// # Safety
    /// It must belong to `device`, and nothing may use it afterwards.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroy_with {
    ($($handle:ident => $function:ident,)*) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$function(self, None) }
            }
        }
    )*};
}

destroy_with! {
    Buffer => destroy_buffer,
    CommandPool => destroy_command_pool,
    DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    Fence => destroy_fence,
    Image => destroy_image,
    ImageView => destroy_image_view,
    Pipeline => destroy_pipeline,
    PipelineCache => destroy_pipeline_cache,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    Sampler => destroy_sampler,
    Semaphore => destroy_semaphore,
    ShaderModule => destroy_shader_module,
}

/// A named handle that is destroyed when dropped.
pub struct Owned<H: Destroy> {
    raw: H,
    is_borrowed: bool,
    device: Arc<Device>,
}

impl<H: Destroy> Owned<H> {
    /// Takes charge of a handle, and names it.
    ///
    /// # Safety
    /// It must belong to `device`, and have no other owner.
    pub unsafe fn new(device: &Arc<Device>, name: &str, raw: H) -> Self {
        device.name(raw, name);
        Self { raw, is_borrowed: false, device: device.clone() }
    }

    /// A host's handle, which is neither named nor destroyed.
    pub(super) fn borrowed(device: &Arc<Device>, raw: H) -> Self {
        Self { raw, is_borrowed: true, device: device.clone() }
    }

    /// The device that it belongs to.
    pub fn device(&self) -> &Arc<Device> {
        &self.device
    }
}

impl<H: Destroy> Deref for Owned<H> {
    type Target = H;

    fn deref(&self) -> &H {
        &self.raw
    }
}

impl<H: Destroy> Drop for Owned<H> {
    fn drop(&mut self) {
        if self.is_borrowed {
            return;
        }
        // SAFETY: this is its only owner; whoever submitted work with it promised to keep it until the end.
        unsafe { self.raw.destroy(self.device.raw()) };
    }
}

impl Device {
    /// A binary semaphore.
    pub fn semaphore(self: &Arc<Self>, name: &str) -> Result<Owned<vk::Semaphore>> {
        // SAFETY: the default description is valid, and the handle is new.
        Ok(unsafe { Owned::new(self, name, self.raw().create_semaphore(&Default::default(), None)?) })
    }

    pub(crate) fn sampler(
        self: &Arc<Self>,
        name: &str,
        info: &vk::SamplerCreateInfo,
    ) -> Result<Owned<vk::Sampler>> {
        // SAFETY: callers in this crate keep to the device's features and limits, and the handle is new.
        Ok(unsafe { Owned::new(self, name, self.raw().create_sampler(info, None)?) })
    }
}

/// Objects that are no longer wanted but that a frame in flight may still use. Dropping it frees them.
#[derive(Default)]
#[doc(alias("deletion queue", "deferred destruction"))]
pub struct Retired(Vec<Box<dyn Any + Send>>);

impl Retired {
    /// Keeps `object` alive for as long as this list.
    pub fn push(&mut self, object: impl Any + Send) {
        self.0.push(Box::new(object));
    }

    /// Takes over another list's objects.
    pub fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }

    /// Frees the objects.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
