//! Settings files, and the pictures that settings name.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use lavis::{
    gpu::Device,
    import,
    scene::Scene,
    settings::{Kind, Settings},
};

use crate::files::read_text;

/// Lays a file over `settings`, which stay as they were if it is refused.
/// A picture that it names is looked for beside it first, so that a look can travel as a folder.
pub fn merge(settings: &mut Settings, path: &Path) -> Result<()> {
    let before = settings.clone();
    settings.merge_json(&read_text(path)?).with_context(|| path.display().to_string())?;
    for parameter in Settings::parameters().iter().filter(|parameter| parameter.kinds.contains(&Kind::Path)) {
        let value = settings.get(&parameter.key)?;
        let beside = value.as_str().map(|name| path.parent().unwrap_or(path).join(name));
        if let Some(beside) = beside.filter(|beside| beside.is_file())
            && before.get(&parameter.key)? != value
        {
            name_picture(settings, &parameter.key, &beside)?;
        }
    }
    Ok(())
}

pub fn name_picture(settings: &mut Settings, key: &str, path: &Path) -> Result<()> {
    Ok(settings.set(key, &serde_json::to_string(path)?)?)
}

/// Reads the pictures that the settings name and the scene lacks, and frees the files that they no longer name.
pub fn supply_pictures(settings: &[&Settings], scene: &mut Scene, device: &Device) -> Result<()> {
    let named: Vec<_> =
        settings.iter().flat_map(|settings| settings.pictures()).map(|picture| picture.0.as_str()).collect();
    for name in &named {
        if !scene.pictures().any(|held| held == *name) {
            let is_word = Path::new(name).extension().is_none() && !Path::new(name).exists();
            ensure!(
                !is_word,
                "`{name}` is neither a picture's file nor a word that the setting takes; see `lavis settings`"
            );
            scene.set_picture(name, Some(import::load_picture(name, &import_options(device))?));
        }
    }
    // A sample's own pictures are not files, and could not be read again.
    let is_spare = |held: &&str| !named.contains(held) && Path::new(held).is_file();
    for spare in scene.pictures().filter(is_spare).map(String::from).collect::<Vec<_>>() {
        scene.set_picture(&spare, None);
    }
    Ok(())
}

/// Asks for textures that the device can hold.
pub fn import_options(device: &Device) -> import::Options {
    let mut options = import::Options::default();
    options.max_texture_side = device.limits().max_image_dimension2_d;
    options.bc7 = device.capabilities().bc_textures.is_available();
    options
}
