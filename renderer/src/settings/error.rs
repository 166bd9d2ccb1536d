/// Why a setting, or a file of them, was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// No setting has this key.
    #[error("there is no setting `{}`; the nearest is `{nearest}`", key.escape_debug())]
    UnknownKey {
        /// As it was given.
        key: String,
        /// The known key most like it.
        nearest: String,
    },
    /// No effect has this name.
    #[error("there is no effect `{name}`; the effects are {}", super::Settings::effects().join(", "))]
    UnknownEffect {
        /// As it was given.
        name: String,
    },
    /// The value is of the wrong kind, or out of range.
    #[error("`{key}` must be {expected}, not {value}")]
    BadValue {
        /// The setting.
        key: String,
        /// What it takes.
        expected: String,
        /// What it was given.
        value: String,
    },
    /// The text is not JSON, or not of the right shape.
    #[error("{0}")]
    Malformed(String),
    /// A later release wrote the file.
    #[error("the settings have version {0}, and this Lavis reads up to {v}", v = super::Settings::VERSION)]
    NewerVersion(u64),
    /// Another error, at its place in a file.
    #[error("line {line}: {error}")]
    AtLine {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        error: Box<SettingsError>,
    },
}
