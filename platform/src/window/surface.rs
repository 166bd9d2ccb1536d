//! A window as Vulkan sees it, and the device that can draw to it.

use std::{ffi::CStr, sync::Arc};

use lavis::{
    ash::{khr, vk},
    gpu::{Device, DeviceOptions, Instance, InstanceOptions},
};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::WindowError;

pub(super) struct Surface {
    pub raw: vk::SurfaceKHR,
    pub functions: khr::surface::Instance,
    instance: Arc<Instance>,
    pub window: Arc<winit::window::Window>,
}

impl Surface {
    pub fn new(window: Arc<winit::window::Window>, validate: bool) -> Result<Self, WindowError> {
        let (display, handle) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        let mut options = InstanceOptions::default();
        options.validate = validate;
        let names = ash_window::enumerate_required_extensions(display)?;
        // SAFETY: the names are static C strings.
        options.extensions = names.iter().map(|name| unsafe { CStr::from_ptr(*name) }).collect();
        let instance = Instance::new(&options)?;
        // SAFETY: the instance has the extensions, and the surface keeps the window alive.
        let raw =
            unsafe { ash_window::create_surface(instance.entry(), instance.raw(), display, handle, None) }?;
        Ok(Self {
            raw,
            functions: khr::surface::Instance::new(instance.entry(), instance.raw()),
            instance,
            window,
        })
    }

    /// The likely fastest device of those chosen that can present here.
    pub fn open_device(&self, choice: Option<&str>) -> Result<Arc<Device>, WindowError> {
        for adapter in self.instance.choose_adapters(choice)? {
            // SAFETY: the adapter and the surface are this instance's, and the family is the adapter's.
            let presents = |family: &u32| unsafe {
                self.functions.get_physical_device_surface_support(adapter.raw, *family, self.raw) == Ok(true)
            };
            let mut options = DeviceOptions::default();
            options.queue_family = adapter.usable_queue_families().find(presents);
            options.extensions = vec![khr::swapchain::NAME];
            if options.queue_family.is_some() {
                return Ok(Device::new(self.instance.clone(), adapter, &options)?);
            }
        }
        Err(WindowError::CannotPresent)
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: every swapchain holds the surface alive, so none is left.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}
