//! Result codes, the last message, and the guard that keeps panics out of C.

use std::{
    cell::{Cell, RefCell},
    ffi::{CString, c_char},
    fmt::Display,
    panic::{AssertUnwindSafe, catch_unwind},
};

use lavis::{
    Error,
    import::{ErrorKind, ImportError},
    scene::SceneError,
    settings::SettingsError,
};

/// Errors are negative. `lavisGetLastError` says more. Later releases may add values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum LavisResult {
    /// It worked.
    Success = 0,
    /// The answer is not known yet.
    NotReady = 1,
    /// The buffer was too small, and was left as it was. The size that it needs was written.
    Incomplete = 2,
    /// A null pointer or handle, a short struct, text that is not UTF-8, or a value out of range.
    ErrorInvalidArgument = -1,
    /// The handle's object is gone, is of another kind, or belongs to another renderer or frame.
    ErrorStaleHandle = -2,
    /// Something still refers to the object.
    ErrorInUse = -3,
    /// The renderer has a frame open, or is in a call on this thread or another.
    ErrorBusy = -4,
    /// Nothing has that name or index.
    ErrorNotFound = -5,
    /// Vulkan, or the engine's allocator, has no more memory.
    ErrorOutOfMemory = -6,
    /// The device was lost. Destroy everything that was made on it.
    ErrorDeviceLost = -7,
    /// There is no Vulkan driver, validation layer, or device that has what Lavis needs.
    ErrorNoDevice = -8,
    /// The device or Lavis lacks something that this call needs.
    ErrorUnsupported = -9,
    /// Something is past one of the device's or the importer's limits.
    ErrorTooLarge = -10,
    /// A file is missing or may not be read.
    ErrorUnreadableFile = -11,
    /// A file breaks its format's rules.
    ErrorMalformedFile = -12,
    /// A pass cannot use a resource in the way that it declared, or a frame's passes do not fit together.
    ErrorInvalidPass = -13,
    /// A Vulkan call failed in some other way.
    ErrorVulkan = -14,
    /// One of the engine's callbacks did not return `LAVIS_SUCCESS`.
    ErrorCallback = -15,
    /// A bug in Lavis. The renderer that met it can only be destroyed.
    ErrorInternal = -16,
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    result: LavisResult,
    pub message: String,
}

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

impl LavisResult {
    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure { result: self, message: message.to_string() }
    }
}

pub(crate) fn invalid(message: impl Display) -> Failure {
    LavisResult::ErrorInvalidArgument.because(message)
}

/// Refuses an argument unless `is_valid`.
pub(crate) fn require(is_valid: bool, message: impl Display) -> Result<()> {
    if is_valid { Ok(()) } else { Err(invalid(message)) }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
    static ERROR_COUNT: Cell<u64> = const { Cell::new(0) };
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> LavisResult {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return LavisResult::Success,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            LavisResult::ErrorInternal.because(format_args!("a bug in Lavis: {}", text.unwrap_or("a panic")))
        }
    };
    if (failure.result as i32) < 0 {
        ERROR_COUNT.set(ERROR_COUNT.get() + 1);
        // A destructor of the engine's may call in after the thread's own variables are gone.
        _ = LAST_ERROR.try_with(|last| last.replace(c_string(&failure.message)));
    }
    failure.result
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// Runs one of the engine's callbacks. If it fails, the message of any call that failed in it is passed on.
pub(crate) fn call_back(what: impl Display, callback: impl FnOnce() -> i32) -> Result<()> {
    let before = ERROR_COUNT.get();
    let code = callback();
    if code == 0 {
        return Ok(());
    }
    let last = || LAST_ERROR.try_with(|last| format!(": {}", last.borrow().to_string_lossy())).ok();
    let cause = (ERROR_COUNT.get() != before).then(last).flatten();
    Err(LavisResult::ErrorCallback
        .because(format_args!("the callback of {what} returned {code}{}", cause.unwrap_or_default())))
}

