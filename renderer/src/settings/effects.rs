//! Effects by name, and the presets made of them. An effect is a group with an `enabled` field.

use super::keys::normalized;
use super::{Antialiasing, Settings, SettingsError, choice};

choice! {
    /// A preset of effects and anti-aliasing.
    pub enum Quality {
        /// Shadows and FXAA.
        Low,
        /// Also global illumination, ambient occlusion and bloom, with TAA.
        Medium,
        /// Also soft shadows, finer global illumination, traced reflections and progressive refinement.
        High,
        /// Path traced. A scene that is too large to trace is drawn as at `High`.
        Reference,
    }
}

impl Settings {
    /// The names of the effects, such as `shadows`.
    pub fn effects() -> Vec<String> {
        let groups = Self::parameters().iter().filter_map(|parameter| parameter.key.strip_suffix(".enabled"));
        groups.filter(|group| !group.contains('.')).map(|group| group.replace('_', "-")).collect()
    }

    /// Turns one of the [`effects`](Self::effects) on or off.
    pub fn set_effect(&mut self, name: &str, enabled: bool) -> Result<(), SettingsError> {
        self.set(&format!("{}.enabled", normalized(name)), &enabled.to_string())
            .map_err(|_| SettingsError::UnknownEffect { name: name.into() })?;
        if normalized(name) == "outline" {
            self.outline.own = enabled;
        }
        Ok(())
    }

    /// Applies a preset. Effects that no preset names, such as `outline`, stay as they are.
    pub fn set_quality(&mut self, quality: Quality) {
        let is_medium_or_more = quality != Quality::Low;
        let is_high_or_more = matches!(quality, Quality::High | Quality::Reference);
        self.shadows.enabled = true;

        self.aa = if is_medium_or_more { Antialiasing::Taa } else { Antialiasing::Fxaa };
        self.ao.enabled = is_medium_or_more;
        self.bloom.enabled = is_medium_or_more;
        self.gi.enabled = is_medium_or_more;

        self.gi.stride = if is_high_or_more { 3 } else { 6 };
        self.shadows.soft = is_high_or_more;
        self.ssr.enabled = is_high_or_more;
        self.refine = is_high_or_more;

        self.reference.active = quality == Quality::Reference;
    }
}
