//! The options that become `Settings`.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use lavis::settings::{Kind, Quality, Settings, SettingsError, Style};

use crate::{exit::Usage, look_files};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Look")]
pub struct Look {
    /// One shading model for every material; all but pbr also turn outlines on
    #[arg(long, value_parser = words("style"), ignore_case = true)]
    style: Option<String>,
    /// Image-based lighting: an equirectangular .hdr or .exr, the built-in sky, or uniform radiance
    #[arg(long, value_name = "FILE|sky|R,G,B")]
    env: Option<String>,
    /// What shows where there is no surface; a color is linear radiance
    #[arg(long, value_name = "env|transparent|R,G,B")]
    background: Option<String>,
    /// Multiplies radiance; by default auto for a file that has lights, indoors where the camera may be inside, else 1
    #[arg(long, value_name = "X|auto|indoors", allow_negative_numbers = true)]
    exposure: Option<String>,
    /// The tone mapping curve
    #[arg(long, value_parser = words("tonemap"), ignore_case = true)]
    tonemap: Option<String>,
    /// A color lookup table, applied to the finished picture
    #[arg(long, value_name = "FILE.cube")]
    lut: Option<String>,
    /// The anti-aliasing method
    #[arg(long, value_parser = words("aa"), ignore_case = true)]
    aa: Option<String>,
    /// Add an endless perfect mirror at this height
    #[arg(long, value_name = "Y", allow_hyphen_values = true)]
    mirror: Option<String>,
    /// Add endless water at this height
    #[arg(long, value_name = "Y", allow_hyphen_values = true)]
    water: Option<String>,
    /// A debug view: one buffer in place of the picture
    #[arg(long, value_parser = words("show"), ignore_case = true)]
    show: Option<String>,
    /// A preset of effects, by default medium; `reference` is path traced
    #[arg(long, value_parser = PossibleValuesParser::new(["low", "medium", "high", "reference"]).try_map(quality), ignore_case = true)]
    quality: Option<Quality>,
    /// Turn on these effects and no other
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = effects(&["none"]), ignore_case = true)]
    only: Vec<String>,
    /// Turn on these effects too
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = effects(&[]), ignore_case = true)]
    with: Vec<String>,
    /// Turn off these effects
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = effects(&[]), ignore_case = true)]
    without: Vec<String>,
    /// Read settings from a file, which the viewer reloads when it changes
    #[arg(long, value_name = "FILE.json")]
    pub settings: Option<PathBuf>,
    /// Change any setting; `lavis settings` lists them
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
}

impl Look {
    /// The options that only name a setting.
    fn shorthands(&self) -> impl Iterator<Item = (&str, &String)> {
        [
            ("style", &self.style),
            ("env.source", &self.env),
            ("background", &self.background),
            ("exposure", &self.exposure),
            ("tonemap", &self.tonemap),
            ("grading.lut", &self.lut),
            ("aa", &self.aa),
            ("reflections.mirror", &self.mirror),
            ("water.level", &self.water),
            ("show", &self.show),
        ]
        .into_iter()
        .filter_map(|(key, value)| Some((key, value.as_ref()?)))
    }

    /// Lays over `settings` the preset, then the file, then the other options.
    pub fn applied(&self, mut settings: Settings) -> Result<Settings> {
        if let Some(quality) = self.quality {
            settings.set_quality(quality);
        }
        if let Some(path) = &self.settings {
            look_files::merge(&mut settings, path)?;
        }
        self.apply_options(&mut settings).map_err(|error| Usage(error.to_string()))?;
        Ok(settings)
    }

    /// Finds a mistake in the options without reading any file.
    pub fn check(&self) -> Result<(), Usage> {
        self.apply_options(&mut Settings::default()).map_err(|error| Usage(error.to_string()))
    }

    fn apply_options(&self, settings: &mut Settings) -> Result<(), SettingsError> {
        self.shorthands().try_for_each(|(key, value)| settings.set(key, value))?;
        settings.outline.enabled |=
            self.style.is_some() && settings.style.is_some_and(|style| style != Style::Pbr);
        if !self.only.is_empty() {
            Settings::effects().iter().try_for_each(|name| settings.set_effect(name, false))?;
        }
        let mut wanted = self.only.iter().chain(&self.with).filter(|name| !name.eq_ignore_ascii_case("none"));
        wanted.try_for_each(|name| settings.set_effect(name, true))?;
        self.without.iter().try_for_each(|name| settings.set_effect(name, false))?;
        self.set.iter().try_for_each(|(key, value)| settings.set(key, value))
    }
}

fn words(key: &str) -> PossibleValuesParser {
    let parameter = Settings::parameters().iter().filter(|parameter| parameter.key == key);
    PossibleValuesParser::new(parameter.flat_map(|parameter| &parameter.kinds).filter_map(
        |kind| match kind {
            Kind::Word { word, .. } => Some(PossibleValue::new(word.as_str())),
            _ => None,
        },
    ))
}

fn effects(more: &[&'static str]) -> PossibleValuesParser {
    // clap wants names that last, and these few are made once.
    let names = Settings::effects().into_iter().map(|name| &*name.leak());
    PossibleValuesParser::new(names.chain(more.iter().copied()))
}

fn quality(text: String) -> serde_json::Result<Quality> {
    serde_json::from_value(text.to_lowercase().into())
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("expected KEY=VALUE")
}
