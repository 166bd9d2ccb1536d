//! Effects by name, and the presets made of them. An effect is a group with an `enabled` field.

use super::keys::normalized;
use super::{Settings, SettingsError, choice};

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

/// Each key's value at low, medium and high quality.
const PRESETS: [(&str, [&str; 3]); 9] = [
    ("shadows.enabled", ["true", "true", "true"]),
    ("shadows.soft", ["false", "false", "true"]),
    ("aa", ["fxaa", "taa", "taa"]),
    ("ao.enabled", ["false", "true", "true"]),
    ("bloom.enabled", ["false", "true", "true"]),
    ("gi.enabled", ["false", "true", "true"]),
    ("gi.stride", ["6", "6", "3"]),
    ("ssr.enabled", ["false", "false", "true"]),
    ("refine", ["false", "false", "true"]),
];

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
        for (key, values) in PRESETS {
            // What the preset names and the renderer lacks is left out.
            self.set(key, values[(quality as usize).min(Quality::High as usize)]).ok();
        }
        self.reference.active = quality == Quality::Reference;
    }
}
