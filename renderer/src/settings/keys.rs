//! Settings read, written and checked by key.

use serde_json::Value;

use super::{Kind, Parameter, Settings, SettingsError};

impl Settings {
    /// The value of one setting.
    pub fn get(&self, key: &str) -> Result<Value, SettingsError> {
        Ok(at(&mut self.to_value(), &parameter(key)?.key).take())
    }

    /// Changes one setting, or none if it is refused. The value is JSON, a bare word, or numbers with commas.
    ///
    /// ```
    /// let mut settings = lavis::settings::Settings::default();
    /// settings.set("shadows.size", "1024")?;
    /// settings.set("outline.kernel", "prewitt5")?;
    /// settings.set("outline.color", "0.2,0,0,1")?;
    /// assert_eq!(settings.shadows.size, 1024);
    /// # Ok::<(), lavis::settings::SettingsError>(())
    /// ```
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SettingsError> {
        let value = value.trim();
        if is_group(key) && value.starts_with('{') {
            return self.merge_group(key, value);
        }
        let numbers = value.split(',').map(number).collect::<Option<Vec<_>>>().map(Value::Array);
        let readings = [serde_json::from_str(value).ok(), number(value), numbers, Some(value.into())];
        self.set_first(key, readings.into_iter().flatten(), value)
    }

    /// Checks that every setting is within its range.
    pub fn validate(&self) -> Result<(), SettingsError> {
        let mut values = self.to_value();
        for parameter in Self::parameters() {
            let value = at(&mut values, &parameter.key);
            if !parameter.accepts(value) {
                return Err(bad_value(parameter, &value.to_string()));
            }
        }
        // JSON writes NaN and infinity as null, which a setting that may be unset accepts.
        if Self::from_value(values)? != *self {
            return Err(SettingsError::Malformed("a setting is not a finite number".into()));
        }
        Ok(())
    }

    /// Takes the first of several readings of `text` that fits the setting.
    pub(super) fn set_first(
        &mut self,
        key: &str,
        readings: impl IntoIterator<Item = Value>,
        text: &str,
    ) -> Result<(), SettingsError> {
        let parameter = parameter(key)?;
        let mut readings = readings.into_iter().map(|value| spelled(parameter, value));
        let value = readings.find(|value| parameter.accepts(value));
        let mut values = self.to_value();
        *at(&mut values, &parameter.key) = value.ok_or_else(|| bad_value(parameter, text))?;
        *self = Self::from_value(values)?;
        Ok(())
    }

    /// Goes through text, where a single float keeps its short form: 0.2, not 0.20000000298.
    pub(super) fn to_value(&self) -> Value {
        let text = serde_json::to_string(self).expect("settings are plain data");
        serde_json::from_str(&text).expect("it was just written")
    }

    fn from_value(values: Value) -> Result<Self, SettingsError> {
        serde_path_to_error::deserialize(values).map_err(|error| SettingsError::Malformed(error.to_string()))
    }
}

pub(super) fn is_group(key: &str) -> bool {
    let prefix = normalized(key) + ".";
    Settings::parameters().iter().any(|parameter| parameter.key.starts_with(&prefix))
}

/// Effects are spelled with dashes and keys with underscores, so either is taken for both.
pub(super) fn normalized(key: &str) -> String {
    key.trim().to_lowercase().replace('-', "_")
}

fn parameter(key: &str) -> Result<&'static Parameter, SettingsError> {
    let wanted = normalized(key);
    let all = Settings::parameters();
    all.iter().find(|parameter| parameter.key == wanted).ok_or_else(|| {
        let distance = |known: &&Parameter| {
            let (group, field) = known.key.rsplit_once('.').unwrap_or((&known.key, &known.key));
            [&known.key, field, group].map(|name| strsim::osa_distance(&wanted, name)).into_iter().min()
        };
        let nearest = all.iter().min_by_key(distance).map(|known| known.key.clone()).unwrap_or_default();
        SettingsError::UnknownKey { key: key.into(), nearest }
    })
}

fn at<'a>(values: &'a mut Value, key: &str) -> &'a mut Value {
    key.split('.').fold(values, |group, part| &mut group[part])
}

/// Reads the numbers that people type and JSON forbids, such as `.5` and `+1`.
fn number(text: &str) -> Option<Value> {
    serde_json::Number::from_f64(text.trim().parse().ok()?).map(Value::Number)
}

/// The value as the parameter spells it: `Toon` is `toon`, and the count `4.0` is `4`.
fn spelled(parameter: &Parameter, value: Value) -> Value {
    let respelled = parameter.kinds.iter().find_map(|kind| match kind {
        Kind::Word { word, .. } => value.as_str()?.eq_ignore_ascii_case(word).then(|| word.as_str().into()),
        Kind::Number { whole: true, .. } => {
            value.as_f64().filter(|n| n.fract() == 0.0).map(|n| (n as i64).into())
        }
        _ => None,
    });
    respelled.unwrap_or(value)
}

fn bad_value(parameter: &Parameter, text: &str) -> SettingsError {
    const LONGEST: usize = 80;
    let value: String = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST).collect();
    let value = if value.is_empty() { "empty".into() } else { value };
    SettingsError::BadValue { key: parameter.key.clone(), expected: parameter.expected(), value }
}
