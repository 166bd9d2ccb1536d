//! Settings, by key and as JSON.

use std::{
    ffi::c_char,
    sync::{Arc, Mutex},
};

use lavis::settings::{Settings, SettingsError};

use crate::{arguments::*, handles::*, result::*};

/// A view holds on to the values that it started with, so that no lock is held while the engine's callbacks run.
static SETTINGS: Registry<Mutex<Arc<Settings>>> = Registry::new("settings");

/// A null handle gives the defaults.
pub(crate) fn settings_or_default(handle: LavisSettings) -> Result<Arc<Settings>> {
    if handle == 0 { Ok(Arc::default()) } else { current(handle) }
}

fn current(handle: LavisSettings) -> Result<Arc<Settings>> {
    Ok(lock(&*SETTINGS.get(handle)?).clone())
}

fn edit(
    handle: LavisSettings,
    change: impl FnOnce(&mut Settings) -> Result<(), SettingsError>,
) -> Result<()> {
    Ok(change(Arc::make_mut(&mut lock(&*SETTINGS.get(handle)?)))?)
}

/// Creates the default settings. The manual's page of settings lists every key.
///
/// Ownership: the caller ends it with `lavisDestroySettings`. It keeps no pointer.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateSettings(settings: *mut LavisSettings) -> LavisResult {
    guard(|| out(settings, "settings")?.put(SETTINGS.add(Mutex::default())))
}

/// Destroys settings.
///
/// Ownership: frames that were drawn with them no longer need them.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroySettings(settings: LavisSettings) -> LavisResult {
    guard(|| SETTINGS.remove(settings))
}

/// Changes one setting, such as `shadows.size`. The value is JSON, a bare word, or numbers with commas between them.
///
/// Ownership: it keeps no pointer.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetSetting(
    settings: LavisSettings,
    key: *const c_char,
    value: *const c_char,
) -> LavisResult {
    guard(|| {
        let (key, value) = (text(key, "key")?, text(value, "value")?);
        edit(settings, |settings| settings.set(key, value))
    })
}

/// Changes the settings that a JSON object names, or none if any is refused.
///
/// Ownership: it keeps no pointer.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisMergeSettingsJson(settings: LavisSettings, json: *const c_char) -> LavisResult {
    guard(|| {
        let json = text(json, "json")?;
        edit(settings, |settings| settings.merge_json(json))
    })
}

/// Gives one setting's value as JSON, in two calls.
///
/// Ownership: it keeps no pointer.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetSetting(
    settings: LavisSettings,
    key: *const c_char,
    size: *mut usize,
    json: *mut c_char,
) -> LavisResult {
    guard(|| put_text(&current(settings)?.get(text(key, "key")?)?.to_string(), size, json))
}

/// Gives all settings as a JSON object, in two calls.
///
/// Ownership: it keeps no pointer.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetSettingsJson(
    settings: LavisSettings,
    size: *mut usize,
    json: *mut c_char,
) -> LavisResult {
    guard(|| put_text(&current(settings)?.to_json(), size, json))
}
