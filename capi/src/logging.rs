//! The log, through a callback.

use std::{
    cell::Cell,
    ffi::{c_char, c_void},
    mem::MaybeUninit,
    sync::{OnceLock, PoisonError, RwLock},
};

use log::Level;

use crate::{
    arguments::{UserData, choose, name_of},
    result::{LavisResult, c_string, guard},
};

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum LavisLogLevel {
    /// A message of the validation layer, on a device that Lavis created, or work that was lost.
    Error = 0,
    /// Something was repaired or left out, as in a faulty glTF file.
    Warning = 1,
    /// Progress.
    Info = 2,
    /// Details.
    Debug = 3,
    /// Each pass as it is recorded.
    Trace = 4,
}

const LEVELS: &[(LavisLogLevel, Level)] = &[
    (LavisLogLevel::Error, Level::Error),
    (LavisLogLevel::Warning, Level::Warn),
    (LavisLogLevel::Info, Level::Info),
    (LavisLogLevel::Debug, Level::Debug),
    (LavisLogLevel::Trace, Level::Trace),
];

/// Takes one message, which lasts for the call. Any thread may call it, and several at once.
pub type LavisLogCallback =
    Option<unsafe extern "C" fn(user_data: *mut c_void, level: LavisLogLevel, message: *const c_char)>;

/// Held for reading while the callback runs.
static CALLBACK: RwLock<Option<(LavisLogCallback, UserData)>> = RwLock::new(None);

thread_local! {
    static IS_LOGGING: Cell<bool> = const { Cell::new(false) };
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &log::Record) {
        // What the callback's own calls log is dropped.
        if IS_LOGGING.replace(true) {
            return;
        }
        if let Some((Some(callback), user_data)) = *CALLBACK.read().unwrap_or_else(PoisonError::into_inner) {
            let (level, message) = (name_of(record.level(), LEVELS), c_string(&record.args().to_string()));
            // SAFETY: the engine gave these two together, and the level is from the table.
            unsafe { callback(user_data.0, level.assume_init(), message.as_ptr()) };
        }
        IS_LOGGING.set(false);
    }

    fn flush(&self) {}
}

/// Sends the process's messages of `level` and those that matter more to `callback`. With null, as at the start,
/// they are dropped.
///
/// Ownership: it keeps `userData` until the next call, which waits for the old callback to return.
/// Threads: any, but not from the callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetLogCallback(
    level: MaybeUninit<LavisLogLevel>,
    callback: LavisLogCallback,
    user_data: *mut c_void,
) -> LavisResult {
    static IS_INSTALLED: OnceLock<bool> = OnceLock::new();
    guard(|| {
        let level = choose(level, LEVELS, "level")?;
        if IS_LOGGING.get() {
            return Err(LavisResult::ErrorBusy.because("the log's callback cannot replace itself"));
        }
        if !IS_INSTALLED.get_or_init(|| log::set_logger(&Logger).is_ok()) {
            return Err(
                LavisResult::ErrorUnsupported.because("Rust code in this process already has the log")
            );
        }
        let mut current = CALLBACK.write().unwrap_or_else(PoisonError::into_inner);
        *current = Some((callback, UserData(user_data)));
        log::set_max_level(callback.map_or(log::LevelFilter::Off, |_| level.to_level_filter()));
        Ok(())
    })
}