/// Says why the last call on this thread that returned an error did so. It is empty if none has, and never null.
///
/// Ownership: the text is Lavis's, and lasts until another call on this thread fails.
/// Threads: any; each has its own message.
#[unsafe(no_mangle)]
pub extern "C" fn lavisGetLastError() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The version of the library, to compare with the header's `LAVIS_VERSION`.
///
/// Ownership: none.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn lavisGetVersion() -> u32 {
    let parts =
        [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"), env!("CARGO_PKG_VERSION_PATCH")];
    let [major, minor, patch] = parts.map(|part| part.parse().unwrap_or(0));
    lavis::ash::vk::make_api_version(0, major, minor, patch)
}

/// The Rust names in the renderer's messages, and what C calls them.
const C_NAMES: [(&str, &str); 8] = [
    ("from `Mesh::dynamic`", "with LAVIS_MESH_DYNAMIC_BIT"),
    ("`Mesh::deformable`", "a mesh with LAVIS_MESH_DEFORMABLE_BIT"),
    ("`Image::layer`", "lavisGetGraphImageSubresource"),
    ("`StageInputs::color_image`'s", "`LavisStageInfo::color`"),
    ("Solid, `lit`", "LAVIS_STAGE_AFTER_OPAQUE_BIT, `color`"),
    ("SeeThrough, `lit`", "LAVIS_STAGE_AFTER_TRANSPARENT_BIT, `color`"),
    ("Lens, `lit`", "LAVIS_STAGE_AFTER_LENS_BIT, `color`"),
    ("its own name or number", "its own name"),
];

pub(crate) fn with_c_names(error: impl Display) -> String {
    C_NAMES.iter().fold(error.to_string(), |message, (rust, c)| message.replace(rust, c))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Scene(error) => return error.into(),
            Error::Settings(error) => return error.into(),
            Error::NoDriver(_) | Error::NoDevice(_) | Error::NoValidationLayer => LavisResult::ErrorNoDevice,
            Error::OutOfMemory(_) => LavisResult::ErrorOutOfMemory,
            Error::DeviceLost => LavisResult::ErrorDeviceLost,
            Error::Vulkan(_) => LavisResult::ErrorVulkan,
            Error::TooLarge { .. } => LavisResult::ErrorTooLarge,
            Error::Pass { .. } => LavisResult::ErrorInvalidPass,
            Error::Unsupported(_) => LavisResult::ErrorUnsupported,
            _ => LavisResult::ErrorInvalidArgument,
        }
        .because(with_c_names(error))
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        match error {
            SceneError::Stale(_) => LavisResult::ErrorStaleHandle,
            SceneError::InUse { .. } => LavisResult::ErrorInUse,
            SceneError::Unknown { .. } => LavisResult::ErrorNotFound,
            _ => LavisResult::ErrorInvalidArgument,
        }
        .because(with_c_names(error))
    }
}

impl From<SettingsError> for Failure {
    fn from(error: SettingsError) -> Self {
        let cause = if let SettingsError::AtLine { error, .. } = &error { error } else { &error };
        match cause {
            SettingsError::UnknownKey { .. } | SettingsError::UnknownEffect { .. } => {
                LavisResult::ErrorNotFound
            }
            SettingsError::NewerVersion(_) => LavisResult::ErrorUnsupported,
            _ => LavisResult::ErrorInvalidArgument,
        }
        .because(error)
    }
}

impl From<ImportError> for Failure {
    fn from(error: ImportError) -> Self {
        match error.kind {
            ErrorKind::Unreadable => LavisResult::ErrorUnreadableFile,
            ErrorKind::Unsupported => LavisResult::ErrorUnsupported,
            ErrorKind::TooLarge => LavisResult::ErrorTooLarge,
            ErrorKind::NoSuchChoice => LavisResult::ErrorNotFound,
            _ => LavisResult::ErrorMalformedFile,
        }
        .because(error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_result_and_a_message() {
        assert_eq!(guard(|| panic!("slot {} is gone", line!())), LavisResult::ErrorInternal);
        assert!(LAST_ERROR.with_borrow(|last| last.to_string_lossy().starts_with("a bug in Lavis: slot ")));
    }

    #[test]
    fn a_callback_passes_on_only_its_own_last_message() {
        let fail = |message| guard(|| Err(invalid(message))) as i32;
        fail("one");
        assert!(call_back("it", || -1).unwrap_err().message.ends_with("returned -1"));
        assert!(call_back("it", || fail("two").min(fail("six"))).unwrap_err().message.ends_with(": six"));
    }
}
