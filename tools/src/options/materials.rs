//! The options that put procedural materials in place of a scene's own.

use std::{collections::HashSet, path::Path};

use anyhow::{Context, Result, ensure};
use lavis::scene::{Procedural, Scene};

use crate::{files::read_text, parse};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Procedural materials")]
pub struct Materials {
    /// Replace the material NAME, or every one, by wood, marble, rusted-metal, brick or a .json file
    #[arg(long, value_name = "[NAME=]MATERIAL")]
    material: Vec<String>,
    /// Make their patterns this many times as large
    #[arg(long, value_name = "X", default_value = "1", allow_negative_numbers = true, value_parser = parse::within(1e-6..=1e6))]
    pub material_scale: f32,
}

impl Materials {
    /// Later options win. One without a name spares a sample's backdrop.
    pub fn replace_in(&self, scene: &mut Scene) -> Result<()> {
        for (name, source) in self.material.iter().map(|option| split(option)) {
            let procedural = Procedural::from_json(&read_material(source)?).context(source.to_owned())?;
            let procedural = procedural.scaled(self.material_scale);
            let subject = scene.instances().filter(|(_, instance)| !instance.backdrop);
            let subject: HashSet<_> = subject.map(|(_, instance)| instance.material).collect();
            let chosen = scene
                .materials()
                .filter(|(id, old)| name.map_or(subject.contains(id), |name| old.name == name));
            let new: Vec<_> = chosen.map(|(id, old)| (id, old.replaced_by(procedural.clone()))).collect();
            if let Some(name) = name {
                ensure!(!new.is_empty(), "there is no material `{name}`; the scene has {}", names(scene));
            }
            new.into_iter().try_for_each(|(id, material)| scene.replace_material(id, material))?;
        }
        Ok(())
    }

    /// Forgets those that were meant for one file's materials.
    pub fn drop_named(&mut self) {
        self.material.retain(|option| split(option).0.is_none());
    }

    /// The file or the built-in material that was named last.
    pub fn last_source(&self) -> Option<&str> {
        self.material.last().map(|option| split(option).1)
    }
}

/// The text of a built-in material, or else of a file.
pub fn read_material(source: &str) -> Result<String> {
    if let Some((_, text)) = Procedural::BUILT_IN.iter().find(|(name, _)| name.eq_ignore_ascii_case(source)) {
        return Ok((*text).into());
    }
    let names: Vec<_> = Procedural::BUILT_IN.iter().map(|(name, _)| *name).collect();
    ensure!(Path::new(source).exists(), "`{source}` is neither a file nor one of {}", names.join(", "));
    read_text(source.as_ref())
}

/// A material's name and a path may both hold `=`.
fn split(option: &str) -> (Option<&str>, &str) {
    let at_each = option.match_indices('=').map(|(at, _)| (Some(&option[..at]), &option[at + 1..]));
    let splits: Vec<_> = [(None, option)].into_iter().chain(at_each).collect();
    *splits.iter().find(|(_, source)| Path::new(source).is_file()).unwrap_or(&splits[splits.len() - 1])
}

fn names(scene: &Scene) -> String {
    const MAX_LISTED: usize = 24;
    let named = scene.materials().filter(|(_, material)| !material.name.is_empty());
    let names: Vec<_> = named.map(|(_, material)| format!("{:?}", material.name)).collect();
    match names.len() {
        0 => "none with a name".into(),
        1..=MAX_LISTED => names.join(", "),
        count => format!("{} and {} more", names[..MAX_LISTED].join(", "), count - MAX_LISTED),
    }
}
