//! Settings as a stored file.

use serde_json::value::RawValue;

use super::keys::is_group;
use super::{Settings, SettingsError};
use crate::json::{Entries, in_plain_words};

/// An object whose values still point into the text, which gives each its line.
type Fields<'a> = Vec<(String, &'a RawValue)>;

impl Settings {
    /// The `version` that [`to_json`](Self::to_json) writes, and the newest that is read.
    pub const VERSION: u64 = 1;

    /// Every setting, with `version`, as a file holds them.
    pub fn to_json(&self) -> String {
        #[derive(serde::Serialize)]
        struct Stored<'a> {
            version: u64,
            #[serde(flatten)]
            settings: &'a Settings,
        }
        let stored = Stored { version: Self::VERSION, settings: self };
        serde_json::to_string_pretty(&stored).expect("settings are plain data") + "\n"
    }

    /// The defaults, with the settings that the text names.
    pub fn from_json(text: &str) -> Result<Self, SettingsError> {
        let mut settings = Self::default();
        settings.merge_json(text)?;
        Ok(settings)
    }

    /// Changes the settings that the text names, or none if any is refused.
    pub fn merge_json(&mut self, text: &str) -> Result<(), SettingsError> {
        let text = text.trim_start_matches('\u{feff}');
        let mut fields = fields(text, text)?;
        if let Some((_, raw)) =
            fields.iter().position(|(key, _)| key == "version").map(|at| fields.remove(at))
        {
            let malformed =
                || SettingsError::Malformed(format!("`version` must be a whole number, not {raw}"));
            let version = raw.get().parse().map_err(|_| at_line(text, raw, malformed()))?;
            if version > Self::VERSION {
                return Err(SettingsError::NewerVersion(version));
            }
        }
        *self = self.clone().merged(text, "", fields)?;
        Ok(())
    }

    pub(super) fn merge_group(&mut self, key: &str, text: &str) -> Result<(), SettingsError> {
        *self = self.clone().merged(text, &format!("{key}."), fields(text, text)?)?;
        Ok(())
    }

    fn merged(mut self, text: &str, prefix: &str, named: Fields<'_>) -> Result<Self, SettingsError> {
        for (name, raw) in named {
            let key = format!("{prefix}{name}");
            if is_group(&key) && raw.get().starts_with('{') {
                self = self.merged(text, &format!("{key}."), fields(text, raw.get())?)?;
            } else {
                let value = serde_json::from_str(raw.get()).ok();
                self.set_first(&key, value, raw.get()).map_err(|error| at_line(text, raw, error))?;
            }
        }
        Ok(self)
    }
}

/// The entries of `object`, which is a part of `text`.
fn fields<'a>(text: &str, object: &'a str) -> Result<Fields<'a>, SettingsError> {
    let Entries(fields) = serde_json::from_str(object).map_err(|error| {
        SettingsError::Malformed(format!("not a JSON object: {}", in_plain_words(&error)))
    })?;
    let mut seen = rustc_hash::FxHashSet::default();
    if let Some((key, raw)) = fields.iter().find(|(key, _)| !seen.insert(key)) {
        let cause = format!("`{}` is there twice; make the two into one", key.escape_debug());
        return Err(at_line(text, raw, SettingsError::Malformed(cause)));
    }
    Ok(fields)
}

fn at_line(text: &str, raw: &RawValue, error: SettingsError) -> SettingsError {
    let offset = raw.get().as_ptr().addr() - text.as_ptr().addr();
    SettingsError::AtLine { line: text[..offset].matches('\n').count() + 1, error: Box::new(error) }
}
