//! The Vulkan instance, and what the validation layer says.

use std::{
    ffi::{CStr, c_void},
    sync::{Arc, Mutex},
};

use ash::{ext, khr, vk};

use super::{load_vulkan, lock};
use crate::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const SYNCHRONIZATION_CHECKS: [&CStr; 2] = [c"validate_sync", c"syncval_shader_accesses_heuristic"];
/// A fault in every frame must not fill memory.
const MAX_MESSAGES: usize = 100;

/// How to create an [`Instance`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InstanceOptions {
    /// Turns on the validation layer, synchronization included.
    pub validate: bool,
    /// Extensions that the host needs, such as a window's surface.
    pub extensions: Vec<&'static CStr>,
}

/// A Vulkan 1.3 instance.
pub struct Instance {
    entry: ash::Entry,
    raw: ash::Instance,
    pub(super) has_debug_utils: bool,
    messenger: vk::DebugUtilsMessengerEXT,
    messages: Arc<Mutex<Vec<String>>>,
    is_owned: bool,
}

impl Instance {
    /// Loads Vulkan and creates an instance.
    pub fn new(options: &InstanceOptions) -> Result<Arc<Self>> {
        let entry = load_vulkan()?;
        // SAFETY: the call only lists what is installed.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }?;
        let mut extensions = options.extensions.clone();
        let mut info = vk::InstanceCreateInfo::default();
        let has_debug_utils = offers(&offered, ext::debug_utils::NAME);
        extensions.extend(has_debug_utils.then_some(ext::debug_utils::NAME));
        if offers(&offered, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME);
            info.flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }

        let layers = [VALIDATION_LAYER.as_ptr()];
        let settings = SYNCHRONIZATION_CHECKS.map(|name| vk::LayerSettingEXT {
            value_count: 1,
            p_values: std::ptr::from_ref(&vk::TRUE).cast(),
            ..vk::LayerSettingEXT::default()
                .layer_name(VALIDATION_LAYER)
                .setting_name(name)
                .ty(vk::LayerSettingTypeEXT::BOOL32)
        });
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        let mut features = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        if options.validate {
            // SAFETY: the call only lists what is installed.
            let of_layer = unsafe { entry.enumerate_instance_extension_properties(Some(VALIDATION_LAYER)) }
                .map_err(|_| Error::NoValidationLayer)?;
            info = info.enabled_layer_names(&layers);
            info = if offers(&of_layer, ext::layer_settings::NAME) {
                extensions.push(ext::layer_settings::NAME);
                info.push_next(&mut settings)
            } else {
                extensions.push(ext::validation_features::NAME);
                info.push_next(&mut features)
            };
        }

        let application =
            vk::ApplicationInfo::default().engine_name(c"Lavis").api_version(vk::API_VERSION_1_3);
        let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let info = info.application_info(&application).enabled_extension_names(&extensions);
        // SAFETY: everything that `info` points to outlives the call.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|result| match result {
            vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
            other => Error::NoDriver(format!("{other:?}")),
        })?;
        let mut instance = Self::wrap(entry, raw, has_debug_utils, true);
        if options.validate {
            instance.listen()?;
        }
        Ok(Arc::new(instance))
    }

    /// The host's own instance, which Lavis will not destroy. If `extensions`, those that are on, include
    /// `VK_EXT_debug_utils`, Lavis names its objects and labels its passes.
    ///
    /// # Safety
    /// `raw` must have been created from `entry` for Vulkan 1.3 or later, and outlive all that is made from this.
    pub unsafe fn borrowed(entry: ash::Entry, raw: ash::Instance, extensions: &[&CStr]) -> Arc<Self> {
        Arc::new(Self::wrap(entry, raw, extensions.contains(&ext::debug_utils::NAME), false))
    }

    fn wrap(entry: ash::Entry, raw: ash::Instance, has_debug_utils: bool, is_owned: bool) -> Self {
        Self {
            entry,
            raw,
            has_debug_utils,
            messenger: Default::default(),
            messages: Arc::default(),
            is_owned,
        }
    }

    fn listen(&mut self) -> Result<()> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(note_message))
            .user_data(Arc::as_ptr(&self.messages).cast_mut().cast());
        let debug = ext::debug_utils::Instance::new(&self.entry, &self.raw);
        // SAFETY: `messages` outlives the messenger, which `drop` destroys first.
        self.messenger = unsafe { debug.create_debug_utils_messenger(&info, None) }?;
        Ok(())
    }

    /// Vulkan's global functions.
    pub fn entry(&self) -> &ash::Entry {
        &self.entry
    }

    /// The instance's own functions.
    pub fn raw(&self) -> &ash::Instance {
        &self.raw
    }

    /// What the validation layer has said since the last call. Each message is also logged.
    pub fn take_validation_messages(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.messages))
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: every device holds the instance alive, so none is left.
        unsafe {
            if self.messenger != vk::DebugUtilsMessengerEXT::null() {
                ext::debug_utils::Instance::new(&self.entry, &self.raw)
                    .destroy_debug_utils_messenger(self.messenger, None);
            }
            if self.is_owned {
                self.raw.destroy_instance(None);
            }
        }
    }
}

pub(super) fn offers(offered: &[vk::ExtensionProperties], name: &CStr) -> bool {
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

unsafe extern "system" fn note_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and `messages` is the pointer given in `listen`.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Mutex<Vec<String>>>()) };
    let mut messages = lock(messages);
    if messages.len() < MAX_MESSAGES {
        let text = text.unwrap_or_default().to_string_lossy().into_owned();
        log::error!("{text}");
        messages.push(text);
    }
    vk::FALSE
}
