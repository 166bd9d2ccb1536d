use ash::vk;

use crate::{scene::SceneError, settings::SettingsError};

/// A result whose error is Lavis's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the renderer could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no Vulkan loader or driver.
    #[error("no Vulkan driver was found ({0}); install your GPU's driver, or Mesa's lavapipe")]
    NoDriver(String),
    /// No device matches, or none can do what Lavis needs.
    #[error("{0}")]
    NoDevice(String),
    /// Validation was asked for and cannot be had.
    #[error("the Vulkan validation layer is not installed (vulkan-validationlayers, or the Vulkan SDK)")]
    NoValidationLayer,
    /// The device or the host has no more memory.
    #[error("out of memory for {0}")]
    OutOfMemory(String),
    /// The device has stopped working.
    #[error("the Vulkan device was lost")]
    DeviceLost,
    /// Any other failure of a Vulkan call.
    #[error("Vulkan failed with {0:?}")]
    Vulkan(vk::Result),
    /// Something is larger than the device allows.
    #[error("{what} is too large: {asked}, and the limit is {limit}")]
    TooLarge {
        /// What was measured.
        what: String,
        /// Its size.
        asked: u64,
        /// The largest that is allowed.
        limit: u64,
    },
    /// A pass was declared wrongly.
    #[error("pass \"{pass}\" cannot use \"{resource}\": {cause}")]
    Pass {
        /// The pass's name.
        pass: &'static str,
        /// The resource's name.
        resource: &'static str,
        /// What is wrong.
        cause: &'static str,
    },
    /// A call or a value breaks the API's rules.
    #[error("{0}")]
    Misuse(String),
    /// A setting is out of its range.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// A scene refused an edit.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The device is within the specification, and below a limit or without a format that this frame needs.
    #[error("{}: {}", Self::UNSUPPORTED, .0)]
    Unsupported(String),
}

impl Error {
    /// How the message of [`Unsupported`](Self::Unsupported) starts.
    #[doc(hidden)]
    pub const UNSUPPORTED: &str = "the device does not support this";

    /// Refuses `asked` if it is past `limit`.
    pub(crate) fn check_limit(what: impl FnOnce() -> String, asked: u64, limit: u64) -> Result<()> {
        if asked <= limit { Ok(()) } else { Err(Self::TooLarge { what: what(), asked, limit }) }
    }
}

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Self::OutOfMemory("a Vulkan object".into())
            }
            other => Self::Vulkan(other),
        }
    }
}
